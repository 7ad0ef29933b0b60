// Package survey gathers a request's context on the agent's machine. It starts
// no process, reads only regular files under the project, and follows no link out of it.
package survey

import (
	"os"
	"time"

	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
)

// patience is how long a request waits for a file system that hangs.
const patience = time.Second

// A surveyor gathers one context.
type surveyor struct {
	entries
	home string
	root string   // empty if there is no project
	tree *os.Root // the root, once a file has been read

	settings []string // where the root's settings lead, once that is known

	bodyBytes int // of files and scripts so far
	listed    int // names that globs were matched against
}

// Gather returns the context of a subject. The same files give the same context.
// A file system that hangs gives none.
func Gather(subject project.Subject) project.Context {
	return promptly(func() project.Context { return gather(subject) })
}

// promptly leaves a survey behind that takes too long, since a system call cannot be cancelled.
func promptly(survey func() project.Context) project.Context {
	done := make(chan project.Context, 1)
	go func() {
		defer close(done)
		defer func() { _ = recover() }() // a fault costs the context, not the hook or the daemon
		done <- survey()
	}()
	select {
	case found := <-done:
		return found
	case <-time.After(patience):
		return project.Context{}
	}
}

func gather(subject project.Subject) project.Context {
	s := &surveyor{entries: entries{}}
	defer s.close()
	s.home, _ = s.resolve(os.Getenv("HOME"))
	directory, e := s.locate(subject.Directory)
	if e.isFolder() {
		s.root = s.findRoot(directory)
	}
	found := project.Context{Directory: directory, Root: s.root, Branch: s.branch(), Home: s.home}
	found.Files = s.files(subject)
	if subject.Command == "" {
		return found
	}
	script, err := shell.Read(subject.Command)
	if err != nil {
		return found
	}
	found.Paths = s.paths(script, subject.Directory)
	found.Tasks = s.tasks(script, subject.Directory)
	found.Scripts, found.Tools = s.programs(script, subject.Directory, found.Tasks)
	found.Parts = s.parts(script, subject.Directory, found.Tasks)
	return found
}

func (s *surveyor) close() {
	if s.tree != nil {
		_ = s.tree.Close()
	}
}
