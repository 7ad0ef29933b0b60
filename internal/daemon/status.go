package daemon

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/approval"
	"approvalbot/internal/config/operators"
	"approvalbot/internal/ledger"
	"approvalbot/internal/telegram"
	"approvalbot/internal/wire"
)

// Status is a daemon's health. A remote host is told only what concerns it.
type Status struct {
	Running       bool               `json:"running"`
	Healthy       bool               `json:"healthy"`
	Version       string             `json:"version,omitzero"`
	ViaHubAs      string             `json:"via_hub_as,omitzero"` // the asker's name on the hub
	LastGoodPoll  *time.Time         `json:"last_good_poll"`
	OpenRequests  int                `json:"open_requests"`
	Operators     int                `json:"operators"`
	Here          bool               `json:"here"`
	CodexAttached bool               `json:"codex_attached"`
	TimeoutSecs   float64            `json:"timeout_seconds,omitzero"`
	Ledger        *ledger.Health     `json:"ledger,omitzero"`
	Problems      []telegram.Problem `json:"problems"`
}

// Codes of the problems that are not Telegram's.
const (
	NoDaemon = "no_daemon"
	NoLink   = "hub_link"
	Unpaired = "unpaired"
	Unlogged = "ledger"
)

func (d *Daemon) status() Status { return d.statusFor(d.local) }

func (d *Daemon) statusFor(origin approval.Origin) Status {
	s := Status{Running: true, Version: d.Version, Operators: len(d.operators()), TimeoutSecs: d.Timeout.Seconds(), Ledger: new(d.ledger.Health())}
	s.OpenRequests, s.Here = d.broker.State()
	var polled time.Time
	if polled, s.Problems = d.telegram.Health(); !polled.IsZero() {
		s.LastGoodPoll = new(polled.UTC().Truncate(time.Millisecond))
	}
	if s.Operators == 0 {
		s.Problems = append(s.Problems, telegram.Problem{Code: Unpaired, Message: operators.Nobody})
	}
	if !s.Ledger.OK {
		s.Problems = append(s.Problems, telegram.Problem{Code: Unlogged, Message: "rows are not being recorded: " + s.Ledger.Problem})
	}
	s.Healthy = len(s.Problems) == 0
	d.mu.Lock()
	s.CodexAttached = d.shares[origin] != nil && len(d.shares[origin].attached) > 0
	d.mu.Unlock()
	if origin.Remote {
		s.ViaHubAs, s.OpenRequests, s.Ledger = origin.Host, d.broker.OpenFrom(origin), nil
		for i := range s.Problems {
			s.Problems[i].Message = "the hub has a problem (" + s.Problems[i].Code + "); run approvalbot doctor there"
		}
	}
	return s
}

func (d *Daemon) serveStatus(c *client) {
	encoded, err := json.Marshal(d.statusFor(c.origin))
	if err != nil {
		c.refuse(err)
		return
	}
	c.answer(wire.Answer{Reply: encoded})
}

// Query asks the daemon of a data directory for its status.
func Query(ctx context.Context, dataDir string) (s Status) {
	answer, err := wire.Call{DataDir: dataDir, Hello: wire.Hello{Kind: wire.Status}}.Do(ctx)
	if err == nil && json.Unmarshal(answer.Reply, &s) != nil {
		err = errors.New(answer.Note)
	}
	if why, ok := errors.AsType[wire.Unavailable](err); ok {
		return Status{Problems: []telegram.Problem{{Code: NoLink, Message: why.Error()}}}
	} else if err != nil {
		return Status{Problems: []telegram.Problem{{Code: NoDaemon, Message: err.Error()}}}
	}
	return s
}

func (s Status) String() string {
	var b strings.Builder
	line := func(name, value string) { fmt.Fprintf(&b, "%-16s%s\n", name+":", value) }
	either := func(is bool, yes, no string) string {
		if is {
			return yes
		}
		return no
	}
	line("Daemon", either(s.Running, either(s.Healthy, "healthy", "unhealthy")+", version "+s.Version, "not running"))
	if s.Running {
		if s.ViaHubAs != "" {
			line("Hub", "connected as "+s.ViaHubAs)
		}
		if s.LastGoodPoll == nil {
			line("Last good poll", "none yet")
		} else {
			line("Last good poll", fmt.Sprintf("%v ago", time.Since(*s.LastGoodPoll).Round(time.Second)))
		}
		line("Open requests", fmt.Sprint(s.OpenRequests))
		line("Operators", fmt.Sprintf("%d, %s", s.Operators, either(s.Here, "at the terminal (/away ends that)", "away")))
		line("Codex", either(s.CodexAttached, "attached to its shared daemon", "no shared daemon found"))
	}
	if s.Ledger != nil {
		line("Ledger", fmt.Sprintf("%s, %d rows not written", either(s.Ledger.OK, "recording", "not recording"), s.Ledger.Unwritten))
	}
	for _, p := range s.Problems {
		line("Problem", p.Message)
	}
	return b.String()
}
