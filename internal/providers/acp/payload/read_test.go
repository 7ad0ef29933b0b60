package payload_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	"approvalbot/internal/providers/acp/payload"
	"approvalbot/internal/render"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/requests"
)

const (
	gemini = "gemini-cli"
	qwen   = "qwen-code"
	other  = "novel"

	usualOptions = `{"optionId":"always","kind":"allow_always"},{"optionId":"yes","kind":"allow_once"},{"optionId":"no","kind":"reject_once"}`
)

// envelope returns what the relay sends. call is JSON without its braces.
func envelope(agent, directory, options, call string) []byte {
	return fmt.Appendf(nil, `{"agent":%q,"cwd":%s,"params":{"sessionId":"s1","options":[%s],"toolCall":{"toolCallId":"c1",%s}}}`,
		agent, JSON(directory), options, call)
}

func ask(agent, call string) []byte { return envelope(agent, "/home/dev/shop", usualOptions, call) }

func text(content string) string {
	return `"content":[{"type":"content","content":{"type":"text","text":` + JSON(content) + `}}]`
}

func geminiShell(command, about string) string {
	return `"kind":"execute","title":` + JSON(command) + "," + text(about)
}

func geminiMCP(title string) string {
	return `"kind":"other","title":` + JSON(title) + `,"_meta":{"gemini-cli":{"mcp":{"server_name":"shop","tool_name":"put"}}}`
}

func qwenShell(input string) string {
	return `"kind":"execute","rawInput":{` + input + `},"_meta":{"toolName":"run_shell_command"}`
}

func edit(path string) string {
	return `"kind":"edit","content":[{"type":"diff","path":` + JSON(path) + `,"oldText":"one\n","newText":"UNSEEN\n"}]`
}

func read(data []byte) *approval.Request { return requests.Bare(payload.Read(data)) }

func cardOf(r *approval.Request) string {
	return render.NewCard(r.Snapshot, render.Heading{}).Text.String()
}

func TestCapturedRequestsAreShownByTheirTarget(t *testing.T) {
	for capture, want := range map[string]struct {
		show    string
		noAllow bool
	}{
		"copilot-shell":    {show: "\n\ntouch ran.txt"},
		"gemini-shell":     {show: "In /home/dev/shop\n"},
		"gemini-shell-dir": {show: "In /home/dev/shop/sub\n"},
		"gemini-edit":      {show: "Update: /home/dev/shop/a.txt\n  +1 -1 lines"},
		"gemini-fetch":     {show: "URL: http://127.0.0.1:8123/docs"},
		"gemini-fetch-cut": {show: "did not send all that would run", noAllow: true},
		"gemini-mcp":       {show: "Tool: mcp__shop__deploy\nArguments: env: staging"},
		"gemini-mcp-cut":   {show: "wants to use an MCP tool", noAllow: true},
		"qwen-shell":       {show: "\n\ntouch ran.txt"},
		"qwen-shell-sed":   {show: "\n\nsed -i 's/two/2/' a.txt"},
		"qwen-edit":        {show: "Update: /home/dev/shop/a.txt\n  +1 -1 lines"},
		"qwen-fetch":       {show: "URL: http://127.0.0.1:8123/docs"},
		"qwen-mcp":         {show: "Tool: mcp__shop__deploy\nenv: staging"},
	} {
		r := read(Testdata("acp/" + capture + ".json"))
		Contains(t, cardOf(r), want.show)
		Lacks(t, cardOf(r), "Create a marker", "is_background")
		Equal(t, capture+": no Allow", !r.Snapshot.Allowable(), want.noAllow)
		Equal(t, capture+": left to the editor", r.TerminalOnly, false)
	}
}

func TestPlansAndQuestionsAreLeftToTheEditor(t *testing.T) {
	for _, capture := range []string{"gemini-plan", "qwen-plan", "qwen-question"} {
		Equal(t, capture, read(Testdata("acp/"+capture+".json")).TerminalOnly, true)
	}
}

