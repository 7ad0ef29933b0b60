package opencode_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	"approvalbot/internal/providers/opencode"
	"approvalbot/internal/render"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/requests"
)

const (
	shop     = "/home/dev/shop"
	compound = "cd . && FOO=1 touch a.txt; echo hi > b.txt # note"
	// movingPatch adds p.txt, and moves o.txt to moved.txt.
	movingPatch = `{"patchText":"*** Begin Patch\n*** Add File: p.txt\n+hi\n*** Update File: o.txt\n*** Move to: moved.txt\n@@\n-a\n+b\n*** End Patch"}`
)

// captured returns an event without its braces, as do ask1 and ask2.
func captured(name string) string {
	event := strings.TrimSpace(string(Testdata("opencode/" + name + ".json")))
	return event[1 : len(event)-1]
}

// ask1 returns an ask of OpenCode 1. metadata is JSON without its braces.
func ask1(permission, pattern, metadata string) string {
	return fmt.Sprintf(`"type":"permission.asked","properties":{"sessionID":"s1","permission":%q,"patterns":[%s],"metadata":{%s}}`,
		permission, JSON(pattern), metadata)
}

// ask2 returns an ask of OpenCode 2.
func ask2(action, metadata string, resources ...string) string {
	return fmt.Sprintf(`"type":"permission.asked","data":{"sessionID":"s1","action":%q,"resources":["%s"],"metadata":{%s}}`,
		action, strings.Join(resources, `","`), metadata)
}

func bash1(command string) string { return ask1("bash", command, `"command":`+JSON(command)) }

// changed returns the metadata in which OpenCode 2 lists changed files.
func changed(names ...string) string {
	var files []string
	for _, name := range names {
		files = append(files, `{"file":`+JSON(name)+`,"status":"modified","patch":"@@ -1 +1 @@\n-a\n+b\n"}`)
	}
	return `"files":[` + strings.Join(files, ",") + `]`
}

func call(tool, input string) string {
	return fmt.Sprintf(`{"tool":%q,"state":{"status":"running","input":%s}}`, tool, input)
}

// sent returns what the plugin sends for an event.
func sent(directory, event, calls string) []byte {
	return fmt.Appendf(nil, `{%s,"directory":%s,"home":"/home/dev","calls":[%s]}`, event, JSON(directory), calls)
}

func read(event, calls string) *approval.Request {
	return requests.Bare(opencode.Read(sent(shop, event, calls)))
}

func cardOf(r *approval.Request) string {
	return render.NewCard(r.Snapshot, render.Heading{}).Text.String()
}

