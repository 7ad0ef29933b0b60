package programs

// agents are the coding agents, and approvalbot itself. Lifting their checks is privileged.
func agents() []Program {
	return []Program{
		{
			Names:  []string{"claude", "codex", "gemini", "qwen", "opencode", "cursor-agent", "amp", "crush", "aider"},
			Traits: Agent,
			Rules: []Rule{
				skipsChecks(),
				{Words: []string{"bypassPermissions", "--*=bypassPermissions", "*danger-full-access*", "yolo", "--*=yolo"}, Earns: Privileged},
				{With: []string{"-y"}, If: isGeminiOrFork, Earns: Privileged},
				{With: []string{"--bare", "--pure", "--safe-mode", "--ignore-user-config"}, Earns: Unhooks},
				{With: []string{"--setting-sources"}, If: leavesOutUser, Earns: Unhooks},
				{Words: []string{"*disableAllHooks*", "*features.*hooks*=*false*", "--disable=*hooks"}, Earns: Unhooks},
				{With: []string{"--disable"}, Words: []string{"hooks", "*_hooks"}, Earns: Unhooks},
				onPhrase(Unhooks, "plugin|plugins disable|uninstall|remove|rm approvalbot*", "plugin marketplace remove|rm approvalbot*", "features disable *hooks"),
				onPhrase(Unhooks, "plugin|plugins disable").given("-a", "--all"),
			},
		},
		{
			Names:   []string{"approvalbot"},
			Options: valued("--data-dir"),
			Rules: []Rule{
				onPhrase(Unhooks, "setup|install|uninstall|serve|connect|relay|hook", "hosts drop|admit", "restore *"),
				onPhrase(Unhooks, "restore").given("--last", "--forget"),
			},
		},
	}
}

func skipsChecks() Rule {
	return Rule{With: []string{"--*dangerously-*", "--yolo", "--allow-all*", "--yes-always"}, Earns: Privileged}
}

func leavesOutUser(c *Call) bool {
	return !AnyMatches(c.Args, "user", "user,*", "*,user*", "--*=user*")
}

// isGeminiOrFork is true of the agents whose -y stands for --yolo.
func isGeminiOrFork(c *Call) bool { return matchesAny(c.Args[0], []string{"*gemini", "*qwen"}) }
