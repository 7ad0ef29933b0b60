package claude

import (
	"fmt"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/strictjson"
	"approvalbot/internal/providers/hookjson"
)

// withCommand returns a payload that differs from the one given only in its command.
func withCommand(payload []byte, command string) []byte {
	o, _ := strictjson.ParseObject(payload) // if it is none, the result is no request
	input := o.Get("tool_input").Members().With("command", hookjson.Quote(command))
	return o.With("tool_input", input.Canonical()).Canonical()
}

func inputOf(r action.Prompt) strictjson.Value {
	payload, _ := strictjson.Parse(r.Canonical) // we made it
	return payload.Get("tool_input")
}

// allowEditedCall returns the reply that runs an edit in the place of a held call.
func allowEditedCall(r action.Prompt) []byte {
	const format = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow","updatedInput":%s,"additionalContext":%s}}` + "\n"
	input := inputOf(r)
	return fmt.Appendf(nil, format, input.Canonical(), editNews(input))
}

// ranEdit returns the reply to the end of an edited call.
func ranEdit(event []byte) []byte {
	const format = `{"hookSpecificOutput":{"hookEventName":%s,"additionalContext":%s}}` + "\n"
	e, err := strictjson.Parse(event)
	if err != nil || !e.Get("tool_input").IsObject() {
		return nil
	}
	return fmt.Appendf(nil, format, e.Get("hook_event_name").Raw(), editNews(e.Get("tool_input")))
}

func editNews(input strictjson.Value) []byte {
	return hookjson.Quote("The user replaced your command from Telegram. Yours did not run, and the result is that of: " + input.Get("command").Text())
}