func TestAnAskIsShownByItsCall(t *testing.T) {
	command := `{"command":` + JSON(compound) + `,"workdir":"web","description":"UNSEEN"}`
	for _, c := range []struct {
		name, event, calls string
		tool               action.Tool
		show               string
	}{
		{"1: a command", captured("v1-asked-bash"), call("bash", command), action.Bash, "\n\n" + compound},
		{"1: its folder", captured("v1-asked-bash"), call("bash", command), action.Bash, "In /home/dev/shop/web"},
		{"1: its environment", bash1("make"), call("bash", `{"command":"make","env":{"CC":"UNSEEN"}}`), action.Bash, "CC (value left out)"},
		{"1: an edit", captured("v1-asked-edit"), call("edit", `{"filePath":"n.txt","oldString":"UNSEEN","newString":"UNSEEN"}`), action.Edit, "Update: /home/dev/shop/n.txt\n  +1 -1 lines"},
		{"1: a write", captured("v1-asked-edit"), call("write", `{"filePath":"n.txt","content":"UNSEEN"}`), action.Write, "Write: /home/dev/shop/n.txt"},
		{"1: a decoy path", captured("v1-asked-edit"), call("write", `{"filePath":"n.txt","path":"x","content":""}`), action.Write, "Write: /home/dev/shop/n.txt"},
		{"1: a move", captured("v1-asked-patch-move"), call("apply_patch", movingPatch), action.Patch, "Update: /home/dev/shop/o.txt\n  Move to: /home/dev/shop/moved.txt"},
		{"1: a read", ask1("read", "../notes/.env", ""), call("read", `{"filePath":"/home/dev/notes/.env"}`), action.Read, "Read: /home/dev/notes/.env"},
		{"1: a read of the root", ask1("read", "", ""), call("read", `{"filePath":"."}`), action.Read, "Read: /home/dev/shop"},
		{"1: an outside command", captured("v1-asked-external-bash"), call("bash", `{"command":"touch /home/dev/notes/x.txt"}`), action.Bash, "Permission: external_directory\nFor: /home/dev/notes/*\n\ntouch /home/dev/notes/x.txt"},
		{"1: an outside read", captured("v1-asked-external-read"), call("read", `{"filePath":"/home/dev/notes/todo.txt"}`), action.Read, "Read: /home/dev/notes/todo.txt"},
		{"1: an outside edit", captured("v1-asked-external-read"), call("edit", `{"filePath":"/home/dev/notes/todo.txt","oldString":"a","newString":"UNSEEN"}`), action.Edit, "Update: /home/dev/notes/todo.txt"},
		{"1: a fetch", captured("v1-asked-webfetch"), call("webfetch", `{"url":"http://127.0.0.1:8099/page"}`), action.Fetch, "URL: http://127.0.0.1:8099/page"},
		{"1: an MCP tool", captured("v1-asked-mcp"), call("shop_deploy", `{"target":"live","headers":{"A":"UNSEEN"}}`), action.MCP, "Tool: shop_deploy\ntarget: live"},
		{"1: a subagent's task", captured("v1-asked-task"), call("task", `{"prompt":"Make it"}`), action.Other, "Tool: task\nprompt: Make it"},
		{"1: a loop", ask1("doom_loop", "bash", `"tool":"bash","input":{"command":"make"}`), "", action.Bash, "Permission: doom_loop\nFor: bash\n\nmake"},
		{"2: a command", captured("v2-asked-shell"), call("shell", command), action.Bash, "\n\n" + compound},
		{"2: a folder in the home", ask2("shell", "", "ls"), call("shell", `{"command":"ls","workdir":"~/notes"}`), action.Bash, "In /home/dev/notes"},
		{"2: an edit", captured("v2-asked-edit"), call("edit", `{"path":"n.txt","oldString":"UNSEEN","newString":"UNSEEN"}`), action.Edit, "Update: /home/dev/shop/n.txt\n  +1 -1 lines"},
		{"2: a decoy path", captured("v2-asked-edit"), call("write", `{"filePath":"x","path":"n.txt","content":"UNSEEN"}`), action.Write, "Write: /home/dev/shop/n.txt"},
		{"2: a move", ask2("edit", changed("p.txt", "moved.txt"), "p.txt", "o.txt", "moved.txt"), call("patch", movingPatch), action.Patch, "Update: /home/dev/shop/o.txt\n  Move to: /home/dev/shop/moved.txt"},
		{"2: a read", ask2("read", "", ".env"), call("read", `{"path":".env"}`), action.Read, "Read: /home/dev/shop/.env"},
		{"2: an MCP tool", captured("v2-asked-mcp"), call("execute", `{"code":"UNSEEN"}`), action.MCP, "Tool: shop_deploy\ntarget: staging"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := read(c.event, c.calls)
			Equal(t, "tool", r.Snapshot.Tool, c.tool)
			Equal(t, "can be allowed", r.Snapshot.Allowable(), true)
			Contains(t, cardOf(r), "OpenCode ", c.show)
			Lacks(t, cardOf(r), "UNSEEN", "call_")
		})
	}
}

