package survey

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/filenames"
	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
	"approvalbot/internal/inspect/tasks"
)

// pin ties the current run to the file at an absolute path.
func (t *trail) pin(name string) (project.Pin, error) {
	pin, err := t.pinOf(name)
	if err != nil || pin.Version == project.Special && pin.Real != "/dev/null" {
		t.run.Unpinned = true
	}
	t.consulted = append(t.consulted, pin)
	if slices.Contains(t.run.Pins, pin) {
		return pin, err
	}
	t.pins++
	if t.pins > maxPins {
		return pin, t.fail(project.TooMany)
	}
	t.run.Pins = append(t.run.Pins, pin)
	return pin, err
}

// pinProgram pins a file of code, and reports whether the request may change it before it runs.
func (t *trail) pinProgram(name string) (changeable bool) {
	pin, _ := t.pin(name)
	changeable = t.mayChange(pin)
	t.run.Unpinned = t.run.Unpinned || changeable
	return changeable
}

// A feeding says which text in a script may reach an interpreter or a database client.
type feeding struct {
	script   *shell.Script
	queries  bool         // it has a database client
	reaches  []bool       // by node
	preloads []shell.Word // files that a variable makes interpreters load
}

func feedingOf(script *shell.Script) feeding {
	var sinks []shell.Node
	for _, c := range script.Commands {
		if c.Call.Has(programs.Queries) {
			sinks = append(sinks, c.Input)
		}
		if c.Call.Program.Runs != programs.Nothing || c.Call.Wraps != nil {
			sinks = append(sinks, shell.Evaluated)
		}
	}
	queries := slices.ContainsFunc(script.Commands, func(c *shell.Command) bool { return c.Call.Has(programs.Queries) })
	fed := feeding{script: script, queries: queries, reaches: script.Reaching(sinks...)}
	for _, assign := range script.Assigns {
		if assign.Name == "NODE_OPTIONS" || assign.Name == "RUBYOPT" {
			fed.preloads = programsAmong(assign.Value, strings.FieldsFunc(assign.Value.S, separatesNames))
		}
	}
	return fed
}

// inputsOf returns the words that name files which a command reads, and whose text then runs.
func (f feeding) inputsOf(c *shell.Command) (words []shell.Word) {
	if c.Call.Program.Runs == programs.Interpreter {
		words = slices.Clone(f.preloads)
	}
	for _, file := range f.script.Files {
		if file.Written || file.Pipeline != c.Pipeline && c != f.script.Commands[0] {
			continue
		}
		if f.reaches[file.Path.Into] || filenames.IsProgram(file.Path.S) && file.Pipeline == c.Pipeline && !c.Call.OnlyReads() {
			words = append(words, file.Path)
		}
	}
	for _, part := range c.Call.Parts {
		word := c.Args[part.Arg]
		passesItOn := c.Call.Has(programs.Relays) || c.Call.OnlyReads() && filenames.IsProgram(word.S)
		if part.Role == programs.Operand && passesItOn && f.reaches[word.Into] {
			words = append(words, word)
		}
	}
	return words
}

// pinPrograms pins the files that a command takes as its program, in any language.
// In doubt it pins more, since a needless pin costs at most a second ask.
func (t *trail) pinPrograms(c *shell.Command, directory string, fed feeding) {
	for _, word := range slices.Concat(fed.inputsOf(c), programFiles(c)) {
		name, named := t.fileNamed(c, word, directory)
		switch {
		case word.S == "-", word.S == "/dev/stdin":
		case named && c.Name == "go" && t.isFolder(name):
			t.pinPackage(name)
		case named:
			t.pinProgram(name)
			if fed.queries && path.Ext(name) == ".sql" {
				t.noteStatements(c, name)
			}
		default:
			t.run.Unpinned = true
		}
	}
}

// pinPackage pins the source files of the Go package in a folder.
func (t *trail) pinPackage(folder string) {
	names, err := taskFiles{t}.List(folder)
	t.run.Unpinned = t.run.Unpinned || err != nil
	for _, name := range names {
		if path.Ext(name) == ".go" {
			t.pinProgram(folder + "/" + name)
		}
	}
}

