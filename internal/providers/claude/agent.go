package claude

import (
	"os"

	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/hookjson"
	"approvalbot/internal/wire"
)

// HookKind is the kind of connection that carries a hook's payload.
const HookKind wire.Kind = "claude"

// Agent returns the descriptor of Claude Code.
func Agent() agent.Agent {
	return agent.Agent{
		Name:      Provider.Name,
		Title:     "Claude Code",
		CardTitle: Provider.Title,

		Connections: []agent.Connection{{
			Kind:      HookKind,
			Read:      Read,
			IsRequest: hookjson.IsRequest,
			Reply:     Reply,
		}},
		Hook: &agent.Hook{
			Kind:          HookKind,
			InTerminal:    inTerminal,
			WatchTerminal: Watch,
		},

		Installation: installation{},
	}
}

func inTerminal() bool { return os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") == "1" }
