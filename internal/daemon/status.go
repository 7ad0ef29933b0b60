package daemon

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/action"
	"approvalbot/internal/config/operators"
	"approvalbot/internal/ledger"
	"approvalbot/internal/ledger/journal"
	"approvalbot/internal/providers"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/telegram"
	"approvalbot/internal/wire"
)

// Status is a daemon's health. A remote host is told only what concerns it.
type Status struct {
	Running        bool               `json:"running"`
	Healthy        bool               `json:"healthy"`
	Version        string             `json:"version,omitzero"`
	ViaHubAs       string             `json:"via_hub_as,omitzero"` // the asker's name on the hub
	LastGoodPoll   *time.Time         `json:"last_good_poll"`
	OpenRequests   int                `json:"open_requests"`
	ParkedRequests int                `json:"parked_requests"`
	Operators      int                `json:"operators"`
	Routes         int                `json:"routes,omitzero"` // how many are in force
	Here           bool               `json:"here"`
	Stopped        journal.Stops      `json:"stopped,omitzero"`
	TimeoutSecs    float64            `json:"timeout_seconds,omitzero"`
	Ledger         *ledger.Health     `json:"ledger,omitzero"`
	ChainUnchecked bool               `json:"chain_unchecked,omitzero"`
	Problems       []telegram.Problem `json:"problems"`
	Warnings       []string           `json:"warnings,omitempty"` // about the daemon's settings and files; they leave it healthy

	// Attached has the key NAME_attached for each agent that has an attachment.
	Attached map[string]jsontext.Value `json:",embed"` //nolint:staticcheck // it does not know this option of our JSON library

	refused bool // the daemon speaks another protocol, so nothing more is known
}

// Codes of the problems that are not Telegram's.
const (
	NoDaemon     = "no_daemon"
	NoLink       = "hub_link"
	Unpaired     = "unpaired"
	Unlogged     = "ledger"
	DiskFull     = "disk_full"
	Damaged      = "state_file"
	OldRoutes    = "routes"
	UnmetRoute   = "route_approvers"
	BrokenChain  = "chain"
	OtherRelease = "other_release"
)

func (d *Daemon) statusFor(origin action.Origin) Status {
	s := Status{
		Running:     true,
		Version:     d.Version,
		Stopped:     d.broker.Stops(),
		Operators:   len(d.operators()),
		Attached:    attachedAgents(d.hosts.find(origin)),
		TimeoutSecs: d.Timeout.Seconds(),
		Ledger:      new(d.ledger.Health()),
		Warnings:    d.Warnings,
	}
	state := d.broker.State()
	polled, problems := d.telegram.Health()
	s.Problems = problems
	if !polled.IsZero() {
		s.LastGoodPoll = new(polled.UTC().Truncate(time.Millisecond))
	}
	if s.Operators == 0 {
		s.addProblem(Unpaired, d.whyUnpaired())
	}
	d.checkStorage(&s)
	d.checkRoutes(&s)
	s.Healthy = len(s.Problems) == 0
	if origin.Remote {
		s.ViaHubAs = origin.Host
		state = d.broker.StateOf(origin)
		s.Routes = 0
		s.Stopped = journal.Stops{}.With(origin.Host, s.Stopped.Has(origin.Host))
		s.Ledger = nil
		s.Warnings = nil
		for i := range s.Problems {
			s.Problems[i].Message = "the hub has a problem (" + s.Problems[i].Code + "); run approvalbot doctor there"
		}
	}
	s.OpenRequests = state.Open
	s.ParkedRequests = state.Parked
	s.Here = state.Here
	return s
}

// addProblem keeps the first line of a message, once.
func (s *Status) addProblem(code, message string) {
	message, _, _ = strings.Cut(message, "\n")
	problem := telegram.Problem{Code: code, Message: message}
	if !slices.Contains(s.Problems, problem) {
		s.Problems = append(s.Problems, problem)
	}
}

func attachedKey(a agent.Agent) string { return a.Name + "_attached" }

// attachedAgents takes nil for a machine that has no connection.
func attachedAgents(h *host) map[string]jsontext.Value {
	attached := map[string]jsontext.Value{}
	for _, a := range providers.Attaching() {
		attached[attachedKey(a)] = strconv.AppendBool(nil, h != nil && h.attachments.has(a.Provider()))
	}
	return attached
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
func Query(ctx context.Context, dataDir string) Status {
	answer, err := wire.Call{DataDir: dataDir, Hello: wire.Hello{Kind: wire.Status}}.Do(ctx)
	if why, ok := errors.AsType[wire.Unavailable](err); ok {
		return notRunning(NoLink, why.Error())
	}
	if errors.Is(err, wire.ErrOtherVersion) {
		s := notRunning(OtherRelease, err.Error())
		s.refused = true
		return s
	}
	if err != nil {
		return notRunning(NoDaemon, err.Error())
	}
	var s Status
	if err := json.Unmarshal(answer.Reply, &s); err != nil {
		return notRunning(NoDaemon, answer.Note)
	}
	return s
}

// Check is Query, but never finds a daemon healthy whose chain is not known to be whole. It waits for that to be known.
func Check(ctx context.Context, dataDir string) Status {
	deadline := time.Now().Add(time.Minute)
	for {
		s := Query(ctx, dataDir) // the daemon holds its answer back for chainPatience
		if !s.Healthy || !s.ChainUnchecked {
			return s
		}
		if time.Now().After(deadline) {
			s.addProblem(BrokenChain, stillChecking)
			s.Healthy = false
			return s
		}
	}
}

// ComparedWith returns the status as a program of that version reports it. A daemon
// that refused it has still answered, and only a hub may be of another release.
func (s Status) ComparedWith(version string) Status {
	if s.Running && s.ViaHubAs == "" && s.Version != version {
		message := fmt.Sprintf("the daemon runs version %s, and this program is %s; restart it with the same release", s.Version, version)
		s.Problems = append(s.Problems, telegram.Problem{Code: OtherRelease, Message: message})
		s.Healthy = false
	}
	s.Running = s.Running || s.refused
	return s
}

func notRunning(code, message string) Status {
	return Status{Attached: attachedAgents(nil), Problems: []telegram.Problem{{Code: code, Message: message}}}
}

// whyUnpaired tells a list of operators that cannot be read from an empty one.
func (d *Daemon) whyUnpaired() string {
	if _, err := d.roster.IDs(); err != nil {
		return "nobody may answer: " + err.Error()
	}
	return operators.Nobody
}
