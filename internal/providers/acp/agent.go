// Package acp serves every agent that speaks the Agent Client Protocol. relay runs
// between the editor and the agent, and payload is what it sends to the daemon.
package acp

import (
	"approvalbot/internal/providers/acp/payload"
	"approvalbot/internal/providers/acp/relay"
	"approvalbot/internal/providers/agent"
)

// Agent returns the descriptor that all such agents share.
func Agent() agent.Agent {
	return agent.Agent{
		Name:      payload.Provider.Name,
		Title:     "Any ACP agent",
		CardTitle: payload.Provider.Title,

		Connections: []agent.Connection{{Kind: payload.Kind, Read: payload.Read, Reply: payload.Reply}},
		Proxy:       &agent.Proxy{Open: relay.Open},
	}
}
