// Package tasks finds the package.json scripts and Makefile rules that a command
// runs. A wrong script is worse than none, so whatever it cannot tell for sure
// becomes a task with a gap and no steps. It opens no file itself.
package tasks

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
)

const (
	maxTasks = 8        // that are looked up for one command line; one more stands for the rest
	maxSteps = 24       // of one task
	maxText  = 16 << 10 // of one task's steps together
)

// Files are a project's files, by absolute path. The error fs.ErrNotExist means
// that a file is surely absent, and any other that this cannot be told.
type Files interface {
	Read(path string) ([]byte, error)
	Folder(path string) (string, error) // where the path of an existing folder leads
}

// A Place is where a command line starts.
type Place struct {
	Directory string
	Root      string // with no link in it
	Home      string
	Files     Files
}

// A request is what one command asks of a task runner.
type request struct {
	runner    string   // the program
	names     []string // the tasks; none means make's default goal
	directory string   // given by an option
	unsure    bool     // the command does not tell which tasks run

	// For package managers.
	arguments string // shell text that is added to the script
	noHooks   bool   // pre and post scripts are turned off
	optional  bool   // the name need not be a script: it may be a program or a file
	lifecycle bool   // the name is one of npm's own verbs

	// For make.
	file      string
	overrides []string // variables that the command sets
}

// Find returns the tasks that a script runs on this machine. It reads no file
// unless a command names a task runner.
func Find(script *shell.Script, place Place) []project.Task {
	var found []project.Task
	lookups := 0
	for index, command := range script.Commands {
		asked, ok := requestOf(command)
		if !ok || command.Dir.Elsewhere {
			continue
		}
		lookups += max(1, len(asked.names))
		if lookups > maxTasks {
			return append(found, project.Task{Name: asked.runner, Command: index, Gaps: []project.Gap{project.Undetermined}})
		}
		asked.unsure = asked.unsure || isRedirected(script, index)
		for _, task := range place.resolve(asked, command.Dir) {
			task.Command = index
			if task.File != "" && mayChange(script, index, path.Base(task.File)) {
				task.Steps = nil
				task.Gaps = []project.Gap{project.Changeable}
			}
			found = append(found, task)
		}
	}
	return found
}

// requestOf reads a command's arguments, and reports whether it may run a task.
func requestOf(command *shell.Command) (asked request, ok bool) {
	switch command.Name {
	case "npm":
		asked, ok = npmRequest(command.Args[1:])
	case "pnpm", "yarn", "bun":
		asked, ok = managerRequest(command.Name, command.Args[1:])
	case "make", "gmake":
		asked, ok = makeRequest(command.Args[1:])
	default:
		asked, ok = otherRequest(command)
	}
	asked.runner = command.Name
	asked.unsure = asked.unsure || !isInstalled(command.Args[0].S)
	return asked, ok
}

// isInstalled reports whether a program is named alone or in a folder of the system, unlike ./npm.
func isInstalled(program string) bool {
	folder, _ := path.Split(program)
	return slices.Contains([]string{"", "/bin/", "/usr/bin/", "/usr/local/bin/", "/opt/homebrew/bin/"}, folder)
}

func (p Place) resolve(asked request, dir shell.Dir) []project.Task {
	directory, known := p.directoryOf(asked, dir)
	switch {
	case asked.unsure || !known:
		return asked.unshown(project.Undetermined)
	case asked.runner == "make" || asked.runner == "gmake":
		return p.makeTasks(asked, directory)
	}
	return p.packageTasks(asked, directory)
}

// directoryOf returns the real directory that a runner starts from, if that is known and in the project.
func (p Place) directoryOf(asked request, dir shell.Dir) (string, bool) {
	start := project.Absolute(dir.Path, p.Directory, p.Home)
	if dir.Unknown || start == "" {
		return "", false
	}
	directory, ok := p.realDirectory(start)
	if ok && asked.directory != "" {
		directory, ok = p.realDirectory(project.Absolute(asked.directory, directory, p.Home))
	}
	return directory, ok && project.Within(directory, p.Root)
}

// realDirectory resolves a folder that a cd would surely enter. It refuses a path for
// which it matters whether ".." is taken before or after links, since programs differ on that.
func (p Place) realDirectory(name string) (string, bool) {
	resolved, err := p.Files.Folder(name)
	if err != nil {
		return "", false
	}
	for end := range len(name) {
		if !strings.HasPrefix(name[end:], "/..") {
			continue
		}
		if _, err := p.Files.Folder(name[:end+1]); err != nil {
			return "", false
		}
	}
	cleaned, err := p.Files.Folder(path.Clean(name))
	return resolved, err == nil && cleaned == resolved
}

func (p Place) isAbsent(name string) bool {
	_, err := p.Files.Folder(name)
	return errors.Is(err, fs.ErrNotExist)
}

// taskIn returns a task that is yet to be named, of a file that was read.
func (p Place) taskIn(file string, content []byte, directory string) project.Task {
	digest := sha256.Sum256(content)
	return project.Task{File: strings.TrimPrefix(file, p.Root+"/"), Digest: hex.EncodeToString(digest[:]), Directory: directory}
}

// unshown returns the one task that stands for a request whose steps cannot be shown.
// An install is no task until its project is known to have scripts for it.
func (r request) unshown(gap project.Gap) []project.Task {
	if r.lifecycle {
		return nil
	}
	name := r.runner
	if len(r.names) > 0 {
		name = strings.Join(r.names, " ")
	}
	return []project.Task{{Name: name, Gaps: []project.Gap{gap}}}
}

func addGap(task *project.Task, gap project.Gap) {
	if !slices.Contains(task.Gaps, gap) {
		task.Gaps = append(task.Gaps, gap)
	}
}

func isLiteral(word shell.Word) bool {
	return !word.Expands && strings.IndexByte(word.S, shell.Hole) < 0
}

func isOneOf(word string, list ...string) bool { return slices.Contains(list, word) }
