package copilot

import (
	"approvalbot/internal/approval"
	"approvalbot/internal/providers/hookjson"
)

// event returns nil for one that means nothing here. The extension sends events in the
// envelope that hookjson reads, under Copilot's own names.
func event(e *hookjson.Event) *approval.Event {
	kind, ok := kindOf(e.Name)
	isOfSubagent := e.Agent != ""
	if !ok || isOfSubagent {
		return nil
	}
	return e.Report(Provider, kind, "")
}

func kindOf(name string) (kind approval.EventKind, ok bool) {
	switch name {
	case "user.message":
		return approval.TurnStarted, true
	case "session.idle":
		return approval.TurnEnded, true
	case "session.error":
		return approval.TurnFailed, true
	case "abort":
		return approval.Interrupted, true
	case "session.shutdown":
		return approval.SessionEnded, true
	}
	return 0, false
}
