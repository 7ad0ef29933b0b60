package shell

import (
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
)

// shell reads the code that a shell is given: in an argument, a script or its input.
func (r *reader) shell(c *Command, at setting) {
	codeFollows := false
	codeOnInput := c.Call.Program.Runs == programs.UserShell
	for _, part := range c.Call.Parts {
		isOperand := part.Role == programs.Operand
		isValue := part.Role == programs.OptionValue
		switch {
		case part.Kind.Is(programs.CodeFollows):
			codeFollows = true
		case part.Kind.Is(programs.CodeOnInput):
			codeOnInput = true
		case !isOperand && (part.Text == "--version" || part.Text == "--help"):
			return
		case isValue && part.Kind.Is(programs.ScriptFile):
			r.feed(&c.Args[part.Arg], Evaluated)
			r.unread(project.Settings)
		case isValue && part.Kind.Is(programs.Code), isOperand && codeFollows:
			code := c.cut(part.Arg, part.Arg+1)[0]
			r.evaluate([]Word{code.from(part.At)}, at.streams)
			return
		case isOperand && !codeOnInput:
			r.runFile(c, part.Arg, at)
			return
		}
	}
	c.IsBareShell = at.isTerminal()
	r.runInput(at)
}

// isTerminal reports whether a command's input is the one that the whole script was given.
func (at setting) isTerminal() bool {
	return at.piped == nil && !at.isFed
}

func isInput(path string) bool { return path == "-" || path == "/dev/stdin" || path == "/dev/fd/0" }

func (r *reader) runFile(c *Command, i int, at setting) {
	switch {
	case i >= len(c.Args):
	case isInput(c.Args[i].S):
		r.runInput(at)
	default:
		c.Script = &c.Args[i]
		r.feed(c.Script, Evaluated)
		if c.Script.IsComputed() && !programs.StartsTool(c.Call.Args) {
			r.unread(project.Computed)
		}
		if c.Call.Program.Runs != programs.Interpreter {
			r.runSpool(r.spools[baseName(c.Script.S)], at)
		}
	}
}

func (r *reader) runInput(at setting) {
	r.link(at.in, Evaluated)
	documents := *at.documents
	*at.documents = nil
	if len(documents) == 0 {
		r.unread(project.Piped)
	}
	for _, document := range documents {
		r.evaluate([]Word{document}, streams{out: at.out})
	}
	r.runSpool(at.piped, at)
}

// shellTexts reads the arguments that a program hands to a shell of its own.
func (r *reader) shellTexts(c *Command, at setting) {
	operandsAreCode := c.Call.Innermost().Runs == programs.ShellOperands
	for _, part := range c.Call.Parts {
		isCodeValue := part.Role == programs.OptionValue && part.Kind.Is(programs.ShellText)
		if isCodeValue || operandsAreCode && part.Role == programs.Operand {
			r.feed(&c.Args[part.Arg], Evaluated)
			r.evaluateApart(c.Args[part.Arg].from(part.At), at.streams)
		}
	}
}

// gitSettings reads the code in what git is given with -c. An alias may stand for any verb.
func (r *reader) gitSettings(c *Command) {
	verb := slices.IndexFunc(c.Call.Parts, func(p programs.Part) bool { return p.Role == programs.VerbName })
	for i := 2; i < len(c.Args); i++ {
		key, value, _ := strings.Cut(c.Args[i].S, "=")
		isSetting := c.Args[i-1].S == "-c" && (verb < 0 || i < c.Call.Parts[verb].Arg)
		switch {
		case strings.HasPrefix(strings.ToLower(key), "alias."), isSetting && programs.HasHole(key):
			r.unread(project.Settings)
		case isSetting && value != "" && (holdsCode(strings.ToUpper(key)) || programs.AnyMatches([]string{key}, "*.fsmonitor", "*.external", "*.cmd")):
			r.evaluateApart(c.Args[i].from(len(key)+1), streams{})
		}
	}
}

// mayLaunch reports whether a program whose arguments we cannot tell apart may start a script among them.
func (c *Command) mayLaunch() bool {
	switch c.Name {
	case "run-parts":
		return true
	case "direnv":
		return programs.AnyMatches(c.Call.Args, "exec")
	case "shellcheck", "shfmt", "code", "vi", "vim", "nvim", "nano":
		return false
	}
	return (c.Call.Program.Names == nil || c.Call.Launched() != nil) && slices.ContainsFunc(c.Args[1:], func(w Word) bool { return strings.HasSuffix(w.S, ".sh") })
}

