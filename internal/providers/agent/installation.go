package agent

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"approvalbot/internal/config"
	"approvalbot/internal/providers/userfile"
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
	Guard    GuardChoice // only a Guardable heeds it
}

// Astray says how a hook that runs a program with a data directory misses m's, or is "".
func (m Machine) Astray(program, dataDir string) string {
	found := userfile.Locate(program)
	switch {
	case found == "":
		return fmt.Sprintf("runs %q, which is missing or cannot be run", program)
	case !filepath.IsAbs(found):
		return fmt.Sprintf("runs %q, which depends on the working directory", program)
	case !userfile.Same(found, m.Program):
		return fmt.Sprintf("runs %q, which is not this program", program)
	case filepath.Clean(dataDir) != m.Settings.DataDir:
		return fmt.Sprintf("uses another data directory, %q", dataDir)
	}
	return ""
}

// A Guardable is an Installation whose agent can have every tool call judged.
type Guardable interface {
	// Guarded reports whether the guard is installed, sound or not.
	Guarded(config.Settings) bool
}

// A GuardChoice is what Install is to do about the guard.
type GuardChoice int

// The choices.
const (
	GuardAsIs GuardChoice = iota
	GuardOn
	GuardOff
)

// Wanted reports whether the guard is on after Install, given whether it is on now.
func (g GuardChoice) Wanted(now bool) bool { return g == GuardOn || g == GuardAsIs && now }

// ErrUnguardable means that Install changed nothing, and would succeed with GuardAsIs.
var ErrUnguardable = errors.New("the guard was left as it is")

// RarelyAsks is the finding on a Guardable's mode that seldom prompts, for a cause.
func RarelyAsks(name, cause string, guarded bool) Finding {
	if guarded {
		return Mode.Finds(OK, cause+", but the guard judges every call")
	}
	return Mode.Finds(Warn, cause+"; to be asked about what cannot be taken back, run approvalbot install "+name+" --guard")
}

// An Editor changes files with the consent of the person at the terminal.
type Editor interface {
	// Say prints a line.
	Say(format string, args ...any)
	// Explain prints background, which setup leaves out unless it is asked for details.
	Explain(format string, args ...any)
	// Confirm asks for a yes or a no.
	Confirm(ctx context.Context, question string, suggestion bool) (bool, error)
	// Apply shows a change, and makes it once it is confirmed. A refusal is ErrDeclined.
	Apply(context.Context, Change) error
}

// ErrDeclined means that the user said no to a change.
var ErrDeclined = errors.New("nothing was changed")

// A Change replaces a file.
type Change struct {
	Path          string
	Before, After []byte // nil stands for no file
	Backup        string // where Before is kept
	Summary       string // setup asks this in place of showing the diff: "Add our hooks to PATH"
	OptIn         bool   // the suggested answer is no, so --yes never makes this change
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

	GuardCheck Check = "guard" // every tool call is judged
)

// Finds returns a result of the check.
func (c Check) Finds(status Status, message string) Finding {
	return Finding{Check: c, Status: status, Message: message}
}
