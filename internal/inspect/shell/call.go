package shell

import (
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
)

// A setting is what surrounds a simple command.
type setting struct {
	streams
	documents *[]Word // here-documents; a shell that reads them as code takes them out
}

// call records a command and whatever it runs in turn.
func (r *reader) call(args []Word, at setting) {
	if len(args) == 0 {
		return
	}
	if programs.Lookup(args[0].S).Has(programs.Sequences) {
		r.sequence(args, at)
		return
	}
	r.command(args, at)
}

// sequence records each subcommand between ";" arguments as a command of its own.
func (r *reader) sequence(args []Word, at setting) {
	own := []Word{args[0]}
	for _, w := range args[1:] {
		if w.S != ";" {
			own = append(own, w)
			continue
		}
		r.command(own, at)
		own = []Word{args[0]}
	}
	r.command(own, at)
}

func (r *reader) command(args []Word, at setting) {
	c := &Command{Name: baseName(args[0].S), Args: args, Dir: r.dir, Input: at.in, Output: r.node(), IsPiped: at.piped != nil}
	c.Pipeline = r.pipeline
	c.match()
	if c.isComputed() {
		r.unread(project.Computed)
	}
	r.Commands = append(r.Commands, c)
	r.link(at.in, c.Output)
	if slices.Contains([]string{"rm", "unlink", "shred", "truncate"}, c.Name) {
		for i := range args {
			args[i].oneOfMany = true
		}
	}
	r.link(c.Output, at.out)

	if c.Call.StaysInShell() {
		r.follow(c, at)
	} else {
		r.subshell(func() {
			r.startChild(c)
			r.follow(c, at)
		})
	}
	r.move(c)
	r.noteCommand(c)
	r.print(c, at)

	r.feed(&c.Args[0], Evaluated)
	if !c.Call.Has(programs.Fetches) {
		for i := 1; i < len(c.Args); i++ {
			if w := &c.Args[i]; w.Into == nowhere {
				r.feed(w, r.argument(w.S, c.Output))
			}
		}
	}
	r.outputs(c)
}

func (c *Command) match() {
	texts := make([]string, len(c.Args))
	for i, w := range c.Args {
		texts[i] = w.S
	}
	c.Call.Match(texts)
}

// isComputed reports whether an expansion, a glob or a brace decides c's program or its verb.
func (c *Command) isComputed() bool {
	if !slices.ContainsFunc(c.Args, func(w Word) bool { return w.Expands }) {
		return c.Call.Computed()
	}
	texts := slices.Clone(c.Call.Args)
	for i, w := range c.Args {
		at := strings.IndexAny(w.S, "*?{")
		if w.Expands && at >= 0 && (i == 0 || strings.ContainsAny(w.S, "*?,")) {
			texts[i] = w.S[:at] + string([]byte{Hole}) + path.Ext(w.S)
		}
	}
	asExpansions := programs.Match(texts)
	return asExpansions.Computed()
}

// cut takes Args[start:end] out of c.
func (c *Command) cut(start, end int) []Word {
	taken := c.Args[start:end:end]
	c.Args = append(c.Args[:start:start], c.Args[end:]...)
	c.Call.Remove(start, end)
	return taken
}

// argument returns what receives an argument. NAME=value may also set a
// variable, as it does for make and docker.
func (r *reader) argument(arg string, output Node) Node {
	name, _, assigns := strings.Cut(strings.TrimPrefix(arg, "--env="), "=")
	if !assigns || !isName(name) {
		return output
	}
	both := r.node()
	r.link(both, output)
	r.link(both, r.variable(name))
	return both
}

// follow reads the code that c is given.
func (r *reader) follow(c *Command, at setting) {
	r.shellTexts(c, at)
	if c.Call.Wraps != nil {
		r.wrapped(c, at)
		return
	}
	switch c.Call.Program.Runs {
	case programs.Shell, programs.UserShell:
		r.shell(c, at)
	case programs.Source:
		r.runFile(c, 1, at)
	case programs.Interpreter, programs.CodeOperand:
		r.interpreter(c, at)
	case programs.AnyArgument:
		for i := 1; i < len(c.Args); i++ {
			r.foreign(c, programs.Part{Arg: i}, at)
		}
	case programs.Actions:
		r.actions(c, at)
	case programs.Later:
		r.runEverything(c, at)
		if c.Name != "crontab" { // its input is a table
			r.runInput(at)
		}
	case programs.ShellOperands: // read by shellTexts
	case programs.Nothing:
		r.builtin(c, at)
	}
}

// builtin follows the code that the shell itself keeps for later, or picks by an expansion.
func (r *reader) builtin(c *Command, at setting) {
	switch {
	case c.Name == "trap" && len(c.Args) > 2:
		if c.Args[1].S == "--" {
			c.cut(1, 2)
		}
		r.postponed(func() { r.evaluate(c.cut(1, 2), at.streams) })
	case c.Name == "git":
		r.gitSettings(c)
	case c.Name == "alias":
		for _, w := range c.cut(1, len(c.Args)) {
			start := strings.IndexByte(w.S, '=') + 1
			r.postponed(func() { r.evaluate([]Word{w.from(start)}, streams{}) })
			r.redefine(strings.TrimSuffix(w.S[:start], "="))
		}
	case programs.HasHole(c.Name):
		r.runEverything(c, at) // the program is unknown, and may be eval
		if len(c.Args) > 1 && len(c.Name) == 1 && programs.Lookup(c.Args[1].S).Names != nil {
			r.inner(c.cut(1, len(c.Args)), at) // as in $SUDO rm, it may be nothing or a wrapper
		}
	case strings.Contains(c.Args[0].S, "/") && r.spools[c.Name].mayBeShellScript():
		r.runSpool(r.spools[c.Name], at)
	case c.mayLaunch():
		r.unread(project.Undetermined)
	}
}

func (r *reader) runEverything(c *Command, at setting) {
	r.link(at.in, Evaluated)
	for i := 1; i < len(c.Args); i++ {
		r.feed(&c.Args[i], Evaluated)
	}
}

// evaluate reads words as code. Its commands take the evaluator's place in the chain.
func (r *reader) evaluate(words []Word, io streams) {
	code := Word{Text: join(words)}
	r.feed(&code, Evaluated)
	if slices.ContainsFunc(words, Word.IsComputed) {
		r.unread(project.Computed)
		r.loseTrack() // what fills it may be a cd
	}
	before := r.Segments
	r.code(code.Text, io)
	if r.Segments > before {
		r.Segments--
	}
}

// outputs links a command to the variables and files that it fills.
func (r *reader) outputs(c *Command) {
	if c.Call.Has(programs.PrintsVariables) {
		r.link(Anything, c.Output)
	}
	if c.Call.Has(programs.SetsVariables) {
		for _, w := range c.Args[1:] {
			if isName(w.S) {
				r.link(c.Output, r.variable(w.S))
			}
		}
	}
	if c.Call.Has(programs.WritesOperands) {
		for _, w := range c.Args[1:] {
			path := w.S[strings.LastIndexByte(w.S, '=')+1:]
			r.link(c.Output, r.file(path))
		}
	}
}
