package programs

import "strings"

// interpreters are the shells, and the programs that run code in another language.
func interpreters() []Program {
	shell := Options{
		"-c": CodeFollows, "-s": CodeOnInput, "-o": Value | Detached, "-O": Value | Detached,
		"--command": Code, "--rcfile": ScriptFile, "--init-file": ScriptFile,
	}
	javaScript := Options{
		"-e": Code | Detached, "-p": Code | Detached, "--eval": Code, "--print": Code,
		"-r": Value, "--require": Value, "--import": Value, "--version": Inert,
	}
	return []Program{
		{Names: []string{"sh", "bash", "zsh", "dash", "ksh", "mksh", "ash", "fish", "csh", "tcsh", "rbash", "yash", "posh"}, Options: shell, Runs: Shell},
		{Names: []string{"su", "runuser"}, Options: Options{"-": Moves, "-l": Moves, "--login": Moves}.and(shell), Runs: UserShell, Earns: Privileged},
		{Names: []string{"script", "sg"}, Options: shell, Runs: UserShell},
		{
			Names:   []string{"python", "pypy"},
			Forms:   pythonForms,
			Traits:  Versioned,
			Options: Options{"-c": Code, "-m": Module, "-W": Value, "-X": Value, "--version": Inert},
			Runs:    Interpreter,
			Rules:   append(managementScripts(), erasingTask()),
		},
		{Names: []string{"node", "nodejs", "tsx", "ts-node"}, Forms: nodeRunnerForms, Traits: Versioned, Options: Options{"--run": Module}.and(javaScript), Runs: Interpreter, Rules: []Rule{erasingTask()}},
		{
			Names:   []string{"bun"},
			Forms:   nodeRunnerForms,
			Traits:  Versioned,
			Options: managerOptions("--cwd").and(selectors("--filter", "-F")).and(javaScript),
			Runs:    Interpreter,
			Rules:   []Rule{erasingTask()},
			Verbs:   append(bunVerbs(), Verb{Names: []string{"run"}, Runs: Interpreter}),
		},
		{
			Names:   []string{"deno"},
			Traits:  Versioned,
			Options: javaScript,
			Runs:    Interpreter,
			Rules:   []Rule{erasingTask()},
			Verbs: Verbs{
				{Names: []string{"run"}, Runs: Interpreter, Rules: []Rule{runsRemoteModule()}},
				{Names: []string{"eval"}, Runs: CodeOperand},
				{Names: []string{"install"}, Earns: downloadsPackages},
			},
		},
		{
			Names:   []string{"perl"},
			Traits:  Versioned,
			Options: Options{"-e": Code, "-E": Code, "-I": Value, "-M": Value | Glued, "-m": Value | Glued, "--version": Inert},
			Runs:    Interpreter,
		},
		{
			Names:   []string{"ruby", "lua", "osascript", "Rscript", "julia"},
			Traits:  Versioned,
			Options: Options{"-e": Code, "-E": Code, "--eval": Code, "-I": Value, "-r": Value, "--version": Inert},
			Runs:    Interpreter,
		},
		{Names: []string{"php"}, Traits: Versioned, Options: Options{"-r": Code, "-m": Inert, "--version": Inert}, Runs: Interpreter, Rules: managementScripts()},
		{
			Names:   []string{"pwsh", "powershell"},
			Traits:  Versioned | WordOptions,
			Options: Options{"-c": Code, "-Command": Code, "-command": Code, "-File": ScriptFile, "-ExecutionPolicy": Value, "--version": Inert},
			Runs:    Interpreter,
		},
		{Names: []string{"expect"}, Traits: Versioned, Options: Options{"-c": Code, "-f": ScriptFile, "--version": Inert}, Runs: Interpreter},
		{
			Names:   []string{"awk", "gawk", "mawk"},
			Traits:  PatternFirst,
			Options: valued("-F", "-v").and(Options{"-f": ScriptFile, "--file": ScriptFile}),
			Runs:    AnyArgument,
		},
		{Names: []string{"java"}, Traits: WordOptions, Options: Options{"-jar": ScriptFile}},
		{Names: []string{"make", "gmake"}, Forms: makeForms, Options: makeOptions()},
	}
}

// module returns the call of the tool that an interpreter starts, as in python -m alembic or node node_modules/.bin/prisma.
func (c *Call) module() (Call, bool) {
	if c.Program.Runs != Interpreter {
		return Call{}, false
	}
	for _, part := range c.Parts {
		name := part.Text
		switch {
		case part.Role == OptionValue && part.Kind.Is(Module):
			name, _, _ = strings.Cut(name, ".")
		case part.Role != Operand:
			continue
		case !strings.Contains(name, "bin/"):
			return Call{}, false
		}
		tool := Match(append([]string{name}, c.Args[part.Arg+1:]...))
		return tool, tool.Program.Runs != Interpreter
	}
	return Call{}, false
}

func (c *Call) effectsOfModule() Effects {
	tool, ok := c.module()
	if !ok {
		return 0
	}
	return tool.allEffects()
}
