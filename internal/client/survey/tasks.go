package survey

import (
	"golang.org/x/sys/unix"

	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
	"approvalbot/internal/inspect/tasks"
)

// tasks returns the package.json scripts and Makefile rules that a command line runs.
func (s *surveyor) tasks(script *shell.Script, start string) []project.Task {
	return tasks.Find(script, tasks.Place{Directory: start, Root: s.root, Home: s.home, Files: taskFiles{s}})
}

// taskFiles lets the readers of tasks see the project, within a survey's limits.
type taskFiles struct{ surveyor *surveyor }

func (f taskFiles) Read(name string) ([]byte, error) { return f.surveyor.read(name) }

func (f taskFiles) Folder(name string) (string, error) {
	resolved, e := f.surveyor.locate(name)
	if e.err == nil && !e.isFolder() {
		return "", unix.ENOTDIR
	}
	return resolved, e.err
}
