package claude_test

import (
	"fmt"
	"testing"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	"approvalbot/internal/providers/claude"
	"approvalbot/internal/render"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/requests"
)

func TestToolsAreShownByTheirTarget(t *testing.T) {
	for _, c := range []struct {
		name, input string
		tool        action.Tool
		show        string
	}{
		{"Bash", `{"command":"make","description":"UNSEEN"}`, action.Bash, "\nmake"},
		{"Bash", `{"command":"make","dangerouslyDisableSandbox":"yes"}`, action.Bash, "This leaves the sandbox."},
		{"Bash", `{"command":"make","novel":"value"}`, action.Bash, "novel: value"},
		{"Write", `{"file_path":"/srv/a.go","content":"UNSEEN"}`, action.Write, "/srv/a.go"},
		{"Edit", `{"file_path":"/srv/a.go","old_string":"UNSEEN","new_string":"UNSEEN too"}`, action.Edit, "/srv/a.go"},
		{"NotebookEdit", `{"notebook_path":"/srv/a.ipynb","new_source":"UNSEEN"}`, action.NotebookEdit, "/srv/a.ipynb"},
		{"Read", `{"file_path":"/srv/a.go"}`, action.Read, "Read: /srv/a.go"},
		{"WebFetch", `{"url":"https://example.com/a"}`, action.Fetch, "URL: https://example.com/a"},
		{"ExitPlanMode", `{"plan":"Fix it"}`, action.Plan, "Fix it"},
		{"ExitPlanMode", `{"plan":" "}`, action.Plan, "There is no plan text"},
		{"AskUserQuestion", `{"questions":[{"question":"Which?"}]}`, action.Question, "Which?"},
		{"mcp__shop__deploy", `{}`, action.MCP, "Tool: mcp__shop__deploy"},
		{"Novel", `{}`, action.Other, "Tool: Novel"},
	} {
		s := requests.Bare(claude.Read(Tool(c.name, c.input))).Snapshot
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
		_, err := claude.Read(Tool(tool, `{}`))
		Contains(t, fmt.Sprint(err), `in "tool_input"`, missing)
	}
}

func TestWhoCanAnswer(t *testing.T) {
	type who struct{ raced, terminalOnly bool }
	twins := Tool("AskUserQuestion", `{"questions":[{"question":"Which?"},{"question":"Which?"}]}`)
	for _, c := range []struct {
		name    string
		payload []byte
		want    who
	}{
		{"the main agent", Bash("ls"), who{raced: true}},
		{"a subagent", Bash("ls", `"agent_id":"a1"`), who{}},
		{"questions with one text", twins, who{raced: true, terminalOnly: true}},
	} {
		r := Must(claude.Read(c.payload)).Action
		Equal(t, c.name, who{raced: r.Raced, terminalOnly: r.TerminalOnly}, c.want)
		Equal(t, c.name+": has a terminal to watch", claude.Watch(c.payload) != nil, c.want.raced)
	}
}

func TestEventKinds(t *testing.T) {
	for _, c := range []struct {
		name, members string
		want          action.EventKind
	}{
		{"UserPromptSubmit", "", action.TurnStarted},
		{"PreToolUse", "", action.CallsStarting},
		{"PostToolUse", "", action.CallsEnded},
		{"PostToolBatch", "", action.CallsEnded},
		{"Stop", "", action.TurnEnded},
		{"SubagentStop", `"agent_id":"a1"`, action.TurnEnded},
		{"StopFailure", "", action.TurnFailed},
		{"Interrupt", "", action.Interrupted},
		{"Interrupt", `"reason":"permission_denied"`, action.Declined},
		{"Notification", `"notification_type":"permission_prompt"`, action.Waiting},
		{"Notification", `"notification_type":"elicitation_url_dialog"`, action.Waiting},
		{"Notification", `"notification_type":"worker_permission_prompt"`, action.Waiting},
		{"SessionEnd", "", action.SessionEnded},
	} {
		Equal(t, c.name, Must(claude.Read(Event(c.name, c.members))).Event.Kind, c.want)
	}
	for _, name := range []string{"SessionStart", "SubagentStop", "Notification"} {
		Equal(t, "a bare "+name, Must(claude.Read(Event(name, ""))), action.Input{})
	}
}

func TestOnlyADenyIsRepliedWithNoGrant(t *testing.T) {
	for _, payload := range [][]byte{Bash("ls"), Tool("ExitPlanMode", `{"plan":"x"}`), Tool("AskUserQuestion", `{}`)} {
		r := requests.Bare(claude.Read(payload))
		Contains(t, string(claude.Reply(requests.Told(r, approval.Result{Ending: action.Denied, Reason: "later"}))), `"deny"`, "later")
		for _, ending := range []action.Ending{action.AllowedOnce, action.TimedOut, action.HandedBack} {
			Equal(t, ending.Reason(), string(claude.Reply(requests.Told(r, approval.Result{Ending: ending}))), "")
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
			e := Must(claude.Read(payload)).Event
			Equal(t, string(payload), says{turn: e.Turn, busy: e.Busy}, want)
		}
	}
}
