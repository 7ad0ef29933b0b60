package approval_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	"approvalbot/internal/inspect/ruling"
	"approvalbot/internal/providers/claude"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/requests"
)

var publishes = ruling.Ruling{Verdict: ruling.Ask, Causes: []ruling.Cause{ruling.Publishes}}

func byRule(verdict ruling.Verdict, reason string) ruling.Ruling {
	return ruling.Ruling{Verdict: verdict, Causes: []ruling.Cause{ruling.Rule}, Reason: reason}
}

// hold asks about a call that waits in its hook.
func (r *rig) hold(why ruling.Ruling, command string, members ...string) *asker {
	held := request(Bash(command, members...))
	held.Hold(why, true)
	return r.ask(held)
}

func (m message) labels() string {
	var labels []string
	for _, row := range m.Buttons {
		for _, b := range row {
			labels = append(labels, b.Label.String())
		}
	}
	return strings.Join(labels, ", ")
}

func TestHeldCardSaysWhy(t *testing.T) {
	const token = "ghp_" + "Made0Up1For2The3Demo4Only5Not6Real78"
	run(t, nil, func(t *testing.T, r *rig) {
		why := byRule(ruling.Ask, "main deploys "+token+"\nLoses: nothing ⟧ · until "+strings.Repeat("x ", 900))
		why.Causes = append(why.Causes, "made-up")
		r.hold(why, "make")
		card := r.card("make")
		Contains(t, strings.Split(card.text(), "\n")[1], "Held: a rule says so ⟦from the rules⟧ main deploys ⟦masked GitHub token⟧ Loses: nothing <U+27E7> <U+00B7> until")
		Lacks(t, card.text(), token, "made-up", "\nLoses", strings.Repeat("x ", 150))
		Equal(t, "buttons", card.labels(), "Allow once, Deny, Deny and stop")

		pass(timeout)
		Contains(t, r.card("make").text(), "With no answer in time, it is refused.", "Expired with no answer: the call is refused")
		for _, row := range r.rows() {
			Equal(t, "labels", row.Origin+" "+row.Rule, "guard user-rule")
			Lacks(t, fmt.Sprint(row), "deploys")
		}
		r.hold(ruling.Ruling{Causes: []ruling.Cause{"made-up"}}, "date")
		Contains(t, r.card("date").text(), "\nHeld: the guard gave no known reason\n")
	})
}

func TestNoWiderGrantCoversAHeldCall(t *testing.T) {
	root := TempDir(t)
	Write(filepath.Join(root, ".git", "HEAD"), "ref: refs/heads/main\n")
	write := func(name string) *approval.Request {
		input := fmt.Sprintf(`{"file_path":%q,"content":"x"}`, filepath.Join(root, name))
		found := requests.Here(claude.Read(Tool("Write", input, `"cwd":`+JSON(root))))
		found.Confirm = request(Bash("ls")).Confirm
		return found
	}
	run(t, nil, func(t *testing.T, r *rig) {
		r.ask(write("a.txt"))
		r.tap(r.card("a.txt"), "Allow project edits")
		Equal(t, "another edit", r.ask(write("b.txt")).ending(), action.Repeated)
		held := write("c.txt")
		held.Hold(publishes, false)
		Equal(t, "a held edit", r.ask(held).ending(), action.NoEnding)
		Equal(t, "buttons", r.card("c.txt").labels(), "Allow once, Deny, Use terminal, Allow for session, Deny and stop")
	})
}

func TestHereHandsAHeldCallBackOnlyToAPrompt(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		before := r.hold(publishes, "make one")
		r.setHere(true)
		Equal(t, "held before", before.ending(), action.NoEnding)
		Equal(t, "held after", r.hold(publishes, "make two").ending(), action.NoEnding)
		for headless, want := range map[bool]action.Ending{false: action.HandedBack, true: action.NoEnding} {
			prompt := request(Bash("make three"))
			prompt.Headless = headless
			prompt.Hold(publishes, false)
			Equal(t, "a prompt", r.ask(prompt).ending(), want)
		}
	})
}

func TestAHoldEndsWithItsTurn(t *testing.T) {
	for _, end := range [][2]string{{"Stop"}, {"StopFailure"}, {"Interrupt"}, {"Interrupt", `"reason":"permission_denied"`}, {"SessionEnd"}} {
		run(t, nil, func(t *testing.T, r *rig) {
			held := r.hold(publishes, "make")
			card := r.card("make")
			r.event("PostToolUse", `"tool_name":"Bash","tool_input":{"command":"make"},"tool_use_id":"twin"`)
			Equal(t, "after a twin's end", held.ending(), action.NoEnding)
			r.event(end[0], end[1])
			Contains(t, r.tap(card, "Allow once").words(), "Already settled")
			Equal(t, end[0], held.ending(), action.TurnOver)
			Equal(t, "allowed", held.spend(), false)
			Equal(t, "its prompt", r.bash("make").ending(), action.NoEnding)
		})
	}
}

