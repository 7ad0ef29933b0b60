// Package opencode serves both lines of OpenCode, 1 and 2. Our plugin hands the hook
// each prompt's event, with the tool call behind it, while the terminal shows that
// prompt too. A reply allows once or rejects, so it saves no rule. With the guard on,
// the plugin also hands over each tool call, before OpenCode applies its own rules.
package opencode

import (
	"approvalbot/internal/action"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/wire"
)

// Provider names OpenCode in the ledger and on cards.
var Provider = action.Provider{Name: "opencode", Title: "OpenCode"}

// HookKind is the kind of connection that carries the plugin's payloads.
const HookKind wire.Kind = "opencode"

// GuardKind is the kind of connection that carries a held tool call.
const GuardKind wire.Kind = "opencode-guard"

// Agent returns the descriptor of OpenCode.
func Agent() agent.Agent {
	return agent.Agent{
		Name:      Provider.Name,
		Title:     Provider.Title,
		CardTitle: Provider.Title,

		Connections: []agent.Connection{
			{Kind: HookKind, Read: Read, IsRequest: isRequest, Reply: Reply, EndsTurn: agent.OfMainAgent},
			{Kind: GuardKind, Read: ReadCall, Reply: Reply, EndsTurn: agent.OfMainAgent},
		},
		Hook: &agent.Hook{Kind: HookKind, Read: Read, Slim: slim, Guard: &agent.Guard{Kind: GuardKind, Read: ReadCall, Refuse: refuse, Stop: stop}},

		Installation: installation{},
	}
}
