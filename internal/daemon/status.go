package daemon

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/action"
	"approvalbot/internal/config/operators"
	"approvalbot/internal/ledger"
	"approvalbot/internal/providers"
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
	Attached       []string           `json:"-"` // the names of agents whose attachment is up; see MarshalJSON
	TimeoutSecs    float64            `json:"timeout_seconds,omitzero"`
	Ledger         *ledger.Health     `json:"ledger,omitzero"`
	Problems       []telegram.Problem `json:"problems"`
	Warnings       []string           `json:"warnings,omitempty"` // about the daemon's settings and files; they leave it healthy
}

// Codes of the problems that are not Telegram's.
const (
	NoDaemon  = "no_daemon"
	NoLink    = "hub_link"
	Unpaired  = "unpaired"
	Unlogged  = "ledger"
	DiskFull  = "disk_full"
	Damaged   = "state_file"
	OldRoutes = "routes"
)

func (d *Daemon) statusFor(origin action.Origin) Status {
	s := Status{
		Running:     true,
		Version:     d.Version,
		Operators:   len(d.operators()),
		Attached:    d.attachedAgents(origin),
		TimeoutSecs: d.Timeout.Seconds(),
		Ledger:      new(d.ledger.Health()),
		Warnings:    d.Warnings,
	}
	inForce, routesErr := d.routes.Current()
	s.Routes = len(inForce.Rules)
	state := d.broker.State()
	polled, problems := d.telegram.Health()
	s.Problems = problems
	if !polled.IsZero() {
		s.LastGoodPoll = new(polled.UTC().Truncate(time.Millisecond))
	}
	if s.Operators == 0 {
		s.Problems = append(s.Problems, telegram.Problem{Code: Unpaired, Message: d.whyUnpaired()})
	}
	d.checkStorage(&s)
	if routesErr != nil {
		s.Problems = append(s.Problems, telegram.Problem{Code: OldRoutes, Message: "the last good routes stay in force: " + routesErr.Error()})
	}
	s.Healthy = len(s.Problems) == 0
	if origin.Remote {
		s.ViaHubAs = origin.Host
		state = d.broker.StateOf(origin)
		s.Routes = 0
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

func (d *Daemon) attachedAgents(origin action.Origin) (names []string) {
	h := d.hosts.find(origin)
	if h == nil {
		return nil
	}
	for _, a := range providers.Attaching() {
		if h.attachments.has(a.Provider()) {
			names = append(names, a.Name)
		}
	}
	return names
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
	if err != nil {
		return notRunning(NoDaemon, err.Error())
	}
	var s Status
	if err := json.Unmarshal(answer.Reply, &s); err != nil {
		return notRunning(NoDaemon, answer.Note)
	}
	return s
}

func notRunning(code, message string) Status {
	return Status{Problems: []telegram.Problem{{Code: code, Message: message}}}
}

// whyUnpaired tells a list of operators that cannot be read from an empty one.
func (d *Daemon) whyUnpaired() string {
	if _, err := d.roster.IDs(); err != nil {
		return "nobody may answer: " + err.Error()
	}
	return operators.Nobody
}
