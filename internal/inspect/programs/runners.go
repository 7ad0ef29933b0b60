package programs

// commandRunners run a command as another user, under limits, side by side or on every change.
func commandRunners() []Program {
	return []Program{
		{Names: []string{"gosu", "su-exec"}, Wraps: &Wrapper{Operands: 1}, Earns: Privileged},
		{Names: []string{"setpriv"}, Options: valued("--reuid", "--regid", "--groups", "--inh-caps", "--bounding-set"), Wraps: &Wrapper{}, Earns: Privileged},
		{
			Names: []string{"systemd-run"},
			Options: valued("-u", "-p", "-E", "--unit", "--property", "--setenv", "--uid", "--gid", "--on-calendar", "--on-active", "--working-directory").
				and(Options{"-H": Value | Leaves, "--host": Value | Leaves, "-M": Value | Leaves, "--machine": Value | Leaves}),
			Wraps: &Wrapper{Moves: true},
		},
		{Names: []string{"chronic", "eatmydata", "valgrind", "dbus-run-session", "cross-env", "nocorrect"}, Wraps: &Wrapper{}},
		{Names: []string{"firejail"}, Wraps: &Wrapper{StartsShell: true, Moves: true}},
		{Names: []string{"faketime"}, Wraps: &Wrapper{Operands: 1}},
		{Names: []string{"numactl"}, Options: valued("-C", "-N", "-i", "-m", "-p"), Wraps: &Wrapper{}},
		{Names: []string{"prlimit"}, Options: valued("-p", "-o", "--pid", "--output"), Wraps: &Wrapper{}},
		{Names: []string{"xvfb-run"}, Options: valued("-e", "-f", "-n", "-p", "-s", "-w", "--server-args", "--server-num"), Wraps: &Wrapper{}},
		{Names: []string{"entr"}, Wraps: &Wrapper{JoinsAlone: true}},
		{
			Names:   []string{"watchexec"},
			Options: valued("-d", "-e", "-f", "-i", "-s", "-w", "--exts", "--filter", "--ignore", "--watch", "--workdir"),
			Wraps:   &Wrapper{Joins: true, Moves: true},
		},
		{Names: []string{"turbo", "nx"}, Verbs: Verbs{{Names: []string{"prune", "reset"}}}}, // these only touch their own output
		{Names: []string{"nodemon"}, Options: Options{"-x": ShellText, "--exec": ShellText}},
		{Names: []string{"nix-shell"}, Options: Options{"--run": ShellText, "--command": ShellText}},
		{
			Names:   []string{"concurrently"},
			Options: valued("-c", "-m", "-n", "-p", "-s", "--names", "--prefix", "--prefix-colors", "--max-processes", "--success", "--restart-tries"),
			Runs:    ShellOperands,
		},
		{
			Names: []string{"hyperfine"},
			Options: valued("-m", "-M", "-n", "-r", "-S", "-u", "-w", "--runs", "--warmup", "--min-runs", "--max-runs", "--command-name", "--shell").
				and(valued("--export-json", "--export-csv", "--export-markdown")).
				and(Options{"-p": ShellText, "--prepare": ShellText, "-s": ShellText, "--setup": ShellText, "-c": ShellText, "--cleanup": ShellText}),
			Runs: ShellOperands,
		},
		{
			Names: []string{"fd", "fdfind"},
			Options: valued("-d", "-e", "-E", "-t", "--max-depth", "--extension", "--exclude", "--type").
				and(Options{"-x": Action, "--exec": Action, "-X": Action, "--exec-batch": Action}),
			Traits: PatternFirst,
			Runs:   Actions,
		},
	}
}

// startsUsualTool reports whether a runner such as npx starts, by its bare name, a tool that projects install for themselves.
func (c *Call) startsUsualTool() bool {
	name, ok := c.ProjectTool()
	if !ok {
		return false
	}
	entry, known := entryNamed(name)
	return known && entry.Has(Develops) || isChoice(name, "turbo|nx|tsx|ts-node|prisma|drizzle-kit|tsup|knip")
}
