package claude

import (
	"slices"

	"approvalbot/internal/action"
	"approvalbot/internal/providers/hookjson"
)

// Events are the hook events that mean something here, beside the permission request.
var Events = []string{
	"PreToolUse", "PostToolUse", "PostToolUseFailure", "PostToolBatch",
	"UserPromptSubmit", "Notification",
	"Stop", "StopFailure", "SubagentStop", "Interrupt", "SessionEnd",
}

// waitingNotifications say that work has stopped for a person. idle_prompt does not: it only follows a Stop.
var waitingNotifications = []string{
	"permission_prompt", "worker_permission_prompt", "agent_needs_input", "elicitation_dialog", "elicitation_url_dialog",
}

// event returns nil for one that means nothing here.
func event(e *hookjson.Event) *action.Event {
	kind, ok := kindOf(e)
	if !ok {
		return nil
	}
	turn := e.PromptID
	if e.Agent != "" { // a subagent outlives prompts, and reports whichever is the latest
		turn = ""
	}
	report := e.Report(Provider, kind, turn)
	for _, c := range e.Calls {
		report.Calls = append(report.Calls, action.Call{ID: c.ID, What: callOf(c.Tool, c.InputDigest())})
	}
	return report
}

func kindOf(e *hookjson.Event) (kind action.EventKind, ok bool) {
	switch e.Name {
	case "UserPromptSubmit":
		return action.TurnStarted, true
	case "PreToolUse":
		return action.CallsStarting, true
	case "PostToolUse", "PostToolUseFailure", "PostToolBatch":
		return action.CallsEnded, true
	case "Stop":
		return action.TurnEnded, true
	case "SubagentStop":
		return action.TurnEnded, e.Agent != ""
	case "StopFailure":
		return action.TurnFailed, true
	case "Interrupt":
		if e.Reason == "permission_denied" {
			return action.Declined, true
		}
		return action.Interrupted, true
	case "SessionEnd":
		return action.SessionEnded, true
	case "Notification":
		return action.Waiting, slices.Contains(waitingNotifications, e.NotificationType)
	}
	return 0, false
}
