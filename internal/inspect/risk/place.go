package risk

import "approvalbot/internal/inspect/project"

// A Place is where a command or a path is judged.
type Place struct {
	Directory string // as the request names it, or where a task or a script runs
	Context   project.Context
}
