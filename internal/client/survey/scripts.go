package survey

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
	"approvalbot/internal/inspect/tasks"
)

const (
	maxScripts = 32
	maxTools   = 64
	maxShebang = 256
)

// A programList collects the scripts and the tools of the project that a command line runs.
type programList struct {
	*surveyor
	scripts []project.Script
	tools   []string
	missing map[string]bool // names that are no tool in at least one place where they run
	tried   map[scriptRun]bool
}

// A scriptRun is a file that is run in a directory.
type scriptRun struct {
	name, directory string
	byShell         bool // it is given to a shell, so its first line does not matter
}

// programs returns the scripts and the tools that a command line, its tasks and those scripts run.
func (s *surveyor) programs(script *shell.Script, start string, found []project.Task) (scripts []project.Script, tools []string) {
	if s.root == "" {
		return nil, nil
	}
	list := programList{surveyor: s, missing: map[string]bool{}, tried: map[scriptRun]bool{}}
	list.addCommands(script, start)
	for _, task := range found {
		for _, step := range task.Steps {
			list.addText(tasks.ShellText(step), task.Directory)
		}
	}
	for i := 0; i < len(list.scripts); i++ { // the list grows, nearest scripts first
		list.addText(list.scripts[i].Body, list.scripts[i].Directory)
	}
	return list.scripts, slices.DeleteFunc(list.tools, func(name string) bool { return list.missing[name] })
}

func (l *programList) addText(text, start string) {
	if script, err := shell.Read(text); err == nil {
		l.addCommands(script, start)
	}
}

func (l *programList) addCommands(script *shell.Script, start string) {
	for _, c := range script.Commands {
		if c.Dir.Elsewhere {
			continue
		}
		directory := l.workingDirectory(c.Dir, start)
		if strings.Contains(c.Args[0].S, "/") {
			l.addScript(c.Args[0], directory, false)
		} else {
			l.addTool(c.Args[0].S, directory)
		}
		runs := c.Call.Program.Runs
		if c.Script != nil && (runs == programs.Shell || runs == programs.Source) {
			l.addScript(*c.Script, directory, true)
		}
	}
}

func (l *programList) addTool(name, directory string) {
	switch {
	case l.missing[name]:
	case !l.hasTool(name, directory):
		l.missing[name] = true
	case len(l.tools) < maxTools && !slices.Contains(l.tools, name):
		l.tools = append(l.tools, name)
	}
}

// hasTool looks where npm does, from a directory up to the root.
func (s *surveyor) hasTool(name, directory string) bool {
	folder, _ := s.resolve(directory)
	for ; project.Within(folder, s.root); folder = path.Dir(folder) {
		if _, e := s.locate(folder + "/node_modules/.bin/" + name); e.isFile() {
			return true
		}
	}
	return false
}

func (l *programList) addScript(word shell.Word, directory string, byShell bool) {
	run := scriptRun{name: project.Absolute(word.S, directory, l.home), directory: directory, byShell: byShell}
	if word.Expands || hasLooseTilde(word) || !isLiteral(word.S) || l.tried[run] || len(l.scripts) == maxScripts {
		return
	}
	l.tried[run] = true
	resolved, e := l.locate(run.name)
	if !e.isFile() || !project.Within(resolved, l.root) {
		return
	}
	script := project.Script{Name: l.fromRoot(resolved), Directory: directory, Size: e.stat.Size}
	listed := slices.ContainsFunc(l.scripts, func(other project.Script) bool {
		return other.Name == script.Name && other.Directory == directory
	})
	if listed || !byShell && !l.isShellScript(run.name) {
		return
	}
	body, err := l.read(run.name)
	if err == nil && l.makeRoom(body) {
		script.Body = strings.ToValidUTF8(string(body), "\uFFFD")
		script.Version = fmt.Sprintf("%x", sha256.Sum256(body))
	} else {
		script.Version = fmt.Sprint(e.stat.Ino, e.stat.Mtim.Nano(), e.stat.Ctim.Nano())
	}
	l.scripts = append(l.scripts, script)
}

// isShellScript judges a program by its first line or, if it may not be read, by its name.
func (s *surveyor) isShellScript(name string) bool {
	start, err := s.readStart(name, maxShebang)
	if err != nil {
		return errors.Is(err, errOffLimits) && path.Ext(name) == ".sh"
	}
	line, _, _ := bytes.Cut(start, []byte("\n"))
	interpreter, ok := bytes.CutPrefix(line, []byte("#!"))
	if !ok {
		return bytes.IndexByte(start, 0) < 0 // a shell runs such text itself
	}
	for word := range strings.FieldsSeq(string(interpreter)) {
		program := path.Base(word)
		leadsUpToIt := program == "env" || program == "busybox" || strings.HasPrefix(word, "-") || strings.Contains(word, "=")
		if !leadsUpToIt {
			return programs.IsShell(program)
		}
	}
	return false
}
