package codex

import "approvalbot/internal/providers/agent"

// Agent returns the descriptor of Codex.
func Agent() agent.Agent {
	return agent.Agent{
		Name:  "codex",
		Title: "Codex",

		Installation: installation{},
	}
}
