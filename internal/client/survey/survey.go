// Package survey gathers a request's context on the agent's machine. It starts
// no process, reads only regular files under the project, and follows no link out of it.
package survey

import (
	"os"

	"approvalbot/internal/inspect/project"
)

// Gather returns the context of a subject. The same files give the same context.
func Gather(subject project.Subject) project.Context {
	return project.Context{Directory: subject.Directory, Home: os.Getenv("HOME")}
}
