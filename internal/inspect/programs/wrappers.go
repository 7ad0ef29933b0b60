package programs

import "path"

// wrappers are the programs whose main job is to run another.
func wrappers() []Program {
	return []Program{
		{
			Names: []string{"sudo", "doas"},
			Options: valued("-u", "-g", "-h", "-p", "-C", "-T", "-U", "-r", "-t", "--user", "--group", "--host", "--prompt", "--role", "--type").
				and(Options{"-S": SecretOnInput, "--stdin": SecretOnInput}).
				and(Options{"-D": Directory, "--chdir": Directory, "-i": Moves, "--login": Moves, "-R": Value | Leaves, "--chroot": Value | Leaves}),
			Wraps: &Wrapper{StartsShell: true},
			Earns: Privileged,
		},
		{Names: []string{"pkexec", "run0"}, Options: valued("-u", "-g", "-D", "--user", "--group", "--chdir"), Wraps: &Wrapper{StartsShell: true, Moves: true}, Earns: Privileged},
		{
			Names:   []string{"env"},
			Options: valued("-u", "-P", "--unset").and(Options{"-C": Directory, "--chdir": Directory, "-S": Value | Joins, "--split-string": Value | Joins}),
			Wraps:   &Wrapper{},
		},
		{Names: []string{"nohup", "setsid", "busybox", "unbuffer", "fakeroot", "torsocks", "proxychains"}, Wraps: &Wrapper{}},
		{Names: []string{"nice", "ionice", "caffeinate"}, Options: valued("-n", "-c", "-w", "--adjustment", "--class", "--classdata"), Wraps: &Wrapper{}},
		{Names: []string{"time"}, Options: valued("-f", "-o", "--format", "--output"), Wraps: &Wrapper{}},
		{Names: []string{"stdbuf", "strace", "ltrace"}, Options: valued("-i", "-o", "-e", "-p", "-s"), Wraps: &Wrapper{}},
		{Names: []string{"timeout", "gtimeout"}, Options: valued("-s", "-k", "--signal", "--kill-after"), Wraps: &Wrapper{Operands: 1}},
		{Names: []string{"flock"}, Options: valued("-w", "-E", "--timeout").and(Options{"-c": Joins, "--command": Joins}), Wraps: &Wrapper{Operands: 1}},
		{Names: []string{"taskset", "chrt"}, Wraps: &Wrapper{Operands: 1}},
		{Names: []string{"chroot"}, Options: valued("--userspec", "--groups"), Wraps: &Wrapper{Operands: 1, StartsShell: true, Elsewhere: true}, Earns: Privileged},
		{Names: []string{"nsenter"}, Options: valued("-t", "-S", "-G", "--target"), Wraps: &Wrapper{StartsShell: true, Elsewhere: true}, Earns: Privileged},
		{Names: []string{"unshare"}, Options: valued("-S", "-G").and(Options{"-w": Directory, "--wd": Directory, "-R": Value | Leaves, "--root": Value | Leaves}), Wraps: &Wrapper{StartsShell: true}},
		{Names: []string{"sshpass"}, Options: valued("-f", "-d", "-P").and(Options{"-p": Password}), Wraps: &Wrapper{}},
		{
			Names: []string{"xargs"},
			Options: valued("-a", "-d", "-E", "-J", "-L", "-n", "-P", "-s", "--arg-file", "--delimiter", "--max-args", "--max-procs", "--max-chars").
				and(Options{"-I": Value | Replaces, "-i": Value | Glued | Replaces, "--replace": Value | Glued | Replaces}),
			Wraps: &Wrapper{AddsInput: true},
		},
		{Names: []string{"watch"}, Options: valued("-n", "-q", "--interval").and(Options{"-x": Direct, "--exec": Direct}), Wraps: &Wrapper{Joins: true}},
		{Names: []string{"parallel"}, Options: valued("-j", "-n", "-N", "-I", "-P", "-a", "--jobs").and(Options{"-S": Value | Leaves, "-q": Direct, "--quote": Direct}), Wraps: &Wrapper{Joins: true, StartsShell: true}},
		{Names: []string{"direnv"}, Verbs: Verbs{{Names: []string{"exec"}, Wraps: &Wrapper{Operands: 1}}}},
		{Names: []string{"mise", "doppler", "aws-vault", "dotenvx"}, Traits: VerbAnywhere, Options: Options{"--command": ShellText}, Verbs: Verbs{launchMarkedLocally()}, Rules: []Rule{erasingTask(), disruptsOn("uninstall|prune")}},
		{Names: []string{"nix"}, Traits: VerbAnywhere, Verbs: Verbs{{
			Names: []string{"develop", "shell", "run"},
			Wraps: &Wrapper{Launches: true, OnlyMarked: true, Marks: []string{"-c", "--command"}, Local: true, Stays: true},
		}}},
		{Names: []string{"pdm", "asdf", "rbenv", "pyenv", "nodenv"}, Traits: VerbAnywhere, Verbs: environmentVerbs()},
		{Names: []string{"adb"}, Traits: VerbAnywhere, Verbs: Verbs{{Names: []string{"shell", "exec-out"}, Wraps: &Wrapper{Joins: true, StartsShell: true, Elsewhere: true}}}},
		{Names: []string{"pm"}, Rules: []Rule{destroysOn("uninstall|clear|remove-user")}}, // on Android
	}
}

// launchMarked is the verb of a program whose command is known only by "--" or a shell's name.
func launchMarked() Verb {
	return Verb{Names: []string{"exec", "run", "shell"}, Wraps: &Wrapper{Launches: true, OnlyMarked: true}}
}

// launchMarkedLocally is launchMarked for a command that stays on this machine.
func launchMarkedLocally() Verb {
	return Verb{Names: []string{"exec", "x", "run", "shell"}, Wraps: &Wrapper{Launches: true, OnlyMarked: true, Local: true}}
}

// launchInEnvironment is the verb of a program whose first operand starts the command.
func launchInEnvironment() Verb {
	options := valued("-n", "-p", "--with", "--with-requirements", "--python", "--name", "--env-file", "--extra", "--group", "--package", "--environment")
	return Verb{Names: []string{"exec", "run", "shell"}, Options: options, Wraps: &Wrapper{Launches: true, Local: true}}
}

// Launched returns the arguments in which a program that the table does not describe as a wrapper
// may have been given a command, as by "railway run" or "fly ssh console -C".
func (c *Call) Launched() []string {
	const takesNoCommand = Develops | Agent | TakesPaths | TakesText | PatternFirst | Dials | Queries | NeverStores
	if c.Wraps != nil || c.Program.Forms != nil || c.Program.Runs != Nothing || c.Has(takesNoCommand) {
		return nil
	}
	if isChoice(path.Base(c.Args[0]), "uvx|sail|ddev|lando|minikube") {
		return c.Args[1:]
	}
	for i, arg := range c.Args {
		if isChoice(arg, "run|exec|exec-env|ssh|--") {
			return c.Args[i+1:]
		}
	}
	return nil
}
