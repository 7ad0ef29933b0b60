package approval_test

import (
	"strings"
	"testing"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	. "approvalbot/test/kit"
)

func TestOneReminderAtTenMinutes(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		r.bash("make test")
		r.bash("make lint")
		r.tap(r.card("make lint"), "Deny")
		pass(10*time.Minute - time.Nanosecond)
		Equal(t, "early reminders", len(r.find("Reminder")), 0)
		pass(time.Nanosecond)
		Equal(t, "reminders at ten minutes", len(r.find("Reminder")), 1)
		pass(timeout)
		Equal(t, "reminders in all", len(r.find("Reminder")), 1)
	})
}

func TestSlowReminderDoesNotHoldUpShowAll(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		a := r.bash("echo " + strings.Repeat("a ", 2500))
		r.set(owner, line{lag: time.Minute})
		pass(10 * time.Minute)
		r.set(owner, line{})
		r.tap(r.card("Cut:"), "Show all")
		r.tap(r.card("Cut:"), "Allow once")
		Equal(t, "spent", a.spend(), true)
	})
}

func TestSessionGrantEndsAfterEightHours(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		r.bash("make")
		r.tap(r.card("make"), "Allow for session")
		pass(8*time.Hour - time.Nanosecond)
		Equal(t, "last repeat spent", r.bash("make").spend(), true)
		pass(time.Nanosecond)
		Equal(t, "late repeat's ending", r.bash("make").ending(), 0)
		Contains(t, r.chat.Grants(ownersChat).Text.String(), "no session grants")
		Equal(t, "ledger", r.history(), "asked owner_allow asked session_grant asked")
	})
}

func TestDelayHoldsOnlyCardsWithALivePrompt(t *testing.T) {
	const delay = 20 * time.Second
	run(t, func(o *approval.Options) { o.Delay = delay }, func(t *testing.T, r *rig) {
		quick := r.bash("make quick")
		r.bash("make slow")
		r.bash("make subagent", `"agent_id":"a1"`)
		pass(delay - time.Nanosecond)
		Equal(t, "early cards", len(r.find("make")), 1)
		Equal(t, "subagent's cards", len(r.find("make subagent")), 1)

		r.event("PostToolUse", `"tool_name":"Bash","tool_input":{"command":"make quick"}`)
		pass(time.Nanosecond)
		Equal(t, "quick ending", quick.ending(), action.AnsweredElsewhere)
		Equal(t, "quick cards", len(r.find("make quick")), 0)
		Equal(t, "slow cards", len(r.find("make slow")), 1)
	})
}