func TestAnAskWhoseTargetIsInDoubtHasNoAllow(t *testing.T) {
	shell := call("shell", `{"command":`+JSON(compound)+`}`)
	for _, c := range []struct{ name, event, calls string }{
		{"1: another command", captured("v1-asked-bash"), call("bash", `{"command":"ls"}`)},
		{"1: a write of another file", captured("v1-asked-edit"), call("write", `{"filePath":"in.txt","content":"a"}`)},
		{"1: a read of another file", ask1("read", ".env", ""), call("read", `{"filePath":"a.txt"}`)},
		{"1: a read with no call", ask1("read", "home/dev/shop/.env", ""), ""},
		{"1: another URL", captured("v1-asked-webfetch"), call("webfetch", `{"url":"http://127.0.0.1/other"}`)},
		{"1: an MCP tool with no call", captured("v1-asked-mcp"), ""},
		{"1: an outside file with no call", captured("v1-asked-external-read"), ""},
		{"1: an outside patch", captured("v1-asked-external-read"), call("apply_patch", `{"patchText":"UNSEEN"}`)},
		{"1: an unknown editing tool", captured("v1-asked-edit"), call("rewrite", `{"file":"n.txt","text":"UNSEEN"}`)},
		{"2: no call", captured("v2-asked-shell"), ""},
		{"2: two calls with one id", captured("v2-asked-shell"), shell + "," + shell},
		{"2: a call that has not begun", captured("v2-asked-shell"), strings.Replace(shell, "running", "pending", 1)},
		{"2: a script's command", captured("v2-asked-shell"), call("execute", `{"code":"UNSEEN"}`)},
		{"2: another command", captured("v2-asked-shell"), call("shell", `{"command":"echo hi > b.txt"}`)},
		{"2: a write of another file", captured("v2-asked-edit"), call("write", `{"path":"a.txt","content":"a"}`)},
		{"2: an edit of another file", ask2("edit", "", "n.txt"), call("edit", `{"path":"a.txt","oldString":"a","newString":"b"}`)},
		{"2: a read of another file", ask2("read", "", ".env"), call("read", `{"path":"a.txt"}`)},
		{"2: a move with no call", ask2("edit", changed("moved.txt"), "o.txt", "moved.txt"), ""},
		{"2: a patch read in another way", ask2("edit", changed("p.txt", "x.txt"), "p.txt", "x.txt"), call("patch", movingPatch)},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := read(c.event, c.calls)
			Equal(t, "can be allowed", r.Snapshot.Allowable(), false)
			Contains(t, cardOf(r), "cannot be allowed from here")
			Lacks(t, cardOf(r), "UNSEEN")
		})
	}
}

func TestAnEventThatHoldsItsTargetIsAllowedOnlyOnceWithoutItsCall(t *testing.T) {
	for event, show := range map[string]string{
		captured("v1-asked-bash"):          "did not send the rest of this call",
		captured("v1-asked-external-bash"): "touch /home/dev/notes/x.txt",
		captured("v1-asked-edit"):          "Update: /home/dev/shop/n.txt",
		captured("v1-asked-patch-move"):    "Move to: /home/dev/shop/moved.txt",
		captured("v1-asked-webfetch"):      "URL: http://127.0.0.1:8099/page",
		captured("v2-asked-edit"):          "Update: /home/dev/shop/n.txt",
		ask2("read", "", ".env"):           "Read: /home/dev/shop/.env",
	} {
		r := read(event, "")
		Contains(t, cardOf(r), show)
		Equal(t, show+": can be allowed", r.Snapshot.Allowable(), true)
		Equal(t, show+": can be repeated", r.Repeat != nil, false)
	}
}

func TestAPayloadThatCannotBeReadIsRefused(t *testing.T) {
	for _, c := range []struct{ event, calls, fault string }{
		{`"data":{}`, "", `"type" is missing`},
		{`"type":"permission.asked"`, "", `in "properties" or "data"`},
		{ask2("", "", "*"), "", `"permission" or "action" is missing`},
		{bash1("ls"), call("bash", `{"command":"ls","Command":"make"}`), "in the call's input"},
	} {
		_, err := opencode.Read(sent(shop, c.event, c.calls))
		Contains(t, fmt.Sprint(err), c.fault)
	}
}

func TestASubagentAsksInItsParentsSession(t *testing.T) {
	r := read(bash1("make")+`,"session":{"parentID":"s0","agent":"general"}`, call("bash", `{"command":"make"}`))
	Equal(t, "source", r.Source, action.Source{Provider: opencode.Provider, Session: "s0", Agent: "s1"})
	Contains(t, cardOf(r), "subagent general")
}