func TestACardSaysWhatItsAgentDidNotSend(t *testing.T) {
	const notSent = "did not send all that would run"
	for _, c := range []struct {
		name, agent, call, show string
		noAllow                 bool
	}{
		{"a title is no command", other, `"kind":"execute","title":"ls"`, notSent, true},
		{"an empty input", other, `"kind":"execute","title":"ls","rawInput":{}`, notSent, true},
		{"only an id", other, `"title":""`, notSent, true},
		{"an argument vector", other, `"kind":"execute","rawInput":{"command":["rm","a b"]}`, "rm 'a b'", false},
		{"a further argument", other, `"kind":"execute","rawInput":{"command":"ls","user":"root"}`, "user: root", false},
		{"a folder", other, `"kind":"execute","rawInput":{"command":"ls","cwd":"/srv"}`, "In /srv", false},
		{"two folders", other, `"kind":"execute","rawInput":{"command":"ls","cwd":"/a","workdir":"/b"}`, "cwd: /a\nworkdir: /b", false},
		{"a fetch with no address", other, `"kind":"fetch","title":"Fetch"`, notSent, true},
		{"an edit with no file", other, `"kind":"edit","title":"Edit"`, "The files are not known", true},
		{"an edit with no diff", other, `"kind":"edit","rawInput":{"path":"/a","content":"UNSEEN"}`, "Change: /a", false},
		{"a second file with no diff", other, edit("/a") + `,"locations":[{"path":"/a"},{"path":"/b"}]`, "Change: /b", false},
		{"a body by a new name", other, edit("/a") + `,"rawInput":{"novel":"UNSEEN\n"}`, "may hold a file's body", true},
		{"a deletion", other, `"kind":"delete","locations":[{"path":"/a"}]`, "Delete: /a", false},
		{"a read", other, `"kind":"read","rawInput":{"path":"/a"}`, "Read: /a", false},
		{"a title that repeats the input", other, `"title":"put(UNSEEN)","rawInput":{"n":1}`, "Title: put…\nn: 1", false},

		{"a command without Gemini's note", gemini, `"kind":"execute","title":"ls"`, notSent, true},
		{"a background command", gemini, geminiShell("ls", "[current working directory /] (UNSEEN) [background]"), "In the background: true", false},
		{"a bracket in the folder", gemini, geminiShell("ls", "[in a] (b/../../c] (d)"), "note: [in a] (b/../../c]", false},
		{"a body among arguments", gemini, geminiMCP("put(path: a, content: UNSEEN, mode: 1)"), "content: left out", true},
		{"headers among arguments", gemini, geminiMCP("put(url: a, headers: (Key: UNSEEN))"), "headers: left out", true},
		{"a cut explanation", gemini, geminiMCP("put(n: 1)") + "," + text(strings.Repeat("x", 500)+"..."), notSent, true},

		{"a background command", qwen, qwenShell(`"command":"ls","is_background":true`), "is_background: true", false},
	} {
		r := read(ask(c.agent, c.call))
		Contains(t, cardOf(r), c.show)
		Lacks(t, cardOf(r), "UNSEEN")
		Equal(t, c.agent+": "+c.name+": no Allow", !r.Snapshot.Allowable(), c.noAllow)
	}
}

func TestOnlyOneClearOptionOfEachKindCanBeAnswered(t *testing.T) {
	const yes, no = `{"optionId":"yes","kind":"allow_once"}`, `{"optionId":"no","kind":"reject_once"}`
	for options, leftToEditor := range map[string]bool{
		yes + "," + no: false,
		yes:            true,
		`{"optionId":"yes","kind":"allow_always"},` + no:             true,
		`{"optionId":"too","kind":"allow_once"},` + yes + "," + no:   true,
		`{"optionId":"yes","kind":"allow_always"},` + yes + "," + no: true,
	} {
		Equal(t, options, read(envelope(qwen, "/", options, qwenShell(`"command":"ls"`))).TerminalOnly, leftToEditor)
	}
}

func TestReplies(t *testing.T) {
	r := read(ask(qwen, qwenShell(`"command":"ls"`)))
	for ending, want := range map[action.Ending]string{
		action.Denied:      `{"outcome":{"outcome":"selected","optionId":"no"}}`,
		action.TimedOut:    "",
		action.AllowedOnce: "", // it has no grant
	} {
		Equal(t, ending.Error(), string(payload.Reply(requests.Told(r, approval.Result{Ending: ending}))), want)
	}
}

func TestARepeatMayDifferOnlyInItsProse(t *testing.T) {
	first := read(ask(qwen, qwenShell(`"command":"make","description":"Build"`))).Repeat
	for input, same := range map[string]bool{
		`"command":"make","description":"Again"`: true,
		`"command":"make all"`:                   false,
		`"command":"make","directory":"/srv"`:    false,
		`"command":"make","is_background":true`:  false,
	} {
		Equal(t, input, bytes.Equal(read(ask(qwen, qwenShell(input))).Repeat, first), same)
	}
	Equal(t, "a summary has no repeat", read(ask(gemini, geminiMCP("put(n: 1)"))).Repeat == nil, true)
	Equal(t, "nor has a call with no folder", read(envelope(qwen, "", usualOptions, qwenShell(`"command":"make"`))).Repeat == nil, true)
}

