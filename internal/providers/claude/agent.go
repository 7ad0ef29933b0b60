package claude

import (
	"os"

	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/hookjson"
	"approvalbot/internal/wire"
)

// HookKind is the kind of connection that carries a hook's payload.
const HookKind wire.Kind = "claude"

const title = "Claude Code"

// Agent returns the descriptor of Claude Code.
func Agent() agent.Agent {
	return agent.Agent{
		Name:      Provider.Name,
		Title:     title,
		CardTitle: Provider.Title,

		Connections: []agent.Connection{{
			Kind:      HookKind,
			Read:      Read,
			IsRequest: hookjson.IsRequest,
			Reply:     Reply,
			EndsTurn:  agent.OfMainAgent,
		}, {
			Kind:     GuardKind,
			Read:     ReadCall,
			Reply:    CallReply,
			EndsTurn: agent.OfMainAgent,
		}, appeals},
		Hook: &agent.Hook{
			Kind:          HookKind,
			Read:          Read,
			Slim:          hookjson.Slim,
			Headless:      headless,
			InTerminal:    inTerminal,
			WatchTerminal: Watch,
			Guard:         &agent.Guard{Kind: GuardKind, Read: ReadCall, Refuse: hookjson.RefuseCall, Stop: hookjson.StopCall, Prompt: promptFor, Appeals: &appeals},
			Rewriter:      &agent.Rewriter{Rewrite: withCommand, Ran: ranEdit},
			KeepGuard:     keepGuard,
		},

		Installation: installation{},
	}
}

// attendedVariable is 1 or 0. An older Claude Code does not set it, and then neither is known.
const attendedVariable = "CLAUDE_CODE_SESSION_ATTENDED"

func inTerminal() bool { return os.Getenv(attendedVariable) == "1" }

func headless([]byte) bool { return os.Getenv(attendedVariable) == "0" }
