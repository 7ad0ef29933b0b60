package project

// A Task is a script in package.json, a rule of a Makefile, or whatever another runner is asked for.
type Task struct {
	Name  string `json:"name"`
	File  string `json:"file,omitzero"` // that defines it, from the root; empty if that is not known
	Steps []Step `json:"steps,omitzero"`

	// Unread says why the steps may not be all that it runs. It is empty only if they are.
	Unread []Why `json:"unread,omitzero"`
	// Guessed is set if the steps may not be what it runs at all. They earn hints, and are not shown.
	Guessed bool `json:"guessed,omitzero"`
	// Pinned is set if every file that may define it was read or pinned.
	Pinned bool `json:"pinned,omitzero"`
}

// A Step is one script or recipe: the task's own, or one that runs with it.
type Step struct {
	Name      string `json:"name"`
	Text      string `json:"text"`      // as its file has it
	Runs      string `json:"runs"`      // as a shell is given it, with any arguments and with make's variables put in
	Directory string `json:"directory"` // where it runs
}
