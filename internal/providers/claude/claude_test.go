package claude_test

import (
	"fmt"
	"testing"

	"approvalbot/internal/approval"
	"approvalbot/internal/providers/claude"
	"approvalbot/internal/render"
	"approvalbot/internal/snapshot"
	. "approvalbot/test/kit"
)

func TestToolsAreShownByTheirTarget(t *testing.T) {
	for _, c := range []struct {
		name, input string
		tool        snapshot.Tool
		show        string
	}{
		{"Bash", `{"command":"make","description":"UNSEEN"}`, snapshot.Bash, "\nmake"},
		{"Bash", `{"command":"make","dangerouslyDisableSandbox":"yes"}`, snapshot.Bash, "This leaves the sandbox."},
		{"Bash", `{"command":"make","novel":"value"}`, snapshot.Bash, "novel: value"},
		{"Write", `{"file_path":"/srv/a.go","content":"UNSEEN"}`, snapshot.Write, "/srv/a.go"},
		{"Edit", `{"file_path":"/srv/a.go","old_string":"UNSEEN","new_string":"UNSEEN too"}`, snapshot.Edit, "/srv/a.go"},
		{"NotebookEdit", `{"notebook_path":"/srv/a.ipynb","new_source":"UNSEEN"}`, snapshot.NotebookEdit, "/srv/a.ipynb"},
		{"Read", `{"file_path":"/srv/a.go"}`, snapshot.Read, "Read: /srv/a.go"},
		{"WebFetch", `{"url":"https://example.com/a"}`, snapshot.Fetch, "URL: https://example.com/a"},
		{"ExitPlanMode", `{"plan":"Fix it"}`, snapshot.Plan, "Fix it"},
		{"ExitPlanMode", `{"plan":" "}`, snapshot.Plan, "There is no plan text"},
		{"AskUserQuestion", `{"questions":[{"question":"Which?"}]}`, snapshot.Question, "Which?"},
		{"mcp__shop__deploy", `{}`, snapshot.MCP, "Tool: mcp__shop__deploy"},
		{"Novel", `{}`, snapshot.Other, "Tool: Novel"},
	} {
		s := Must(claude.Read(Tool(c.name, c.input), snapshot.Scene{})).Request.Snapshot
		Equal(t, c.name, s.Tool, c.tool)
		card := render.NewCard(s, render.Heading{}).Text.String()
		Contains(t, card, "Claude ", c.show)
		Lacks(t, card, "UNSEEN")
	}
}

func TestAToolWithoutItsTargetIsRefused(t *testing.T) {
	for tool, missing := range map[string]string{
		"Bash":         "command",
		"Write":        "file_path",
		"Edit":         "file_path",
		"NotebookEdit": "notebook_path",
		"Read":         "file_path",
		"WebFetch":     "url",
	} {
		_, err := claude.Read(Tool(tool, `{}`), snapshot.Scene{})
		Contains(t, fmt.Sprint(err), `in "tool_input"`, missing)
	}
}

func TestWhoCanAnswer(t *testing.T) {
	type who struct{ raced, live, terminalOnly bool }
	twins := Tool("AskUserQuestion", `{"questions":[{"question":"Which?"},{"question":"Which?"}]}`)
	for _, c := range []struct {
		name       string
		payload    []byte
		inTerminal bool
		want       who
	}{
		{"in a terminal", Bash("ls"), true, who{raced: true, live: true}},
		{"headless", Bash("ls"), false, who{raced: true}},
		{"a subagent", Bash("ls", `"agent_id":"a1"`), true, who{}},
		{"questions with one text", twins, true, who{raced: true, live: true, terminalOnly: true}},
	} {
		r := Must(claude.Read(c.payload, snapshot.Scene{InTerminal: c.inTerminal})).Request
		Equal(t, c.name, who{raced: r.Raced, live: r.Live, terminalOnly: r.TerminalOnly}, c.want)
		Equal(t, c.name+": has a terminal to watch", claude.Watch(c.payload) != nil, c.want.raced)
	}
}

func TestEventKinds(t *testing.T) {
	for _, c := range []struct {
		name, members string
		want          approval.EventKind
	}{
		{"UserPromptSubmit", "", approval.TurnStarted},
		{"PreToolUse", "", approval.CallsStarting},
		{"PostToolUse", "", approval.CallsEnded},
		{"PostToolBatch", "", approval.CallsEnded},
		{"Stop", "", approval.TurnEnded},
		{"SubagentStop", `"agent_id":"a1"`, approval.TurnEnded},
		{"StopFailure", "", approval.TurnFailed},
		{"Interrupt", "", approval.Interrupted},
		{"Interrupt", `"reason":"permission_denied"`, approval.Declined},
		{"Notification", `"notification_type":"permission_prompt"`, approval.Waiting},
		{"Notification", `"notification_type":"elicitation_url_dialog"`, approval.Waiting},
		{"Notification", `"notification_type":"worker_permission_prompt"`, approval.Waiting},
		{"SessionEnd", "", approval.SessionEnded},
	} {
		Equal(t, c.name, Must(claude.Read(Event(c.name, c.members), snapshot.Scene{})).Event.Kind, c.want)
	}
	for _, name := range []string{"SessionStart", "SubagentStop", "Notification"} {
		Equal(t, "a bare "+name, Must(claude.Read(Event(name, ""), snapshot.Scene{})), approval.Input{})
	}
}

func TestOnlyADenyIsRepliedWithNoGrant(t *testing.T) {
	for _, payload := range [][]byte{Bash("ls"), Tool("ExitPlanMode", `{"plan":"x"}`), Tool("AskUserQuestion", `{}`)} {
		r := Must(claude.Read(payload, snapshot.Scene{})).Request
		Contains(t, string(claude.Reply(r, approval.Verdict{Ending: approval.Denied, Reason: "later"})), `"deny"`, "later")
		for _, ending := range []approval.Ending{approval.AllowedOnce, approval.TimedOut, approval.HandedBack} {
			Equal(t, ending.Reason(), string(claude.Reply(r, approval.Verdict{Ending: ending})), "")
		}
	}
}

func TestWhatAStopSays(t *testing.T) {
	type says struct {
		turn string
		busy bool
	}
	for members, want := range map[string]says{
		`"prompt_id":"p1","background_tasks":[ ],"session_crons":[]`: {turn: "p1"},
		`"prompt_id":"p1","agent_id":"a1"`:                           {},
		`"background_tasks":[{"id":"b1"}],"session_crons":[]`:        {busy: true},
		`"background_tasks":[],"session_crons":[{"id":"c1"}]`:        {busy: true},
	} {
		whole := Event("Stop", members)
		slim, _ := claude.Agent().Hook.Slim(whole, false)
		for _, payload := range [][]byte{whole, slim} {
			e := Must(claude.Read(payload, snapshot.Scene{})).Event
			Equal(t, string(payload), says{turn: e.Turn, busy: e.Busy}, want)
		}
	}
}