func TestWiderGrantsReachOnlyCallsThatAreKnownWhole(t *testing.T) {
	root := TempDir(t)
	Write(filepath.Join(root, ".git", "HEAD"), "ref: refs/heads/main\n")
	file := Write(filepath.Join(root, "a.txt"), "one\n")
	qwenEdit := `,"rawInput":{"file_path":` + JSON(file) + `},"_meta":{"toolName":"edit"}`
	for _, c := range []struct {
		name, agent, call string
		reached           bool
	}{
		{"a command", qwen, qwenShell(`"command":"go test ./..."`), true},
		{"a further argument", qwen, qwenShell(`"command":"go test ./...","novel":1`), false},
		{"an edit", qwen, edit(file) + qwenEdit, true},
		{"a second file with no diff", qwen, edit(file) + qwenEdit + `,"locations":[{"path":"/b"}]`, false},
		{"an edit", gemini, edit(file), true},
		{"an edit by a relative path", gemini, edit("a.txt"), false},
		{"an edit of its settings", gemini, edit(Write(filepath.Join(root, ".gemini", "settings.json"), "one\n")), false},
		{"a command that may widen the sandbox", gemini, geminiShell("go test ./...", "[current working directory /]"), false},
		{"a command", other, qwenShell(`"command":"go test ./..."`), false},
		{"an edit", other, edit(file), false},
	} {
		data := envelope(c.agent, root, usualOptions, c.call)
		reach := requests.Here(payload.Read(data)).Snapshot.Reach
		Equal(t, c.agent+": "+c.name, reach.Edits || len(reach.Families) > 0, c.reached)
	}
}

func TestARequestWithTwoReadingsIsRefused(t *testing.T) {
	for _, data := range [][]byte{
		ask(qwen, qwenShell(`"command":"ls","command":"UNSEEN"`)),
		ask(qwen, qwenShell(`"command":"UNSEEN`+"\xff"+`"`)),
		[]byte(`{"params":{"toolCall":"UNSEEN"}}`),
		[]byte(`["UNSEEN"]`),
	} {
		_, err := payload.Read(data)
		Equal(t, string(data)+" is refused", err != nil, true)
		Lacks(t, fmt.Sprint(err), "UNSEEN")
	}
}

func TestTwoRunsNeverShareASession(t *testing.T) {
	sessionOf := func(run string) string {
		data := fmt.Appendf(nil, `{"run":%q,"event":"turn_ended","session":"s1"}`, run)
		return Must(payload.Read(data)).Event.Session
	}
	Equal(t, "the same session", sessionOf("a") == sessionOf("b"), false)
}

func TestAToolsNameIsShownAndBindsARepeat(t *testing.T) {
	for _, call := range []string{
		`"kind":"other","title":"Query","rawInput":{"table":"orders"}`,
		`"kind":"execute","rawInput":{"command":"orders"}`,
		`"kind":"read","rawInput":{"path":"/home/dev/shop/orders"}`,
	} {
		count, drop := read(ask(other, call+`,"name":"count_rows"`)), read(ask(other, call+`,"name":"drop_table"`))
		Contains(t, cardOf(count), "Tool: count_rows")
		Contains(t, cardOf(drop), "Tool: drop_table")
		Equal(t, call+": the same repeat", bytes.Equal(count.Repeat, drop.Repeat), false)
	}
}

func TestAnEditOfEveryMatchSaysSo(t *testing.T) {
	for input, want := range map[string]bool{
		`{"replace_all":true}`:             true,
		`{"replaceAll":true}`:              true,
		`{"edits":[{"replace_all":true}]}`: true,
		`{"replace_all":false}`:            false,
	} {
		card := cardOf(read(ask(other, edit("/home/dev/shop/a.txt")+`,"rawInput":`+input)))
		Equal(t, input, strings.Contains(card, "every match"), want)
	}
}

func TestACardSaysWhoAsksAndWhatIsNotKnown(t *testing.T) {
	const call = `"kind":"execute","rawInput":{"command":"make"}`
	lost := read(envelope(other, "", usualOptions, call))
	Contains(t, cardOf(lost), "Directory: not known")
	Equal(t, "it may be granted", lost.Repeat != nil, false)

	child := read(bytes.Replace(ask(other, call), []byte("{"), []byte(`{"parent":"root",`), 1))
	Contains(t, cardOf(child), "subagent", "In /home/dev/shop")
	Equal(t, "session", child.Session, "root")
}
