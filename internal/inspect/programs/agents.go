package programs

// agents are the coding agents, and approvalbot itself. Lifting their checks is privileged.
func agents() []Program {
	return []Program{
		{
			Names: []string{"claude", "codex", "gemini", "qwen", "opencode", "cursor-agent", "amp", "crush", "aider"},
			Rules: []Rule{
				skipsChecks(),
				{Words: []string{"bypassPermissions", "--*=bypassPermissions", "*danger-full-access*", "yolo", "--*=yolo", "*disableAllHooks*"}, Earns: Privileged},
				{With: []string{"-y"}, If: isGeminiOrFork, Earns: Privileged},
			},
		},
		{
			Names: []string{"approvalbot"},
			Rules: []Rule{onPhrase(Privileged, "setup|install|uninstall|serve|connect|relay|hook", "hosts drop|admit", "restore *"), onPhrase(Privileged, "restore").given("--last", "--forget")},
		},
	}
}

func skipsChecks() Rule {
	return Rule{With: []string{"--*dangerously-*", "--yolo", "--allow-all*", "--yes-always", "--bare"}, Earns: Privileged}
}

// isGeminiOrFork is true of the agents whose -y stands for --yolo.
func isGeminiOrFork(c *Call) bool { return matchesAny(c.Args[0], []string{"*gemini", "*qwen"}) }
