package kit

import (
	"encoding/json"
	"fmt"

	"approvalbot/internal/inspect/strictjson"
)

// Allowed is what a hook prints for an allow.
const Allowed = `{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"allow"}}}` + "\n"

// JSON returns text as a JSON string.
func JSON(text string) string { return string(Must(json.Marshal(text))) }

// Event returns a hook payload of session s1 in /home/dev/shop. members is JSON
// without its braces, and replaces any member of the same name.
func Event(name, members string) []byte {
	payload := Must(strictjson.ParseObject(fmt.Appendf(nil, `{"hook_event_name":%q,"session_id":"s1","cwd":"/home/dev/shop"}`, name)))
	for _, m := range Must(strictjson.ParseObject([]byte("{" + members + "}"))) {
		payload = append(payload.Without(m.Name), m)
	}
	return payload.Canonical()
}

// Tool returns a permission request for a tool, with further members as for Event.
func Tool(name, input string, members ...string) []byte {
	all := fmt.Sprintf(`"tool_name":%q,"tool_input":%s`, name, input)
	for _, m := range members {
		all += "," + m
	}
	return Event("PermissionRequest", all)
}

// Bash returns a permission request for a command.
func Bash(command string, members ...string) []byte {
	return Tool("Bash", `{"command":`+JSON(command)+`}`, members...)
}