// bringsCode reports whether a variable makes shells start with other code, or find programs in the directory.
func bringsCode(name, value string) bool {
	switch name {
	case "ENV": // more often it holds a word such as production
		return strings.ContainsAny(value, "./")
	case "PATH":
		return slices.ContainsFunc(strings.Split(value, ":"), func(folder string) bool {
			return folder == "" || folder[0] != '/' && folder[0] != '~' && folder[0] != Hole
		})
	}
	return name == "BASH_ENV" || name == "ZDOTDIR"
}

// evaluateApart reads code that a program runs when and where it chooses.
func (r *reader) evaluateApart(code Word, io streams) {
	r.subshell(func() {
		r.dir = r.dir.lost()
		r.push(scope{event: startedWrapped})
		io.isFed = true // by that program
		r.evaluate([]Word{code}, io)
	})
}

// interpreter finds the code that is given in another language.
func (r *reader) interpreter(c *Command, at setting) {
	runs := c.Call.Innermost().Runs
	for _, part := range c.Call.Parts {
		isOperand := part.Role == programs.Operand
		isValue := part.Role == programs.OptionValue
		namesScript := isValue && part.At == 0 && part.Kind.Is(programs.ScriptFile)
		mayNameScript := part.Role == programs.VerbName && runs == programs.Nothing
		switch {
		case part.Kind.Is(programs.Inert | programs.Module):
			return
		case isValue && part.Kind.Is(programs.Code), isOperand && runs == programs.CodeOperand:
			r.foreign(c, part, at)
			return
		case isOperand && isInput(part.Text):
			r.foreignInput(c, at)
			return
		case isOperand, namesScript, mayNameScript:
			r.runFile(c, part.Arg, at)
			return
		}
	}
	r.foreignInput(c, at)
}

// foreignInput takes a here-document for code that can be seen, like an argument. A pipe is not.
func (r *reader) foreignInput(c *Command, at setting) {
	if len(*at.documents) == 0 {
		r.link(at.in, Evaluated)
		if code, ok := r.spooled(at.piped); ok {
			r.addForeign(c, code, at)
		}
	}
	for _, document := range *at.documents {
		r.feed(&document, c.Output)
		r.addForeign(c, document, at)
	}
	*at.documents = nil
}

func (r *reader) foreign(c *Command, part programs.Part, at setting) {
	arg := &c.Args[part.Arg]
	r.feed(arg, c.Output)
	r.addForeign(c, arg.from(part.At), at)
}

func (r *reader) addForeign(c *Command, code Word, at setting) {
	c.Foreign = append(c.Foreign, code)
	if c.Call.Program.Runs != programs.AnyArgument {
		for fill := range code.Fills() {
			r.link(fill.From, Evaluated)
		}
	}
	if Spawns(code.S) || c.Call.Has(programs.Spawns) {
		r.link(Anything, Evaluated)
	}
	if mayRunInput(c, code.S) || c.Call.Has(programs.Spawns) {
		r.link(at.in, Evaluated)
	}
}

// mayRunInput is Spawns, but for the everyday ways in which code that reads data holds those words.
func mayRunInput(c *Command, code string) bool {
	harmless := []string{"'system'", "", `"system"`, "", "/.exec(", "", "/g.exec(", "", "evaluat", "", "executed", "", "execution", "", "filesystem", "", "system_", ""}
	if slices.Contains([]string{"node", "bun", "deno", "python", "python3"}, c.Name) { // in which a backtick runs nothing
		harmless = append(harmless, "$`", "$`", "`", "")
	}
	return Spawns(strings.NewReplacer(harmless...).Replace(code))
}

// Spawns reports whether code in another language mentions a way to run text.
func Spawns(code string) bool {
	ways := []string{"eval", "exec", "system", "popen", "spawn", "subprocess", "child_process", "`", "shell script"}
	return slices.ContainsFunc(ways, func(way string) bool { return strings.Contains(code, way) })
}

// holdsCode is true of variables whose value is run as a command.
func holdsCode(name string) bool {
	suffixes := []string{"COMMAND", "_CMD", "PAGER", "EDITOR", "GIT_SSH", "EXTERNAL_DIFF", "ASKPASS"}
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}
