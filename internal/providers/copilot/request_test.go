package copilot_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	"approvalbot/internal/providers/copilot"
	"approvalbot/internal/render"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/requests"
)

const commandPrompt = `"kind":"commands"`

// askIn returns what the extension sends. action and prompt are JSON without their braces.
func askIn(directory, action, prompt string) []byte {
	return fmt.Appendf(nil, `{"type":"permission.requested","session_id":"s1","cwd":%s,"data":{"permissionRequest":{%s},"promptRequest":{%s}}}`,
		JSON(directory), action, prompt)
}

func ask(action, prompt string) []byte { return askIn("/home/dev/shop", action, prompt) }

func shell(command string) string { return `"kind":"shell","fullCommandText":` + JSON(command) }

func editOf(path, before, after string) string {
	return fmt.Sprintf(`"kind":"write","fileName":%[1]s,"fileEdits":[{"before":{"path":%[1]s,"content":%[2]s},"after":{"path":%[1]s,"content":%[3]s}}]`,
		JSON(path), JSON(before), JSON(after))
}

func read(payload []byte) *approval.Request {
	return requests.Bare(copilot.Read(payload))
}

// readHere reads a payload with its context on this machine.
func readHere(payload []byte) *approval.Request {
	return requests.Here(copilot.Read(payload))
}

func cardOf(r *approval.Request) string {
	return render.NewCard(r.Snapshot, render.Heading{}).Text.String()
}

func TestCapturedAsksAreShownByTheirTarget(t *testing.T) {
	for capture, want := range map[string]struct {
		tool action.Tool
		show string
	}{
		"shell":        {action.Bash, "\n\ntouch ran.txt"},
		"shell-path":   {action.Bash, "Access to: /home/dev/out.txt\n\ntouch /home/dev/out.txt"},
		"subagent":     {action.Bash, "subagent"},
		"url":          {action.Bash, "Network access to: http://127.0.0.1:8123/docs\n\ncurl -s http://127.0.0.1:8123/docs"},
		"read":         {action.Read, "\n\nRead: /home/dev/notes.txt"},
		"mcp":          {action.MCP, "Server: shop\nTool: shop-deploy\nenv: staging"},
		"write-create": {action.Write, "Add: /home/dev/shop/new.txt"},
		"write-edit":   {action.Edit, "+1 -1 lines"},
		"write-delete": {action.Patch, "Delete: /home/dev/shop/old.txt"},
		"write-move":   {action.Patch, "Update: /home/dev/shop/a.txt\n  Move to: /home/dev/shop/b.txt"},
	} {
		r := read(Testdata("copilot/request-" + capture + ".json"))
		Equal(t, capture+": tool", r.Snapshot.Tool, want.tool)
		Equal(t, capture+": can be allowed", r.Snapshot.Allowable() && !r.TerminalOnly, true)
		Contains(t, cardOf(r), "Copilot ", want.show)
		Lacks(t, cardOf(r), "Create a marker", "three", "bye", "call_")
	}
}

func TestWhatACardAddsAndWhoMayAnswer(t *testing.T) {
	for _, c := range []struct {
		name, action, prompt, show string
		terminalOnly, noAllow      bool
	}{
		{name: "a new member", action: shell("make") + `,"novel":"value"`, prompt: commandPrompt, show: "novel: value"},
		{name: "another shell", action: shell("dir") + `,"shellType":"powershell"`, prompt: commandPrompt, show: "Shell: powershell"},
		{name: "another folder", action: shell("make") + `,"commandSegments":[{"workingDirectory":"/srv"}]`, prompt: commandPrompt, show: "Starts in: /srv"},
		{name: "a fetch", action: `"kind":"url","url":"https://example.com/a"`, prompt: `"kind":"url"`, show: "URL: https://example.com/a"},
		{name: "odd arguments", action: `"kind":"mcp","serverName":"s","toolName":"t","args":"all"`, prompt: `"kind":"mcp"`, show: "args: all"},
		{name: "no preview", action: `"kind":"write","fileName":"a.bin","diff":"UNSEEN"`, prompt: `"kind":"write"`, show: "no preview from Copilot: a.bin", noAllow: true},
		{name: "a bypass", action: shell("make"), prompt: commandPrompt + `,"requestSandboxBypass":true`, show: "leaves the sandbox", terminalOnly: true},
		{name: "a lax sandbox", action: shell("make"), prompt: commandPrompt + `,"requestSandboxPermissive":true`, show: "leaves the sandbox", terminalOnly: true},
		{name: "another action's prompt", action: shell("make"), prompt: `"kind":"url"`, show: "make", terminalOnly: true},
		{name: "a policy", action: shell("make") + `,"managedApprovalRequired":"yes"`, prompt: commandPrompt, show: "make", terminalOnly: true},
		{name: "a new prompt", action: shell("make"), prompt: `"kind":"novel"`, show: "make", terminalOnly: true},
		{name: "a new kind", action: `"kind":"memory","fact":"UNSEEN"`, prompt: commandPrompt, show: "Permission: memory", terminalOnly: true},
	} {
		r := read(ask(c.action, c.prompt))
		Contains(t, cardOf(r), c.show)
		Lacks(t, cardOf(r), "UNSEEN")
		Equal(t, c.name+": terminal only", r.TerminalOnly, c.terminalOnly)
		Equal(t, c.name+": no Allow", !r.Snapshot.Allowable(), c.noAllow)
	}
}

func TestAnAskWithoutItsTargetIsRefused(t *testing.T) {
	for action, missing := range map[string]string{
		`"kind":"shell"`: "fullCommandText",
		`"kind":"write"`: "fileName",
		`"kind":"read"`:  "path",
		`"kind":"url"`:   "url",
		`"kind":"mcp"`:   "serverName",
		`"kind":"write","fileName":"a","fileEdits":[{"after":{"path":"a"}}]`: "fileEdits",
	} {
		_, err := copilot.Read(ask(action, commandPrompt))
		Contains(t, fmt.Sprint(err), `in "permissionRequest"`, missing)
	}
}

