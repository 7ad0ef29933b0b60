package claude

import (
	"approvalbot/internal/approval"
	"approvalbot/internal/inspect/strictjson"
	"approvalbot/internal/providers/hookjson"
)

// Events are the hook events that mean something here, beside the permission request.
var Events = []string{
	"PreToolUse", "PostToolUse", "PostToolUseFailure", "PostToolBatch",
	"UserPromptSubmit", "Notification",
	"Stop", "StopFailure", "SubagentStop", "Interrupt", "SessionEnd",
}

func event(p *hookjson.Payload) approval.Input {
	switch p.Event {
	case "UserPromptSubmit":
		return p.Report(approval.TurnStarted)
	case "PreToolUse":
		return reportCalls(p, approval.CallsStarting, p.Object)
	case "PostToolUse", "PostToolUseFailure":
		return reportCalls(p, approval.CallsEnded, p.Object)
	case "PostToolBatch":
		var calls []strictjson.Object
		for c := range p.Get("tool_calls").Items() {
			calls = append(calls, c.Members())
		}
		return reportCalls(p, approval.CallsEnded, calls...)
	case "Stop":
		in := p.Report(approval.TurnEnded)
		for range p.Get("background_tasks").Items() {
			in.Event.Busy = true
		}
		return in
	case "SubagentStop":
		if p.Source.Agent != "" {
			return p.Report(approval.TurnEnded)
		}
	case "StopFailure":
		return p.Report(approval.TurnFailed)
	case "Interrupt":
		if p.Get("reason").Text() == "permission_denied" {
			return p.Report(approval.Declined)
		}
		return p.Report(approval.Interrupted)
	case "SessionEnd":
		return p.Report(approval.SessionEnded)
	case "Notification":
		switch p.Get("notification_type").Text() {
		case "permission_prompt", "agent_needs_input", "elicitation_dialog":
			return p.Report(approval.Waiting)
		}
	}
	return approval.Input{}
}

func reportCalls(p *hookjson.Payload, kind approval.EventKind, calls ...strictjson.Object) approval.Input {
	in := p.Report(kind)
	for _, c := range calls {
		in.Event.Calls = append(in.Event.Calls, approval.Call{
			ID:   c.Get("tool_use_id").Text(),
			What: callOf(c.Get("tool_name").Text(), c.Get("tool_input")),
		})
	}
	return in
}
