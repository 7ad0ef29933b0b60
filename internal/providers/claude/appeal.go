package claude

import (
	"approvalbot/internal/action"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/hookjson"
)

// appeals carries a call that auto mode has refused, and its retry.
var appeals = agent.Connection{Kind: "claude-appeal", Read: ReadAppeal, Reply: appealReply}

// ReadAppeal reads auto mode's refusal of a call, or a tool call as the retry of one. Any other event needs nothing.
func ReadAppeal(data []byte) (action.Input, error) {
	stage := action.Appealed
	p, err := hookjson.ParseEvent(Provider, hookjson.PermissionDenied, data)
	if p == nil && err == nil {
		stage = action.Retried
		p, err = hookjson.ParseCall(Provider, data)
	}
	if p == nil {
		return action.Input{}, err
	}
	in, err := read(p)
	if err != nil {
		return in, err
	}
	in.Action.Appeal = stage
	in.Action.AutoModesReason = p.Get("reason").Text()
	return in, nil
}

// appealReply is empty unless the verdict allows, so that the refusal stands.
func appealReply(r action.Prompt, v action.Verdict) []byte {
	switch {
	case !v.Allows():
		return nil
	case r.Appeal == action.Retried:
		return CallReply(r, v)
	}
	return []byte(`{"hookSpecificOutput":{"hookEventName":"PermissionDenied","retry":true}}` + "\n")
}
