package approval_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	"approvalbot/internal/approval/decide"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/providers/claude"
	"approvalbot/internal/snapshot"
	. "approvalbot/test/kit"
)

const refusal, retry = "PermissionDenied", "PreToolUse"

func appealed(event, input string, show snapshot.Show) *approval.Request {
	const members = `"prompt_id":"p1","tool_name":"Bash","tool_input":{%s},"reason":"Risky\nLoses: ghp_` + `Made0Up1For2The3Demo4Only5Not6Real78"`
	a := Must(claude.ReadAppeal(Event(event, fmt.Sprintf(members, input)))).Action
	r := Must(approval.NewRequest(a, project.NewReport(project.Known(project.Context{})), show))
	r.Confirm = func(context.Context) bool { return true }
	return r
}

func (r *rig) appeal(event, command string) *asker {
	return r.ask(appealed(event, `"command":`+JSON(command), snapshot.Show{}))
}

func TestAppealsYesAllowsOnlyItsRetryOnce(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		Equal(t, "with no appeal", r.appeal(retry, "make").spend(), false)
		r.appeal(refusal, "make")
		card := r.card("make")
		Contains(t, card.text(), "auto mode refused")
		Lacks(t, card.text(), "Risky")
		Equal(t, "buttons", card.labels(), "Allow once, Deny")
		r.tap(card, "Allow once")
		Equal(t, "another call", r.appeal(retry, "make all").spend(), false)
		Equal(t, "more input", r.ask(appealed(retry, `"command":"make","timeout":5`, snapshot.Show{})).spend(), false)
		Equal(t, "the retry", r.ask(appealed(retry, `"command":"make","description":"Again"`, snapshot.Show{})).spend(), true)
		Equal(t, "a second retry", r.appeal(retry, "make").spend(), false)
		for _, row := range r.rows() {
			Equal(t, "origin", row.Origin, "appeal")
		}

		for command, end := range map[string]func(){
			"sleep 1": func() { pass(decide.AppealTime + time.Second) },
			"sleep 2": func() { r.event("Stop", `"prompt_id":"p1"`) },
		} {
			r.appeal(refusal, command)
			r.tap(r.card(command), "Allow once")
			end()
			Equal(t, "a late "+command, r.appeal(retry, command).spend(), false)
		}
	})
}

func TestAppealGetsOneCardInATurn(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		r.ask(appealed(refusal, `"command":"make"`, snapshot.Show{Reason: true}))
		Contains(t, r.card("make").text(), "unverified⟧ Risky Loses: ⟦masked GitHub token⟧")
		Equal(t, "while it is open", r.appeal(refusal, "make").ending(), action.Refused)
		r.tap(r.card("make"), "Deny")
		Equal(t, "after a deny", r.appeal(refusal, "make").ending(), action.Refused)
		r.appeal(refusal, "date")
		pass(timeout)
		Equal(t, "after it expired", r.appeal(refusal, "date").ending(), action.Refused)

		r.event("Stop", `"prompt_id":"p1"`)
		again := r.appeal(refusal, "make")
		Equal(t, "after the turn", again.ending(), action.NoEnding)
		r.setHere(true)
		pass(0)
		Equal(t, "on arrival", again.ending(), action.HandedBack)
		Equal(t, "while here", r.appeal(refusal, "date").ending(), action.HandedBack)
	})
}
