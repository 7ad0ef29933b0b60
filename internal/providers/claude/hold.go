package claude

import (
	"approvalbot/internal/action"
	"approvalbot/internal/providers/hookjson"
	"approvalbot/internal/wire"
)

// GuardKind is the kind of connection that carries a held call.
const GuardKind wire.Kind = "claude-guard"

// ReadCall reads a tool call. Any other event needs nothing.
func ReadCall(data []byte) (action.Input, error) {
	p, err := hookjson.ParseCall(Provider, data)
	if p == nil {
		return action.Input{}, err
	}
	return read(p)
}

// CallReply returns what the hook prints for a held call. Silence would let it run, or ask again.
func CallReply(r action.Prompt, v action.Verdict) []byte {
	if v.Allows() && r.Edited {
		return allowEditedCall(r)
	}
	if v.Allows() {
		return hookjson.DecideCall("allow", "Allowed from Telegram.")
	}
	if v.Stops {
		return hookjson.StopCall(v.Denial)
	}
	return hookjson.RefuseCall(v.Denial)
}

// promptFor raises Claude's own dialog, which it shows in every mode. With no terminal it would refuse unasked.
func promptFor(_ *action.Action, reason string) []byte {
	if !inTerminal() {
		return nil
	}
	return hookjson.DecideCall("ask", reason)
}
