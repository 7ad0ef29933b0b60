package snapshot

import "approvalbot/internal/inspect/project"

// A Scene is all that a request is read with, beside its own payload. The zero
// Scene is that of an older client under the default settings.
type Scene struct {
	InTerminal bool // the agent runs in one
	Context    project.Context
	Show       Show
}

// Show says what the settings let a card hold.
type Show struct {
	Diffs     bool // behind Show diff
	DiffFirst bool // and on the card itself, if it fits
	NoTasks   bool
	Reason    bool // the model's own
}
