package survey

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
)

const maxShebang = 256

// addProgram pins a program that is named by its path, and reads it if it is a shell script.
func (t *trail) addProgram(c *shell.Command, directory string) {
	word := c.Args[0]
	name, named := t.fileNamed(c, word, directory)
	if !named || !strings.Contains(word.S, "/") || t.mayBeShellScript(name) {
		t.addScript(c, word, directory)
		return
	}
	t.pinProgram(name)
}

// fileNamed returns the absolute path that a command's word surely names on this machine.
func (t *trail) fileNamed(c *shell.Command, word shell.Word, directory string) (string, bool) {
	name := project.Absolute(word.S, directory, t.home)
	return name, name != "" && !c.Dir.Elsewhere && !word.IsComputed() && !hasLooseTilde(word)
}

// mayBeShellScript judges a program by its first line. An installed tool is judged by its name instead.
func (t *trail) mayBeShellScript(name string) bool {
	folder := path.Dir(name)
	if strings.HasSuffix(folder, "/node_modules/.bin") || strings.HasSuffix(folder, "venv/bin") {
		return false
	}
	resolved, e := t.locate(name)
	if e.err != nil || t.mayChange(project.Pin{Name: name, Real: resolved}) {
		return true
	}
	start, err := t.readStart(resolved, maxShebang)
	if err != nil {
		return true
	}
	line, _, _ := bytes.Cut(start, []byte("\n"))
	interpreter, ok := bytes.CutPrefix(line, []byte("#!"))
	if !ok {
		return bytes.IndexByte(line, 0) < 0 // a shell runs such text itself
	}
	for word := range strings.FieldsSeq(string(interpreter)) {
		program := path.Base(word)
		leadsUpToIt := program == "env" || program == "busybox" || strings.HasPrefix(word, "-") || strings.Contains(word, "=")
		if !leadsUpToIt {
			return programs.IsShell(program) || program == "make" || program == "just"
		}
	}
	return true
}

// addScript adds a shell script, and follows it if it could be read.
func (t *trail) addScript(c *shell.Command, word shell.Word, directory string) {
	if word.IsComputed() { // the text itself shows that
		t.run.Unpinned = true
		return
	}
	t.scripts++
	if t.scripts > maxScripts {
		_ = t.fail(project.TooMany)
		return
	}
	script := t.script(c, word, directory)
	listed := slices.ContainsFunc(t.run.Scripts, func(other project.Script) bool {
		return other.Name == script.Name && other.Directory == directory && other.Changeable == script.Changeable
	})
	if listed {
		t.scripts--
		return
	}
	t.run.Scripts = append(t.run.Scripts, script)
	if body, known := script.Body.Get(); known {
		t.follow(body, directory)
	}
}

func (t *trail) script(c *shell.Command, word shell.Word, directory string) project.Script {
	script := project.Script{Name: word.S, Directory: directory}
	name, named := t.fileNamed(c, word, directory)
	if !named {
		t.run.Unpinned = true
		script.Body = project.NotKnown[string](project.Undetermined)
		if c.Dir.Elsewhere {
			script.Body = project.NotKnown[string](project.Elsewhere)
		}
		return script
	}
	script.Changeable = t.pinProgram(name)
	resolved, e := t.locate(name)
	if t.mayComeFromPATH(c, word, directory, e) {
		script.Body = project.NotKnown[string](project.OffLimits)
		return script
	}
	if e.err == nil {
		script.Name = t.fromRoot(resolved)
		script.Size = e.stat.Size
	}
	body, err := t.read(name)
	switch {
	case e.isAbsent():
		t.run.Unpinned = t.run.Unpinned || len(t.changes) > 0 // a build may make it
		script.Body = project.NotKnown[string](project.Absent)
	case err != nil:
		script.Body = project.NotKnown[string](project.WhyOf(err, project.Undetermined))
	case !t.makeRoom(body):
		script.Body = project.NotKnown[string](project.TooMany)
	default:
		script.Body = project.Known(strings.ToValidUTF8(string(body), "\uFFFD"))
	}
	return script
}

// mayComeFromPATH reports whether a bare name means a file in PATH, and pins each one that it could.
// A command and source look there first, and a shell only if the directory has no such file.
func (t *trail) mayComeFromPATH(c *shell.Command, word shell.Word, directory string, here *entry) bool {
	if strings.Contains(word.S, "/") || c.Call.Program.Runs == programs.Shell && !here.isAbsent() {
		return false
	}
	found := c.Script == nil
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		name := project.Absolute(folder, directory, t.home) + "/" + word.S
		if _, e := t.locate(name); e.isFile() {
			t.pinProgram(name)
			found = true
		}
	}
	return found
}
