// Package copilot turns the prompts of GitHub Copilot CLI into requests, and verdicts
// into its answers. It allows once or rejects, so an answer saves no rule.
//
// An extension, extension.mjs, carries the prompts. Copilot's command hook is never used:
// it runs before Copilot's own rules, and hides the terminal's prompt while it waits.
package copilot

import (
	"approvalbot/internal/action"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/hookjson"
	"approvalbot/internal/wire"
)

const (
	name = "copilot"

	// HookKind is the kind of connection that carries the extension's payloads.
	HookKind wire.Kind = "copilot"
)

// Provider names Copilot CLI in the ledger and on cards.
var Provider = action.Provider{Name: name, Title: "Copilot"}

// Agent returns the descriptor of Copilot CLI.
func Agent() agent.Agent {
	return agent.Agent{
		Name:      name,
		Title:     "Copilot CLI",
		CardTitle: Provider.Title,

		Connections: []agent.Connection{{
			Kind:     HookKind,
			Read:     Read,
			Reply:    Reply,
			EndsTurn: agent.OfMainAgent,
		}},
		Hook: &agent.Hook{
			Kind: HookKind,
			Read: Read,
			Slim: hookjson.Slim,
		},

		Installation: installation{},
	}
}
