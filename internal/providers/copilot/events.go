package copilot

import (
	"approvalbot/internal/action"
	"approvalbot/internal/providers/hookjson"
)

// event returns nil for one that means nothing here. The extension sends events in the
// envelope that hookjson reads, under Copilot's own names.
func event(e *hookjson.Event) *action.Event {
	kind, ok := kindOf(e.Name)
	isOfSubagent := e.Agent != ""
	if !ok || isOfSubagent {
		return nil
	}
	return e.Report(Provider, kind, "")
}

func kindOf(name string) (kind action.EventKind, ok bool) {
	switch name {
	case "user.message":
		return action.TurnStarted, true
	case "session.idle":
		return action.TurnEnded, true
	case "session.error":
		return action.TurnFailed, true
	case "abort":
		return action.Interrupted, true
	case "session.shutdown":
		return action.SessionEnded, true
	}
	return 0, false
}