// programFiles returns the files that a command's arguments may name as code.
func programFiles(c *shell.Command) (files []shell.Word) {
	if _, isShell := c.ShellScript(); isShell || programs.StartsTool(c.Call.Args) {
		return nil
	}
	if c.Script != nil {
		files = append(files, *c.Script)
		if path.Ext(c.Script.S) == "" {
			files = append(files, withEndings(*c.Script, ".js", ".ts", "/index.js", "/index.ts", "/__main__.py")...)
		}
	}
	if c.Name == "uv" && c.Call.Wrapped != "" { // it runs a file by its bare name
		files = append(files, literal(c.Call.Wrapped))
	}
	for _, code := range c.Foreign {
		for _, file := range programsAmong(literal(""), strings.FieldsFunc(code.S, separatesNames)) {
			if strings.HasPrefix(file.S, "./") { // as in require('./up.js')
				files = append(files, file)
			}
		}
	}
	task, asksForTask := tasks.Asks(c) // its arguments are judged where they end up
	asksForTask = asksForTask && programs.Lookup(task).Runs != programs.Interpreter
	handlesData := c.Name == "git" || c.Call.OnlyReads() || c.Call.Has(programs.TakesPaths|programs.TakesText|programs.PatternFirst)
	for _, part := range c.Call.Parts {
		word := c.Args[part.Arg]
		word.S = part.Text
		switch {
		case part.Role != programs.Operand && part.Role != programs.OptionValue, part.Kind.Is(programs.Secret):
		case part.Kind.Is(programs.ScriptFile), c.Name == "go" && c.Args[1].S == "run" && strings.HasPrefix(word.S, "."):
			files = append(files, word)
		case c.Call.Program.Runs == programs.Interpreter && part.Role == programs.OptionValue && strings.HasPrefix(word.S, "./") && path.Ext(word.S) == "":
			files = append(files, withEndings(word, ".js", ".ts", "/index.js", ".rb")...) // as after -r
		case part.Kind.Is(programs.Module):
			word.S = strings.ReplaceAll(word.S, ".", "/")
			files = append(files, withEndings(word, ".py", "/__main__.py")...)
		case c.Call.Has(programs.Queries): // a statement may name one, as in ".read up.sql"
			files = append(files, programsAmong(word, strings.FieldsFunc(word.S, separatesNames))...)
		case !handlesData && !asksForTask && !strings.ContainsAny(word.S, "\n:"):
			files = append(files, programsAmong(word, []string{word.S})...)
		}
	}
	return files
}

func separatesNames(r rune) bool { return strings.ContainsRune(" \t\n;'\"<@=", r) }

func programsAmong(word shell.Word, names []string) (files []shell.Word) {
	for _, name := range names {
		if filenames.IsProgram(name) {
			word.S = name
			files = append(files, word)
		}
	}
	return files
}

func withEndings(stem shell.Word, endings ...string) (words []shell.Word) {
	for _, ending := range endings {
		word := stem
		word.S += ending
		words = append(words, word)
	}
	return words
}

// taskFiles lets the readers of tasks see the project, and pins all that they touch.
type taskFiles struct{ trail *trail }

func (f taskFiles) Read(name string) ([]byte, error) {
	if _, err := f.trail.pin(name); err != nil {
		return nil, err
	}
	return f.trail.read(name)
}

func (f taskFiles) ReadSettings(name string) ([]byte, error) {
	if _, err := f.trail.pin(name); err != nil {
		return nil, err
	}
	return f.trail.readPrivate(name)
}

func (f taskFiles) Pin(name string) error {
	pin, err := f.trail.pin(name)
	if pin.Version == project.Missing {
		return fs.ErrNotExist
	}
	if err != nil || !f.trail.lookup(pin.Real).isFolder() {
		return err
	}
	names, err := f.List(name)
	for i := 0; err == nil && i < len(names); i++ {
		err = f.Pin(name + "/" + names[i])
	}
	return err
}

func (f taskFiles) Folder(name string) (string, error) { return f.trail.folder(name) }

func (f taskFiles) List(folder string) (names []string, err error) {
	real, err := f.trail.folder(folder)
	if err != nil {
		return nil, err
	}
	listing, err := f.trail.list(real)
	for _, item := range listing {
		names = append(names, item.Name())
	}
	slices.Sort(names)
	return names, err
}