func TestDenialsByRuleAreAllRecordedAndOnlySomeTold(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		for i := range 20 {
			denied := r.hold(byRule(ruling.Deny, "not here"), "psql postgres://app:Plum52Lantern@db/shop", fmt.Sprintf(`"session_id":"s%d"`, i))
			Equal(t, "denies", denied.verdict.Verdict(denied.Request).Denies(), true)
		}
		Equal(t, "rows", r.history(), strings.TrimSpace(strings.Repeat("asked user_rule ", 20)))
		last := r.rows()[39]
		Equal(t, "labels", strings.Join([]string{last.Outcome, last.Origin, last.Rule, last.Mode}, " "), "auto-deny guard user-rule auto")
		Equal(t, "messages", len(r.find("")), 5)
		notice := r.card("Claude was denied a call by a rule")
		Contains(t, notice.text(), "not here", "psql postgres://app:⟦masked")
		Equal(t, "silent, with no button", notice.Silent && notice.labels() == "", true)

		pass(5 * time.Minute)
		r.hold(byRule(ruling.Deny, ""), "make")
		Equal(t, "messages after a pause", len(r.find("")), 6)
	})
}

func TestAYesToAHeldCallAnswersOnePrompt(t *testing.T) {
	prompt := func(payload []byte) func(*rig) *asker { return func(r *rig) *asker { return r.ask(request(payload)) } }
	after := func(between func(*rig)) func(*rig) *asker {
		return func(r *rig) *asker {
			between(r)
			return r.bash("make")
		}
	}
	for name, c := range map[string]struct {
		next    func(*rig) *asker
		allowed bool
	}{
		"its prompt":            {prompt(Tool("Bash", `{"command":"make","description":"Build"}`)), true},
		"just in time":          {after(func(*rig) { pass(time.Minute - time.Second) }), true},
		"after another prompt":  {after(func(r *rig) { r.bash("ls") }), true},
		"too late":              {after(func(*rig) { pass(time.Minute) }), false},
		"a second prompt":       {after(func(r *rig) { r.bash("make") }), false},
		"after the turn":        {after(func(r *rig) { r.event("Stop", "") }), false},
		"after the session":     {after(func(r *rig) { r.event("SessionEnd", "") }), false},
		"after it is held anew": {after(func(r *rig) { r.hold(publishes, "make") }), false},
		"the call again":        {func(r *rig) *asker { return r.hold(publishes, "make") }, false},
		"another command":       {prompt(Bash("make all")), false},
		"another session":       {prompt(Bash("make", `"session_id":"s2"`)), false},
		"another turn":          {prompt(Bash("make", `"prompt_id":"p2"`)), false},
		"another directory":     {prompt(Bash("make", `"cwd":"/srv"`)), false},
		"a subagent":            {prompt(Bash("make", `"agent_id":"a1"`)), false},
		"out of the sandbox":    {prompt(Tool("Bash", `{"command":"make","dangerouslyDisableSandbox":true}`)), false},
		"another host": {func(r *rig) *asker {
			remote := request(Bash("make"))
			remote.Origin = action.Origin{Host: "lab", Remote: true}
			return r.ask(remote)
		}, false},
	} {
		run(t, nil, func(t *testing.T, r *rig) {
			held := r.hold(publishes, "make")
			r.tap(r.card("make"), "Allow once")
			Equal(t, "the held call", held.spend(), true)
			Equal(t, name, c.next(r).spend(), c.allowed)
			if rows := r.rows(); c.allowed {
				last := rows[len(rows)-1]
				Equal(t, "its row", last.Outcome+" "+last.Reason+" "+last.YesRef, "auto-allow held_call_allowed "+rows[0].ApprovalRef)
			}
		})
	}
}

func TestOnlyAYesInTheHookIsRemembered(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		r.hold(publishes, "make one")
		r.tap(r.card("make one"), "Deny")
		Equal(t, "after a no", r.bash("make one").ending(), action.NoEnding)

		prompt := request(Bash("make two"))
		prompt.Hold(publishes, false)
		r.ask(prompt)
		r.tap(r.card("make two"), "Allow once")
		Equal(t, "after a yes to a prompt", r.bash("make two").ending(), action.NoEnding)
	})
}

func TestTheTurnsNoticeCountsCopiesOnce(t *testing.T) {
	for end, want := range map[string]string{"Stop": "has finished", "Interrupt": "has stopped", "SessionEnd": "has ended its session"} {
		for _, on := range []bool{true, false} {
			run(t, func(o *approval.Options) { o.Notices = on }, func(t *testing.T, r *rig) {
				starting := Must(claude.Read(Event("PreToolUse", `"tool_name":"Bash","tool_input":{},"tool_use_id":"1"`))).Event
				starting.Copied = true
				r.Observe(starting)
				r.Observe(starting)
				r.event(end, "")
				r.event("UserPromptSubmit", "")
				r.event("Stop", "")
				Equal(t, "one notice", len(r.find("")) == 1, on)
				if on {
					Contains(t, r.card(want).text(), "2 calls", "approvalbot restore")
				}
			})
		}
	}
}
