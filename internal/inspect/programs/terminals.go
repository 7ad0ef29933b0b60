package programs

// terminals are the multiplexers, which start commands in a terminal or type into one.
func terminals() []Program {
	starts := &Wrapper{JoinsAlone: true, Moves: true}
	types := &Wrapper{Types: true, Moves: true}
	return []Program{
		{
			Names:   []string{"tmux", "byobu", "tmate"},
			Traits:  Spawns | OptionsBeforeVerb | Sequences,
			Options: valued("-f", "-L", "-S", "-T").and(Options{"-c": ShellText}),
			Runs:    AnyArgument,
			Verbs: Verbs{
				{Names: []string{"new-session", "new"}, Options: valued("-c", "-e", "-f", "-F", "-n", "-s", "-t", "-x", "-y"), Wraps: starts},
				{
					Names:   []string{"new-window", "neww", "split-window", "splitw", "respawn-pane", "respawnp", "respawn-window", "respawnw"},
					Options: valued("-c", "-e", "-F", "-l", "-n", "-p", "-t"),
					Wraps:   starts,
				},
				{Names: []string{"display-popup", "popup"}, Options: valued("-b", "-c", "-d", "-e", "-h", "-s", "-S", "-t", "-T", "-w", "-x", "-y"), Wraps: starts},
				{Names: []string{"run-shell", "run", "pipe-pane", "pipep"}, Options: valued("-c", "-d", "-t"), Wraps: starts},
				{Names: []string{"send-keys", "send"}, Options: valued("-c", "-N", "-t"), Wraps: types},
			},
		},
		{
			Names: []string{"screen"},
			Options: valued("-c", "-e", "-h", "-p", "-s", "-S", "-t", "-T", "-Logfile").
				and(Options{"-r": Value | Optional, "-x": Value | Optional, "-ls": Inert, "-list": Inert, "-wipe": Inert}),
			Wraps: &Wrapper{Moves: true},
			Verbs: Verbs{{Names: []string{"stuff"}, Wraps: types}},
		},
	}
}