func TestARepeatMayDifferOnlyInACommandsProse(t *testing.T) {
	first := read(bash1("make"), call("bash", `{"command":"make","description":"Build"}`)).Repeat
	for _, c := range []struct {
		name, event, input string
		same               bool
	}{
		{"other prose", bash1("make"), `{"command":"make","description":"Again"}`, true},
		{"another command", bash1("make all"), `{"command":"make all"}`, false},
		{"another folder", bash1("make"), `{"command":"make","workdir":"web"}`, false},
		{"another permission", ask1("external_directory", "make", `"command":"make"`), `{"command":"make"}`, false},
	} {
		Equal(t, c.name, bytes.Equal(read(c.event, call("bash", c.input)).Repeat, first), c.same)
	}

	issue := func(text string) []byte {
		return read(captured("v1-asked-mcp"), call("shop_deploy", `{"description":`+JSON(text)+`}`)).Repeat
	}
	Equal(t, "another tool's description", bytes.Equal(issue("a"), issue("b")), false)
}

func TestWiderGrantsReachOnlyPlainAsks(t *testing.T) {
	root := TempDir(t)
	Write(filepath.Join(root, ".git", "HEAD"), "ref: refs/heads/main\n")
	Write(filepath.Join(root, "o.txt"), "a\n")
	const test = `{"command":"go test ./..."`
	write := func(name string) string { return call("write", `{"path":`+JSON(name)+`,"content":"b"}`) }
	patch := call("patch", `{"patchText":"*** Update File: o.txt"}`)
	for _, c := range []struct {
		name, event, calls string
		reached            bool
	}{
		{"a command", bash1("go test ./..."), call("bash", test+`,"timeout":9}`), true},
		{"a write", ask2("edit", "", "new.txt"), write("new.txt"), true},
		{"a patch", ask2("edit", changed("o.txt"), "o.txt"), patch, true},
		{"a command with no call", bash1("go test ./..."), "", false},
		{"an edit with no call", ask2("edit", changed("o.txt"), "o.txt"), "", false},
		{"a new argument", bash1("go test ./..."), call("bash", test+`,"novel":1}`), false},
		{"access to a folder", ask1("external_directory", "/srv/*", ""), call("bash", test+"}"), false},
		{"a loop", ask1("doom_loop", "bash", `"tool":"bash","input":`+test+"}"), "", false},
		{"a move", ask2("edit", changed("p.txt", "moved.txt"), "p.txt", "o.txt", "moved.txt"), call("patch", movingPatch), false},
		{"a deletion", ask2("edit", `"files":[{"file":"o.txt","status":"deleted"}]`, "o.txt"), patch, false},
		{"a write in the home", ask2("edit", "", "/home/dev/a.txt"), write("~/a.txt"), false},
		{"a write of its settings", ask2("edit", "", "opencode.json"), write("opencode.json"), false},
		{"a write of a plugin", ask2("edit", "", ".opencode/plugins/a.js"), write(".opencode/plugins/a.js"), false},
		{"a write that poses as another", ask1("edit", "opencode.json", ""), call("write", `{"filePath":"new.txt","content":"b"}`), false},
	} {
		payload := sent(root, c.event, c.calls)
		reach := requests.Here(opencode.Read(payload)).Snapshot.Reach
		Equal(t, c.name, reach.Edits || len(reach.Families) > 0, c.reached)
	}
}

func TestAQuestionShowsItsOptions(t *testing.T) {
	r := read(captured("v1-question"), "")
	Equal(t, "tool", r.Snapshot.Tool, action.Question)
	Contains(t, cardOf(r), "Which database?", "1: SQLite", "One file", "2: Postgres")
}

func TestReplies(t *testing.T) {
	r := read(captured("v1-asked-bash"), "")
	for _, c := range []struct {
		verdict approval.Result
		want    string
	}{
		{approval.Result{Ending: action.Denied}, `{"reply":"reject","message":"Denied from Telegram."}` + "\n"},
		{approval.Result{Ending: action.Denied, Reason: `use "make"`}, `{"reply":"reject","message":"Denied from Telegram: use \"make\""}` + "\n"},
		{approval.Result{Ending: action.TimedOut}, ""},
		{approval.Result{Ending: action.AllowedOnce}, ""}, // it has no grant
	} {
		Equal(t, c.verdict.Ending.Error(), string(opencode.Reply(requests.Told(r, c.verdict))), c.want)
	}
}
