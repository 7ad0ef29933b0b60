package approval_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	codex "approvalbot/internal/providers/codex/payload"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/requests"
)

func codexRequestZero(command string) *approval.Request {
	return requests.Live(codex.ReadApp(fmt.Appendf(nil, `{"name":"server 0","method":"item/commandExecution/requestApproval","cwd":"/home/dev/shop",
		"params":{"threadId":"t1","turnId":"u1","itemId":"i1","command":%s}}`, JSON(command))))
}

func TestTapAfterTheDeadlineReadsExpired(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		a, card := r.bash("make"), r.card("make")
		pass(timeout + time.Second)
		words := strings.ToLower(r.tap(card, "Allow once").words())
		Contains(t, words, "expired")
		Lacks(t, words, "approved", "allowed")
		Equal(t, "spent", a.spend(), false)
		Equal(t, "ledger", r.history(), "asked timeout")
	})
}

func TestSettledRequestIDComesAgainAsANewRequest(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		first, old := r.ask(codexRequestZero("make")), r.card("make")
		r.tap(old, "Allow once")
		Equal(t, "first spent", first.spend(), true)

		second := r.ask(codexRequestZero("make"))
		Equal(t, "cards", len(r.find("make")), 2)
		r.tap(old, "Allow once")
		r.press(owner, r.card("make"), old.token("Allow once"))
		Equal(t, "ending after the old token", second.ending(), 0)
		r.tap(r.card("make"), "Deny")
		Equal(t, "ledger", r.history(), "asked owner_allow asked owner_deny")
	})
}

func TestChangedRequestVoidsTheOldToken(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		first, old := r.ask(codexRequestZero("make test")), r.card("make test")
		second := r.ask(codexRequestZero("make deploy"))
		Equal(t, "first ending", first.ending(), action.Changed)
		Contains(t, r.tap(old, "Allow once").words(), "the request changed")
		r.press(owner, r.card("make deploy"), old.token("Allow once"))
		r.reply(owner, old, "yes")
		Equal(t, "second ending", second.ending(), 0)

		r.tap(r.card("make deploy"), "Allow once")
		Equal(t, "first spent", first.spend(), false)
		Equal(t, "second spent", second.spend(), true)
	})
}

func TestGrantSpendsOnceAndOnlyOnItsRequest(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		a := r.bash("make")
		r.tap(r.card("make"), "Allow once")
		Equal(t, "ending", a.ending(), action.AllowedOnce)
		grant, copied := a.verdict.Grant, a.verdict.Grant
		var decoded approval.Result
		Check(json.Unmarshal(Must(json.Marshal(a.verdict)), &decoded))
		elsewhere := *a.Request
		elsewhere.Origin.Remote = true

		Equal(t, "zero", approval.Grant{}.Spend(a.Request), false)
		Equal(t, "decoded", decoded.Grant.Spend(a.Request), false)
		Equal(t, "another command", grant.Spend(request(Bash("make install"))), false)
		Equal(t, "another session", grant.Spend(request(Bash("make", `"session_id":"s2"`))), false)
		Equal(t, "another host", grant.Spend(&elsewhere), false)
		Equal(t, "its own request", grant.Spend(a.Request), true)
		Equal(t, "a copy", copied.Spend(a.Request), false)
	})
}

func TestReplyWords(t *testing.T) {
	type outcome struct {
		ending action.Ending
		reason string
	}
	for want, replies := range map[outcome][]string{
		{action.AllowedOnce, ""}:             {"yes", "y", "ok", "allow", "approve", "go ahead", "승인", "허용", "YES!", " Ok. ", "Go \n ahead"},
		{action.Denied, ""}:                  {"no", "n", "deny", "reject", "cancel", "stop", "거절", "취소", "No.", " STOP! "},
		{action.Denied, "no, don't approve"}: {"no, don't approve"},
		{action.Denied, "Stop: use main"}:    {" Stop: use main"},
		{action.Denied, "no yes"}:            {"no yes"},
		{}: {"", "not ok", "do not allow", "never allow all", "allow all", "yes?", "yes no", "yes, but not main", "okay", "ok...",
			"nope", "now", "y\u200bes", "승인 안 함", "👍"},
	} {
		run(t, nil, func(t *testing.T, r *rig) {
			for _, text := range replies {
				a := r.bash("make")
				words := r.reply(owner, r.card("make"), text).words()
				got := outcome{ending: a.ending()}
				if got.ending == 0 {
					Contains(t, words, "Nothing was decided", "Reply with")
				} else {
					got.reason = a.verdict.Reason
				}
				Equal(t, fmt.Sprintf("reply %q", text), got, want)
			}
		})
	}
}

func TestAnswerWaitsForItsCardsSend(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		r.set(owner, line{lag: time.Second})
		a, card := r.bash("make"), r.card("make")
		r.reply(owner, card, "no")
		for range 100 {
			if got := r.tap(card, "Allow once"); len(got) > 0 && (<-got).Orphan {
				t.Fatal("a card whose send has not returned was taken for an orphan")
			}
		}
		pass(time.Second)
		Equal(t, "ending", a.ending(), action.Denied)
	})
}

func TestLateTapOnACopyStillBeingSentLearnsTheEnding(t *testing.T) {
	both := func(o *approval.Options) { o.Operators = func() []int64 { return []int64{owner, partner} } }
	run(t, both, func(t *testing.T, r *rig) {
		r.set(partner, line{lag: time.Second, lost: true})
		a := r.bash("make")
		cards := map[int64]message{}
		for _, card := range r.find("make") {
			cards[card.at.Chat] = card
		}
		r.tap(cards[owner], "Deny")
		late := <-r.tap(cards[partner], "Allow once")
		Contains(t, late.Text.String(), "Already settled", "Denied")
		Equal(t, "its buttons go", late.Orphan, true)
		Equal(t, "spent", a.spend(), false)
	})
}

func TestConfirmDoesNotOvertakeAnEarlierTap(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		a := r.ask(request(Tool("AskUserQuestion",
			`{"questions":[{"question":"Drop which?","multiSelect":true,"options":[{"label":"users"},{"label":"cache"}]}]}`)))
		r.tap(r.card("Drop which?"), "cache")
		r.set(owner, line{lag: time.Second})
		r.tap(r.card("Drop which?"), "users")
		r.tap(r.card("Drop which?"), "✓ users")
		r.tap(r.card("Drop which?"), "Confirm")
		pass(time.Second)
		Equal(t, "ending", a.ending(), action.Answered)
		Equal(t, "options", fmt.Sprint(a.verdict.Answers[0].Options), "[1]")
	})
}

func TestAskDuringAStopIsAccountedFor(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		r.bash("make")
		r.tap(r.card("make"), "Allow for session")
		r.Close(context.Background())
		Equal(t, "ending", r.bash("make").ending(), action.Stopped)
		Equal(t, "ledger", r.history(), "asked owner_allow asked shutdown")
	})
}
