package claude

import "approvalbot/internal/providers/agent"

// Agent returns the descriptor of Claude Code.
func Agent() agent.Agent {
	return agent.Agent{
		Name:  "claude",
		Title: "Claude Code",

		Installation: installation{},
	}
}
