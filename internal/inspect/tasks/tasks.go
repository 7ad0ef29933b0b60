// Package tasks finds the package.json scripts and Makefile rules that a command runs.
// It understands a short list of plain forms. Whatever else may run a task becomes one
// with a reason in Unread. It opens no file itself.
package tasks

import (
	"errors"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/bom"
	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
)

const (
	maxSteps = 64 // of one task
)

// Files are a project's files, by absolute path. Every call also pins what it touched, as missing too.
// The error is fs.ErrNotExist only for what is surely absent; any other is a project.Why.
type Files interface {
	Read(path string) ([]byte, error)         // a file whose text may be shown
	ReadSettings(path string) ([]byte, error) // a file such as .npmrc, of which nothing may get into a Task
	Pin(path string) error                    // pins a file, or all in a folder, without reading it
	Folder(path string) (string, error)       // the real path of a folder that a cd would surely enter
	List(folder string) ([]string, error)     // the names in a folder, sorted; this alone pins nothing
}

// A Place is where a command starts. Both paths are real, and Directory lies in Root.
type Place struct {
	Directory string
	Root      string
	Files     Files
}

// A request is what one command asks of a runner.
type request interface {
	name() string
	resolve(start lookup) []project.Task
}

// Asks reports whether a command may run a task. The name is the task's as typed, or else the runner's.
func Asks(command *shell.Command) (name string, asks bool) {
	asked, ok := requestOf(command)
	if !ok {
		return "", false
	}
	return printable(asked.name()), true
}

// Resolve returns the tasks of one command, and touches every file that may decide what they are.
// It returns none only if the command surely runs none.
func Resolve(command *shell.Command, place Place) []project.Task {
	asked, ok := requestOf(command)
	if !ok {
		return nil
	}
	start := lookup{Place: place, task: project.Task{Name: printable(asked.name()), Pinned: true}}
	folder, _ := path.Split(command.Args[0].S)
	fromSystem := command.IsInstalled() && path.Base(folder) != "sbin" // no runner belongs there
	fromProject := isOneOf(folder, "node_modules/.bin/ ./node_modules/.bin/")
	if !fromSystem && !fromProject {
		start.lose(project.Undetermined)
	}
	return asked.resolve(start)
}

// Steers reports whether setting an environment variable may change what a runner runs.
func Steers(variable string) bool {
	if isOneOf(variable, "PATH HOME XDG_CONFIG_HOME BASH_ENV NODE_OPTIONS LD_PRELOAD DYLD_INSERT_LIBRARIES "+
		"MAKE MAKEFLAGS GNUMAKEFLAGS MAKEFILES VPATH RM COMPOSER") {
		return true
	}
	prefix, _, _ := strings.Cut(strings.ToLower(variable), "_")
	return isOneOf(prefix, "npm pnpm yarn bun corepack just mise") && !strings.EqualFold(variable, "npm_token")
}

func requestOf(command *shell.Command) (request, bool) {
	runner, _, _ := strings.Cut(command.Name, "@") // as npx and corepack name a version
	if names := command.Call.Program.Names; len(names) > 0 && isOneOf(names[0], "npm pnpm yarn bun make") {
		runner = names[0]
	}
	switch {
	case isOneOf(runner, "npm pnpm yarn bun make") && len(command.Call.Program.Names) == 0:
		return otherRequest{runner: runner}, true
	case isOneOf(runner, "npm pnpm yarn bun"):
		return managerRequest(runner, command)
	case runner == "make":
		return makeRequestOf(command)
	case isOneOf(runner, "npm-run-all npm-run-all2 run-s run-p concurrently"):
		return listRequestOf(runner, command)
	}
	if asked, ok := nodeRequest(command); ok {
		return asked, true
	}
	return otherRequestOf(runner, command)
}

// A lookup builds one task from a project's files.
type lookup struct {
	Place
	task project.Task
}

// doubt notes that the steps may not be all that runs.
func (l *lookup) doubt(why project.Why) {
	if !slices.Contains(l.task.Unread, why) {
		l.task.Unread = append(slices.Clip(l.task.Unread), why)
	}
}

// guess notes that the steps may not be what runs at all.
func (l *lookup) guess(why project.Why) {
	l.doubt(why)
	l.task.Guessed = true
}

// lose notes, besides, that a file which was not touched may define the task.
func (l *lookup) lose(why project.Why) {
	l.guess(why)
	l.task.Pinned = false
}

// exists reports whether a file that was touched may be there, and notes a failure to tell.
func (l *lookup) exists(err error) bool {
	if errors.Is(err, fs.ErrNotExist) {
		return false
	}
	if err != nil {
		l.doubt(project.WhyOf(err, project.Unreadable))
	}
	return true
}

// read returns a file that defines tasks. One that is there but cannot be read is empty, and may name any other.
func (l *lookup) read(file string) (text string, found bool) {
	content, err := l.Files.Read(file)
	found = l.exists(err)
	if found && err != nil {
		l.task.Pinned = false
	}
	return bom.Trim(string(content)), found
}

func (l *lookup) addStep(step project.Step) {
	if len(l.task.Steps) >= maxSteps {
		l.doubt(project.TooMany)
		return
	}
	l.task.Steps = append(slices.Clip(l.task.Steps), step)
}

// enter moves to the folder that an option names, and reports whether that is surely one of the project.
func (l *lookup) enter(folder string) bool {
	if folder == "" {
		return true
	}
	entered, err := l.Files.Folder(project.Absolute(folder, l.Directory, ""))
	if err != nil || !project.Within(entered, l.Root) {
		l.lose(project.WhyOf(err, project.Elsewhere))
		return false
	}
	l.Directory = entered
	return true
}

// upFrom yields a folder of the project, and those above it as far as the root.
func (l *lookup) upFrom(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for project.Within(folder, l.Root) && folder != "/" && yield(folder) {
			folder = path.Dir(folder)
		}
	}
}

func (l *lookup) fromRoot(file string) string {
	return strings.TrimPrefix(path.Clean(file), l.Root+"/")
}

func (l *lookup) tasks() []project.Task { return []project.Task{l.task} }

// onlyAsksAbout reports whether a runner is given nothing but a request for its help or its version.
func onlyAsksAbout(call *programs.Call) bool {
	return len(call.Args) == 2 && isOneOf(call.Args[1], "-h --help --version")
}

func printable(name string) string { return strings.ToValidUTF8(name, "…") }

// isOneOf reports whether a word is in a list that blanks part.
func isOneOf(word, list string) bool {
	for entry := range strings.FieldsSeq(list) {
		if entry == word {
			return true
		}
	}
	return false
}
