package risk

import "approvalbot/internal/inspect/project"

// A Place is where a command or a path is judged.
type Place struct {
	Directory string // as the request names it, or where a task or a script runs
	Context   project.Context
}

// Anything stands for a folder or a host that is not known.
const Anything = "*"

// Findings are what a command or a path was found to do and to name.
type Findings struct {
	Hints    Hints
	Segments int
	// Folders are the clean paths that it names, and where they lead. One whose last part holds
	// a star also stands for all that lies under the matches.
	Folders []string
	Targets []string // the hosts that it reaches over SSH
}
