// Package tasks finds what a command asks of a task runner. It opens no file itself.
package tasks

import (
	"slices"

	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
)

// Files are a project's files, by absolute path.
type Files interface {
	Read(path string) ([]byte, error)
	ReadSettings(path string) ([]byte, error)
	Pin(path string) error
	Folder(path string) (string, error)
	List(folder string) ([]string, error)
}

// A Place is where a command starts.
type Place struct {
	Directory, Root string
	Files           Files
}

// Asks reports whether a command may run a task.
func Asks(command *shell.Command) (name string, asks bool) {
	return command.Name, slices.Contains([]string{"npm", "pnpm", "yarn", "bun", "make"}, command.Name)
}

// Resolve calls every task unread.
func Resolve(command *shell.Command, _ Place) []project.Task {
	return []project.Task{{Name: command.Name, Unread: []project.Why{project.OtherRunner}}}
}

// Steers reports whether setting a variable may change what a runner runs.
func Steers(variable string) bool { return variable == "PATH" }
