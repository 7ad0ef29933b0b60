package shell

import (
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
)

func (r *reader) inner(args []Word, at setting) {
	r.nested(func() { r.call(args, at) })
}

// wrapped takes the command that a wrapper runs out of its arguments, and reads it.
func (r *reader) wrapped(c *Command, at setting) {
	wrapper := c.Call.Wraps
	joined := c.Call.Joined()
	rest := c.cut(c.Call.End, len(c.Args))
	if len(rest) == 0 && c.mayLaunch() {
		r.unread(project.Undetermined)
	}
	if wrapper.Launches {
		r.inner(rest, at)
		return
	}
	if wrapper.Types {
		r.evaluate([]Word{typed(rest)}, streams{})
		return
	}
	for !joined && len(rest) > 0 && r.assignWord(rest[0]) {
		rest = rest[1:]
	}
	takesInput := c.Name == "parallel" && !slices.ContainsFunc(rest, func(w Word) bool { return w.S == ":::" })
	if (wrapper.AddsInput || takesInput) && len(rest) > 0 {
		rest = r.addInput(c, rest, at.in)
	}
	switch {
	case len(rest) == 0 && wrapper.StartsShell:
		c.IsBareShell = at.isTerminal() && !programs.AnyMatches(c.Call.Args[1:], "-N", "-fN", "-Nf", "-V", "-G", "-O", "-T", "-v", "-l", "-k", "--version", "--help")
		r.runInput(at)
	case len(rest) == 0:
		r.link(Anything, c.Output) // env prints every variable
	case joined && rest[0].S == ":::": // given no command, parallel runs each argument
		for _, code := range rest[1:] {
			r.evaluateApart(code, at.streams)
		}
	case !joined:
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
	for _, field := range slices.Backward(strings.Fields(join(code).S)) {
		if !strings.HasPrefix(field, "-") {
			return programs.IsShell(field)
		}
	}
	return false
}

// addInput adds the words that a wrapper such as xargs takes from its input.
func (r *reader) addInput(c *Command, rest []Word, input Node) []Word {
	name := baseName(rest[0].S)
	mayBePlaceholder := len(name) < 2 || strings.ContainsAny(name, "{%@")
	if c.Call.HasOption(programs.Replaces) && (mayBePlaceholder || programs.IsShell(name)) {
		r.link(input, Evaluated)
		r.unread(project.Computed)
	}
	var b builder
	b.put(Hole, origin{start: splitHole, end: int32(input)})
	return append(rest, Word{Text: b.text()})
}

// actions takes out and reads the commands of find -exec and its kin.
func (r *reader) actions(c *Command, at setting) {
	if !c.Call.HasOption(programs.Action) {
		return
	}
	own := make([]Word, 0, len(c.Args))
	for args := c.Args; len(args) > 0; {
		word := args[0]
		own = append(own, word)
		args = args[1:]
		if !startsAction(c.Call.Program, word.S) {
			continue
		}
		end := slices.IndexFunc(args, func(w Word) bool { return w.S == ";" || w.S == "+" })
		if end < 0 {
			end = len(args)
		}
		if end > 1 && args[1].S == "{}" && programs.Lookup(args[0].S).Verbs != nil {
			r.unread(project.Computed)
		}
		r.subshell(func() {
			if strings.HasSuffix(word.S, "dir") {
				r.loseDir() // -execdir runs beside each file
				leaveBehind(args[:end])
			}
			r.inner(args[:end:end], at)
		})
		args = args[end:]
	}
	c.Args = own
	c.match() // one pass, where a cut for each action would be quadratic
}

// startsAction is true of an Action option, also at the end of a group such as fd's -Hx.
func startsAction(program *programs.Program, arg string) bool {
	if program.Options[arg].Is(programs.Action) {
		return true
	}
	if program.Has(programs.WordOptions) || len(arg) < len("-Hx") || arg[0] != '-' {
		return false
	}
	parts := programs.Match([]string{program.Names[0], arg}).Parts
	return parts[len(parts)-1].Role == programs.Option && parts[len(parts)-1].Kind.Is(programs.Action)
}
