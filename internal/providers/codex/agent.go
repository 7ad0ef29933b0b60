package codex

import (
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/codex/appserver"
	"approvalbot/internal/providers/codex/payload"
	"approvalbot/internal/providers/hookjson"
)

const title = "Codex"

// Agent returns the descriptor of Codex.
func Agent() agent.Agent {
	return agent.Agent{
		Name:      payload.Provider.Name,
		Title:     title,
		CardTitle: payload.Provider.Title,

		Connections: []agent.Connection{
			{
				Kind:               payload.HookKind,
				Read:               payload.ReadHook,
				IsRequest:          hookjson.IsRequest,
				Reply:              payload.HookReply,
				YieldsToAttachment: true,
			},
			{
				Kind:  payload.GuardKind,
				Read:  payload.ReadCall,
				Reply: payload.CallReply,
			},
			{
				Kind:  payload.AppKind,
				Read:  payload.ReadApp,
				Reply: payload.AppAnswer,
			},
		},
		// Codex holds its prompt back until the hook has ended, so there is no terminal to watch.
		Hook: &agent.Hook{
			Kind:     payload.HookKind,
			Read:     payload.ReadHook,
			Slim:     hookjson.Slim,
			Headless: payload.Headless,
			Guard:    &agent.Guard{Kind: payload.GuardKind, Read: payload.ReadCall, Refuse: hookjson.RefuseCall},
		},
		Attachment: &agent.Attachment{
			Kind:   appserver.AttachmentKind,
			Server: "shared daemon",
			Run:    appserver.Attach,
		},

		Installation: installation{},
	}
}
