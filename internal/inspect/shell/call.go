package shell

import (
	"slices"
	"strings"
)

// A call is the setting in which a simple command runs.
type call struct {
	streams
	documents *[]Word // here-documents; a shell that reads them as code takes them out
}

// call records a command and whatever it runs in turn.
func (r *reader) call(args []Word, at call) {
	if len(args) == 0 {
		return
	}
	c := &Command{Name: baseName(args[0].S), Args: args, Input: at.in, Output: r.node()}
	r.Commands = append(r.Commands, c)
	r.link(at.in, c.Output)
	r.link(c.Output, at.out)

	r.follow(c, at)

	r.feed(&c.Args[0], Evaluated)
	for i := 1; i < len(c.Args); i++ {
		if w := &c.Args[i]; w.Into == nowhere && !Fetches(c.Name) {
			r.feed(w, r.argument(w.S, c.Output))
		}
	}
	r.outputs(c)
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

func (r *reader) follow(c *Command, at call) {
	if w, ok := wrapperOf(c.Name); ok {
		r.wrapped(c, w, at)
		return
	}
	if flags, ok := inlineFlags(c.Name); ok {
		r.interpreter(c, flags, at)
		return
	}
	if start := launched(c.Name, c.Args); start > 0 {
		r.inner(c.cut(start, len(c.Args)), at)
		return
	}
	switch name := c.Name; {
	case IsShell(name), name == "su", name == "runuser", name == "script", name == "sg":
		r.shell(c, at)
	case name == "source", name == ".":
		r.runFile(c, 1, at)
	case name == "find":
		r.find(c, at)
	case name == "trap" && len(c.Args) > 2:
		r.evaluate(c.cut(1, 2), at.streams)
	case name == "alias":
		for _, w := range c.cut(1, len(c.Args)) {
			r.evaluate([]Word{{Text: w.slice(strings.IndexByte(w.S, '=')+1, len(w.S))}}, streams{})
		}
	case takesCode(name):
		for i := 1; i < len(c.Args); i++ {
			r.foreign(c, i, at)
		}
	case name == "at", name == "batch", name == "crontab", strings.IndexByte(name, Hole) >= 0:
		r.link(at.in, Evaluated)
		for i := 1; i < len(c.Args); i++ {
			r.feed(&c.Args[i], Evaluated) // the program is unknown, and may be eval
		}
	}
}

// cut takes Args[start:end] out of c.
func (c *Command) cut(start, end int) []Word {
	taken := c.Args[start:end:end]
	c.Args = append(c.Args[:start:start], c.Args[end:]...)
	return taken
}

func (r *reader) inner(args []Word, at call) {
	r.nested(func() { r.call(args, at) })
}

// evaluate reads words as code. Its commands take the evaluator's place in the chain.
func (r *reader) evaluate(words []Word, io streams) {
	code := Word{Text: join(words)}
	r.feed(&code, Evaluated)
	before := r.Segments
	if r.code(code.Text, io); r.Segments > before {
		r.Segments--
	}
}

func (r *reader) wrapped(c *Command, w wrapper, at call) {
	start := w.command(c.Args)
	if c.Name == "command" && start > 1 && strings.ContainsAny(c.Args[1].S, "vV") {
		return // only looks the name up
	}
	if c.Name == "env" {
		if i := slices.IndexFunc(c.Args[:start], func(w Word) bool { return w.S == "-S" || w.S == "--split-string" }); i > 0 {
			start, w.joins = i+1, true
		}
	}
	rest := c.cut(start, len(c.Args))
	if c.Name == "flock" && c.Args[len(c.Args)-1].S == "-c" {
		w.joins = true
	}
	for !w.joins && len(rest) > 0 && r.assignWord(rest[0]) {
		rest = rest[1:]
	}
	if c.Name == "xargs" && len(rest) > 0 {
		rest = r.xargs(c, rest, at.in)
	}
	switch {
	case len(rest) == 0 && w.shell:
		r.runInput(at)
	case len(rest) == 0:
		r.link(Anything, c.Output) // env prints every variable
	case !w.joins:
		r.inner(rest, at)
	case len(*at.documents) > 0 && readsInput(rest):
		r.evaluate(rest, at.streams)
		r.runInput(at)
	default:
		r.evaluate(rest, at.streams)
	}
}

// readsInput reports whether code such as "sudo bash -s" starts a shell on its input.
func readsInput(code []Word) bool {
	fields := strings.Fields(join(code).S)
	for len(fields) > 0 && (fields[len(fields)-1][0] == '-') {
		fields = fields[:len(fields)-1]
	}
	return len(fields) > 0 && IsShell(baseName(fields[len(fields)-1]))
}

// xargs adds the words that xargs takes from its input.
func (r *reader) xargs(c *Command, rest []Word, input Node) []Word {
	replaces := slices.ContainsFunc(c.Args[1:], func(w Word) bool {
		return strings.HasPrefix(w.S, "-I") || strings.HasPrefix(w.S, "-i") || strings.HasPrefix(w.S, "--replace")
	})
	if name := baseName(rest[0].S); replaces && (IsShell(name) || len(name) < 2 || strings.ContainsAny(name, "{%@")) {
		r.link(input, Evaluated)
	}
	var b builder
	b.put(Hole, origin{splitHole, int32(input)})
	return append(rest, Word{Text: b.text()})
}

func (r *reader) shell(c *Command, at call) {
	inline, fromInput := false, !IsShell(c.Name) // su and its kin take a user, not a script
	for i := 1; i < len(c.Args); i++ {
		switch arg := c.Args[i].S; {
		case strings.HasPrefix(arg, "--command="):
			w := c.cut(i, i+1)[0]
			r.evaluate([]Word{{Text: w.slice(len("--command="), len(w.S))}}, at.streams)
			return
		case arg == "--rcfile", arg == "--init-file":
			if i++; i < len(c.Args) {
				r.feed(&c.Args[i], Evaluated)
			}
		case strings.HasPrefix(arg, "--"):
			inline = inline || arg == "--command"
		case strings.HasPrefix(arg, "-"), strings.HasPrefix(arg, "+"):
			inline = inline || strings.Contains(arg, "c")
			fromInput = fromInput || strings.Contains(arg, "s")
			if strings.ContainsAny(arg, "oO") {
				i++
			}
		case inline:
			r.evaluate(c.cut(i, i+1), at.streams)
			return
		case !fromInput:
			r.runFile(c, i, at)
			return
		}
	}
	r.runInput(at)
}

func isInput(path string) bool { return path == "-" || path == "/dev/stdin" || path == "/dev/fd/0" }

func (r *reader) runFile(c *Command, i int, at call) {
	switch {
	case i >= len(c.Args):
	case isInput(c.Args[i].S):
		r.runInput(at)
	default:
		c.Script = &c.Args[i]
		r.feed(c.Script, Evaluated)
	}
}

func (r *reader) runInput(at call) {
	r.link(at.in, Evaluated)
	documents := *at.documents
	*at.documents = nil
	for _, document := range documents {
		r.evaluate([]Word{document}, streams{out: at.out})
	}
}

func (r *reader) interpreter(c *Command, inline string, at call) {
	for i := 1; i < len(c.Args); i++ {
		switch arg := c.Args[i].S; {
		case isInput(arg):
			i = len(c.Args)
		case arg == "-m", arg == "--version":
			return
		case arg == "-W", arg == "-X", arg == "-I" && inline != "c", arg == "-r" && inline != "r", arg == "--require", arg == "--import":
			i++
		case arg == "--eval", arg == "eval", len(arg) > 1 && arg[0] == '-' && arg[1] != '-' && strings.Contains(inline, arg[len(arg)-1:]):
			r.foreign(c, i+1, at)
			return
		case arg != "run" && !strings.HasPrefix(arg, "-"):
			r.runFile(c, i, at)
			return
		}
	}
	// A here-document is code that can be seen, like an argument. A pipe is not.
	if len(*at.documents) == 0 {
		r.link(at.in, Evaluated)
	}
	for _, document := range *at.documents {
		r.feed(&document, c.Output)
		r.addForeign(c, document, at)
	}
	*at.documents = nil
}

func (r *reader) foreign(c *Command, i int, at call) {
	if i < len(c.Args) {
		r.feed(&c.Args[i], c.Output)
		r.addForeign(c, c.Args[i], at)
	}
}

func (r *reader) addForeign(c *Command, code Word, at call) {
	c.Foreign = append(c.Foreign, code)
	if !takesCode(c.Name) {
		for fill := range code.Fills() {
			r.link(fill.From, Evaluated)
		}
	}
	if Spawns(code.S) || c.Name == "tmux" || c.Name == "screen" {
		r.link(Anything, Evaluated)
		r.link(at.in, Evaluated)
	}
}

func (r *reader) find(c *Command, at call) {
	var own []Word
	for args := c.Args; len(args) > 0; {
		own = append(own, args[0])
		action := args[0].S
		if args = args[1:]; action != "-exec" && action != "-execdir" && action != "-ok" && action != "-okdir" {
			continue
		}
		end := slices.IndexFunc(args, func(w Word) bool { return w.S == ";" || w.S == "+" })
		if end < 0 {
			end = len(args)
		}
		r.inner(args[:end:end], at)
		args = args[end:]
	}
	c.Args = own
}

// outputs links a command to the variables and files that it fills.
func (r *reader) outputs(c *Command) {
	switch c.Name {
	case "printenv", "set":
		r.link(Anything, c.Output)
	case "read", "mapfile", "readarray", "printf":
		for _, w := range c.Args[1:] {
			if isName(w.S) {
				r.link(c.Output, r.variable(w.S))
			}
		}
	case "tee", "cp", "mv", "install", "dd", "curl", "wget":
		for _, w := range c.Args[1:] {
			r.link(c.Output, r.file(w.S[strings.LastIndexByte(w.S, '=')+1:]))
		}
	}
}
