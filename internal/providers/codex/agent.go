package codex

import (
	"approvalbot/internal/approval"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/codex/appserver"
	"approvalbot/internal/providers/codex/payload"
	"approvalbot/internal/providers/hookjson"
)

// Agent returns the descriptor of Codex.
func Agent() agent.Agent {
	return agent.Agent{
		Name:      payload.Provider.Name,
		Title:     "Codex",
		CardTitle: payload.Provider.Title,

		Connections: []agent.Connection{
			{
				Kind:               payload.HookKind,
				Read:               func(data []byte, _ bool) (approval.Input, error) { return payload.ReadHook(data) },
				IsRequest:          hookjson.IsRequest,
				Slim:               hookjson.Slim,
				Reply:              payload.HookReply,
				YieldsToAttachment: true,
			},
			{
				Kind:  payload.AppKind,
				Read:  func(data []byte, _ bool) (approval.Input, error) { return payload.ReadApp(data) },
				Reply: payload.AppAnswer,
			},
		},
		// Codex holds its prompt back until the hook has ended, so there is no terminal to watch.
		Hook: &agent.Hook{
			Kind:       payload.HookKind,
			Slim:       hookjson.Slim,
			Headless:   payload.Headless,
			AtDeadline: payload.HookTimeout,
		},
		Attachment: &agent.Attachment{
			Kind:   appserver.AttachmentKind,
			Server: "shared daemon",
			Run:    appserver.Attach,
		},

		Installation: installation{},
	}
}
