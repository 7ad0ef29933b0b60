package hookjson

import (
	"cmp"
	"fmt"
	"strings"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/strictjson"
)

// ParseCall reads a tool call, strictly. It returns nil for the payload of another event.
func ParseCall(provider action.Provider, data []byte) (*Payload, error) {
	return ParseEvent(provider, PreToolUse, data)
}

// ParseEvent is ParseCall for any event that names one call.
func ParseEvent(provider action.Provider, event string, data []byte) (*Payload, error) {
	p, err := parse(provider, event, data)
	if err == nil {
		return p, nil
	}
	if name := strictjson.Peek(data, "hook_event_name"); name != "" && name != event {
		return nil, nil
	}
	return nil, err
}

// DecideCall returns the reply that gives a tool call a decision. It has no other member, since Codex runs a call whose reply it does not know.
func DecideCall(decision, reason string) []byte {
	const format = `{"hookSpecificOutput":{"hookEventName":%q,"permissionDecision":%q,"permissionDecisionReason":%s}}` + "\n"
	return fmt.Appendf(nil, format, PreToolUse, decision, Quote(strings.ToValidUTF8(reason, "\uFFFD")))
}

// RefuseCall returns the reply that keeps a tool call from running. Codex ignores one with no reason.
func RefuseCall(reason string) []byte {
	return DecideCall("deny", cmp.Or(strings.TrimSpace(reason), "Nobody allowed this call."))
}

// StopCall is RefuseCall that also ends Claude Code's turn. Codex would run the call.
func StopCall(reason string) []byte {
	return append([]byte(`{"continue":false,"stopReason":"Stopped from Telegram.",`), RefuseCall(reason)[1:]...)
}
