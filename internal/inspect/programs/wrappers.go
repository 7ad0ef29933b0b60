package programs

// wrappers are the programs whose main job is to run another.
func wrappers() []Program {
	return []Program{
		{
			Names: []string{"sudo", "doas", "pkexec", "run0"},
			Options: valued("-u", "-g", "-h", "-p", "-C", "-D", "-R", "-T", "-U", "-r", "-t", "--user", "--group", "--host", "--prompt", "--chdir", "--role", "--type").
				and(Options{"-S": SecretOnInput, "--stdin": SecretOnInput}),
			Wraps: &Wrapper{StartsShell: true},
			Earns: Privileged,
		},
		{
			Names:   []string{"env"},
			Options: valued("-u", "-C", "-P", "--unset", "--chdir").and(Options{"-S": Value | Joins, "--split-string": Value | Joins}),
			Wraps:   &Wrapper{},
		},
		{Names: []string{"nohup", "setsid", "busybox", "unbuffer", "fakeroot", "torsocks", "proxychains"}, Wraps: &Wrapper{}},
		{Names: []string{"nice", "ionice", "caffeinate"}, Options: valued("-n", "-c", "-w", "--adjustment", "--class", "--classdata"), Wraps: &Wrapper{}},
		{Names: []string{"time"}, Options: valued("-f", "-o", "--format", "--output"), Wraps: &Wrapper{}},
		{Names: []string{"stdbuf", "strace", "ltrace"}, Options: valued("-i", "-o", "-e", "-p", "-s"), Wraps: &Wrapper{}},
		{Names: []string{"timeout"}, Options: valued("-s", "-k", "--signal", "--kill-after"), Wraps: &Wrapper{Operands: 1}},
		{Names: []string{"flock"}, Options: valued("-w", "-E", "--timeout").and(Options{"-c": Joins, "--command": Joins}), Wraps: &Wrapper{Operands: 1}},
		{Names: []string{"taskset", "chrt"}, Wraps: &Wrapper{Operands: 1}},
		{Names: []string{"chroot"}, Options: valued("--userspec", "--groups"), Wraps: &Wrapper{Operands: 1, StartsShell: true}, Earns: Privileged},
		{Names: []string{"nsenter"}, Options: valued("-t", "-S", "-G", "--target"), Wraps: &Wrapper{StartsShell: true}, Earns: Privileged},
		{Names: []string{"unshare"}, Options: valued("-S", "-G"), Wraps: &Wrapper{StartsShell: true}},
		{Names: []string{"sshpass"}, Options: valued("-f", "-d", "-P").and(Options{"-p": Password}), Wraps: &Wrapper{}},
		{
			Names: []string{"xargs"},
			Options: valued("-a", "-d", "-E", "-J", "-L", "-n", "-P", "-s", "--arg-file", "--delimiter", "--max-args", "--max-procs", "--max-chars").
				and(Options{"-I": Value | Replaces, "-i": Value | Glued | Replaces, "--replace": Value | Glued | Replaces}),
			Wraps: &Wrapper{AddsInput: true},
		},
		{Names: []string{"watch"}, Options: valued("-n", "--interval"), Wraps: &Wrapper{Joins: true}},
		{Names: []string{"parallel"}, Options: valued("-j", "-n", "-N", "-S", "-I", "-P", "-a", "--jobs"), Wraps: &Wrapper{Joins: true, StartsShell: true}},
		{Names: []string{"mise", "direnv", "nix", "doppler", "aws-vault", "dotenv"}, Traits: VerbAnywhere, Verbs: Verbs{launchMarked()}},
		{Names: []string{"pdm", "adb"}, Traits: VerbAnywhere, Verbs: Verbs{launchInEnvironment()}},
	}
}

// launchMarked is the verb of a program whose command is known only by "--" or a shell's name.
func launchMarked() Verb {
	return Verb{Names: []string{"exec", "run", "shell"}, Wraps: &Wrapper{Launches: true, OnlyMarked: true}}
}

// launchInEnvironment is the verb of a program whose first operand starts the command.
func launchInEnvironment() Verb {
	return Verb{Names: []string{"exec", "run", "shell"}, Options: valued("-n", "-p", "--with", "--python", "--name"), Wraps: &Wrapper{Launches: true}}
}
