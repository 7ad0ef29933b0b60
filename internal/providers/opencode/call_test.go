package opencode_test

import (
	"bytes"
	"fmt"
	"testing"

	"approvalbot/internal/action"
	"approvalbot/internal/providers/opencode"
	. "approvalbot/test/kit"
)

// The members in which each line of OpenCode puts an event's body.
const (
	line1 = "properties"
	line2 = "data"
)

func starting(line, id, tool, input string) []byte {
	return sent(shop, fmt.Sprintf(`"type":"tool.execute.before",%q:{"sessionID":"s1","id":%q,"tool":%q,"input":%s}`, line, id, tool, input), "")
}

func TestACallIsReadBeforeAnyPrompt(t *testing.T) {
	for _, c := range []struct{ line, tool, input, want string }{
		{line1, "bash", `{"command":"rm a","workdir":"web"}`, `bash in /home/dev/shop/web: "rm a" [] []`},
		{line2, "shell", `{"command":"rm a","workdir":"~/web"}`, `bash in /home/dev/web: "rm a" [] []`},
		{line1, "write", `{"filePath":"a","path":"decoy","content":""}`, `write in /home/dev/shop: "" [/home/dev/shop/a ] []`},
		{line2, "edit", `{"path":"../a","oldString":"x","newString":"y"}`, `edit in /home/dev/shop: "" [/home/dev/a] []`},
		{line1, "apply_patch", movingPatch, `apply_patch in /home/dev/shop: "" [/home/dev/shop/p.txt  /home/dev/shop/o.txt /home/dev/shop/moved.txt] []`},
		{line2, "patch", `{"patchText":"*** Begin Patch\n*** Delete File:  ~/a \n*** End Patch"}`, `patch in /home/dev/shop: "" [/home/dev/a ] [/home/dev/a]`},
		{line1, "shop_drop_table", `{}`, `mcp__shop__drop_table in /home/dev/shop: "" [] []`},
	} {
		a := Must(opencode.ReadCall(starting(c.line, "c1", c.tool, c.input))).Action
		s := a.Subject()
		Equal(t, c.tool, fmt.Sprintf("%s in %s: %q %v %v", s.Tool, s.Directory, s.Command, s.Files, s.Deleted), c.want)
		Equal(t, c.tool+": its notes", a.Notes, 0)
		Equal(t, c.tool+": it only reads", a.OnlyReads, false)
	}
}

func TestOnlyAReadMayLackItsTarget(t *testing.T) {
	for tool, isUnread := range map[string]bool{"shell": true, "write": true, "edit": true, "patch": true, "read": false, "webfetch": false, "subagent": false} {
		a := Must(opencode.ReadCall(starting(line2, "c1", tool, `{"filePath":"a"}`))).Action
		Equal(t, tool+": it is unread", a.Notes.Has(action.NoTarget|action.NoPaths), isUnread)
		Equal(t, tool+": it only reads", a.OnlyReads, !isUnread)
	}
}

func TestWhatIsNoCallIsAnError(t *testing.T) {
	for _, payload := range [][]byte{
		nil, []byte("{"), sent(shop, captured("v2-interrupted"), ""),
		starting(line1, "c1", "", `{}`), starting(line1, "c1", "bash", `"rm a"`), starting(line1, "c1", "bash", `{"command":"ls","command":"rm a"}`),
	} {
		_, err := opencode.ReadCall(payload)
		Equal(t, string(payload)+": it is refused", err != nil, true)
	}
}

func TestAPromptToLeaveTheProjectNamesItsVeryCall(t *testing.T) {
	const input = `{"command":"touch /home/dev/notes/x.txt"}`
	attempt := func(id, input string) []byte {
		return Must(opencode.ReadCall(starting(line1, id, "bash", input))).Action.Attempt
	}
	asked := read(captured("v1-asked-external-bash"), call("bash", input)).Attempt
	Equal(t, "the same call", bytes.Equal(asked, attempt("call_6", input)), true)
	Equal(t, "a later call", bytes.Equal(asked, attempt("call_7", input)), false)
	Equal(t, "another command", bytes.Equal(asked, attempt("call_6", `{"command":"ls"}`)), false)
	Equal(t, "the tool's own prompt names one", read(bash1("ls"), call("bash", `{"command":"ls"}`)).Attempt != nil, false)
}
