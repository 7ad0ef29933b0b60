package claude_test

import (
	"fmt"
	"testing"

	"approvalbot/internal/providers/claude"
	"approvalbot/test/kit"
)

func TestReadCallSaysWhatAToolTouches(t *testing.T) {
	for _, c := range []struct{ tool, input, want string }{
		{"Monitor", `{"command":"make"}`, `"make" [] false`},
		{"MultiEdit", `{"file_path":"/a","edits":[{"old_string":"x","new_string":"y"}]}`, `"" [/a] false`},
		{"Grep", `{"pattern":"x"}`, `"" [] true`},
		{"Novel", `{}`, `"" [] false`},
	} {
		members := fmt.Sprintf(`"tool_name":%q,"tool_input":%s`, c.tool, c.input)
		call := kit.Must(claude.ReadCall(kit.Event("PreToolUse", members))).Action
		subject := call.Subject()
		kit.Equal(t, c.tool, fmt.Sprintf("%q %v %v", subject.Command, subject.Files, call.OnlyReads), c.want)

		request := kit.Must(claude.Read(kit.Event("PermissionRequest", members))).Action
		kit.Equal(t, c.tool+" as a request", string(request.Call), string(call.Call))
	}
}