func TestAnAskThatAHookDecidedNeedsNothing(t *testing.T) {
	payload := bytes.Replace(ask(shell("make"), commandPrompt), []byte(`"data":{`), []byte(`"data":{"resolvedByHook":true,`), 1)
	Equal(t, "input", Must(copilot.Read(payload)), action.Input{})
}

func TestARepeatMayDifferOnlyInItsIdAndProse(t *testing.T) {
	first := read(ask(shell("make")+`,"toolCallId":"1","intention":"Build"`, commandPrompt)).Repeat
	for name, c := range map[string]struct {
		payload []byte
		same    bool
	}{
		"other prose":     {ask(shell("make")+`,"toolCallId":"2","intention":"Again"`, commandPrompt+`,"intention":"Again"`), true},
		"another command": {ask(shell("make all"), commandPrompt), false},
		"another prompt":  {ask(shell("make"), `"kind":"path","paths":["/srv"]`), false},
		"another folder":  {askIn("/srv", shell("make"), commandPrompt), false},
	} {
		Equal(t, name, bytes.Equal(read(c.payload).Repeat, first), c.same)
	}
}

func TestWiderGrantsReachOnlyPlainAsks(t *testing.T) {
	root := TempDir(t)
	Write(filepath.Join(root, ".git", "HEAD"), "ref: refs/heads/main\n")
	file := Write(filepath.Join(root, "a.txt"), "one\n")
	for _, c := range []struct {
		name, action, prompt string
		reached              bool
	}{
		{"a command", shell("go test ./..."), commandPrompt, true},
		{"an edit", editOf(file, "one\n", "two\n"), `"kind":"write"`, true},
		{"an edit of Copilot's hooks", editOf(filepath.Join(root, ".github/hooks/a.json"), "1\n", "2\n"), `"kind":"write"`, false},
		{"an edit of its extensions", editOf(filepath.Join(root, ".github/extensions/a/extension.mjs"), "1\n", "2\n"), `"kind":"write"`, false},
		{"an edit of its settings", editOf(filepath.Join(root, ".github/copilot/settings.json"), "1\n", "2\n"), `"kind":"write"`, false},
		{"access to a folder", shell("go test ./..."), `"kind":"path"`, false},
		{"the network", `"kind":"url","url":"http://127.0.0.1","fullCommandText":"go test ./..."`, `"kind":"url"`, false},
		{"a new member", shell("go test ./...") + `,"novel":1`, commandPrompt, false},
	} {
		reach := readHere(askIn(root, c.action, c.prompt)).Snapshot.Reach
		Equal(t, c.name, reach.Edits || len(reach.Families) > 0, c.reached)
	}
}

func TestATaskIsShownOnlyFromTheFolderThatItRunsIn(t *testing.T) {
	root := TempDir(t)
	Write(filepath.Join(root, "package.json"), `{"scripts":{"test":"vitest run"}}`)
	cardStartingIn := func(folder string) string {
		action := shell("npm test") + `,"commandSegments":[{"workingDirectory":` + JSON(folder) + `}]`
		return cardOf(readHere(askIn(root, action, commandPrompt)))
	}
	Contains(t, cardStartingIn(root), "vitest run")
	Lacks(t, cardStartingIn("/srv"), "vitest run")
}

func TestAnEditIsComparedWithTheFileAsItStands(t *testing.T) {
	root := TempDir(t)
	file := Write(filepath.Join(root, "a.txt"), "one\nadded since\n")
	diff, _ := readHere(askIn(root, editOf(file, "one\n", "two\n"), `"kind":"write"`)).Snapshot.Diff()
	Contains(t, diff.Raw, "-added since", "+two")
}

func TestASmallEditOfALargeFileStaysSmall(t *testing.T) {
	body := strings.Repeat("line\n", 40_000)
	action := editOf("big.txt", "old\n"+body, "new\n"+body) + `,"diff":"\n--- a\n+++ b\n@@ -1,2 +1,2 @@\n-old\n+new\n line\n"`
	Contains(t, cardOf(read(ask(action, `"kind":"write"`))), "+1 -1 lines")
}

func TestReplies(t *testing.T) {
	r := read(ask(shell("make"), commandPrompt))
	for _, c := range []struct {
		verdict approval.Result
		want    string
	}{
		{approval.Result{Ending: action.Denied}, `{"kind":"reject","feedback":"Denied from Telegram."}` + "\n"},
		{approval.Result{Ending: action.Denied, Reason: `use "make"`}, `{"kind":"reject","feedback":"Denied from Telegram: use \"make\""}` + "\n"},
		{approval.Result{Ending: action.TimedOut}, ""},
		{approval.Result{Ending: action.AllowedOnce}, ""}, // it has no grant
	} {
		Equal(t, c.verdict.Ending.Error(), string(copilot.Reply(requests.Told(r, c.verdict))), c.want)
	}
}

func TestEventsOfTheMainAgentSayHowItsTurnGoes(t *testing.T) {
	for name, want := range map[string]action.EventKind{
		"user.message":     action.TurnStarted,
		"session.idle":     action.TurnEnded,
		"session.error":    action.TurnFailed,
		"abort":            action.Interrupted,
		"session.shutdown": action.SessionEnded,
	} {
		Equal(t, name, Must(copilot.Read(Event(name, ""))).Event.Kind, want)
		Equal(t, name+" of a subagent", Must(copilot.Read(Event(name, `"agent_id":"a1"`))), action.Input{})
	}
}
