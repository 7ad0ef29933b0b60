package agent

import (
	"context"

	"approvalbot/internal/config"
)

// An Installation is whatever makes an agent call us: entries in its settings,
// or a file of our own. An agent that needs none has a nil Installation.
type Installation interface {
	// Home returns the agent's own folder, which need not exist.
	Home(config.Settings) string
	// HomeVariable names the environment variable that moves that folder.
	HomeVariable() string
	// InUse reports whether any part of ours is installed, sound or not.
	InUse(config.Settings) bool
	// Install makes the agent call us. A second run changes nothing.
	Install(context.Context, Machine, Editor) error
	// Uninstall undoes Install.
	Uninstall(context.Context, Machine, Editor) error
	// Examine returns doctor's checks of the agent, in order. It changes nothing.
	Examine(context.Context, Exam) []Finding
}

// A Machine is approvalbot as it stands on this computer.
type Machine struct {
	Program  string // the path that an agent should run; empty for Uninstall
	Settings config.Settings
}

// An Editor changes files with the consent of the person at the terminal.
type Editor interface {
	// Say prints a line.
	Say(format string, args ...any)
	// Confirm asks for a yes or a no.
	Confirm(ctx context.Context, question string, suggestion bool) (bool, error)
	// Apply shows a change, and makes it once it is confirmed. A refusal is an error.
	Apply(context.Context, Change) error
}

// A Change replaces a file.
type Change struct {
	Path          string
	Before, After []byte // nil stands for no file
	Backup        string // where Before is kept
}

// An Exam is what an installation is checked against.
type Exam struct {
	Machine
	TimeoutSecs float64 // how long the daemon lets a request wait
	// Absent is the status of finding nothing of ours. It is a mere warning
	// while another agent is in use, since to leave one out is a choice.
	Absent Status
}

// A Status is how a check came out.
type Status string

// The statuses.
const (
	OK   Status = "ok"
	Skip Status = "skip"
	Warn Status = "warn"
	Fail Status = "fail"
)

// A Finding is the result of one check.
type Finding struct {
	Check   Check
	Status  Status
	Message string // "cause; fix"
}

// A Check names a finding. Doctor puts the agent's name before it.
type Check string

// The checks that agents have in common.
const (
	Hooks   Check = "hooks"   // the agent calls this program
	Timeout Check = "timeout" // it waits as long as we do
	Mode    Check = "mode"    // its settings let it ask
)

// Finds returns a result of the check.
func (c Check) Finds(status Status, message string) Finding {
	return Finding{Check: c, Status: status, Message: message}
}
