package approval_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	"approvalbot/internal/approval/cards"
	. "approvalbot/test/kit"
)

func twoOperators(o *approval.Options) {
	o.Operators = func() []int64 { return []int64{owner, partner} }
}

// cardIn returns the newest message of a chat that holds part.
func (r *rig) cardIn(chat int64, part string) (card message) {
	for _, m := range r.find(part) {
		if m.at.Chat == chat {
			card = m
		}
	}
	return card
}

func TestLateEventsActOnTheirOwnTurnAndCall(t *testing.T) {
	// A step is an event or "ask", a turn, and a call's id. The last ask is the one judged.
	for steps, want := range map[string]action.Ending{
		"ask p1, PreToolUse p1 t1, PostToolUse p1 t1":                    action.AnsweredElsewhere,
		"ask p1, PostToolUse p1 t1, PreToolUse p1 t1":                    action.AnsweredElsewhere,
		"PostToolUse p1 t1, PreToolUse p1 t1, ask p1, PostToolUse p1 t2": action.AnsweredElsewhere,
		"PreToolUse p1 t1, PreToolUse p2 t2, ask p2, PostToolUse p2 t2":  action.AnsweredElsewhere,
		"PreToolUse p2 t2, ask p2, Stop p1, PostToolUse p2 t2":           action.AnsweredElsewhere,
		"ask p1, Stop p1":           action.TurnOver,
		"ask p2, Stop p1":           0,
		"ask p2, StopFailure p1":    0,
		"ask p2, Interrupt p1":      0,
		"ask p2, PostToolUse p1 t1": 0,
		"ask p1, PostToolUse p1 t1, ask p1, PostToolUse p1 t1":                         0,
		"ask p1, ask p1, PreToolUse p1 t1, PreToolUse p1 t2, PostToolUse p1 t1":        0,
		"ask p1, PreToolUse p1 t1, PreToolUse p1 t2, ask p1, PostToolUseFailure p1 t1": 0,
	} {
		run(t, nil, func(t *testing.T, r *rig) {
			var last *asker
			for step := range strings.SplitSeq(steps, ", ") {
				words := append(strings.Fields(step), "")
				turn := fmt.Sprintf(`"prompt_id":%q`, words[1])
				if words[0] == "ask" {
					last = r.bash("make", turn)
					continue
				}
				r.event(words[0], turn+`,"tool_name":"Bash","tool_input":{"command":"make"},"tool_use_id":`+JSON(words[2]))
			}
			Equal(t, steps, last.ending(), want)
		})
	}
}

func TestSubagentsCallEndsUnderAnotherPrompt(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		a := r.bash("make", `"agent_id":"a1","prompt_id":"p1"`)
		r.event("PostToolUse", `"agent_id":"a1","prompt_id":"p2","tool_name":"Bash","tool_input":{"command":"make"},"tool_use_id":"t1"`)
		Equal(t, "ending", a.ending(), action.AnsweredElsewhere)
	})
}

func TestLateStopSendsNoNotice(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		r.event("UserPromptSubmit", `"prompt_id":"p1"`)
		pass(time.Hour)
		r.event("UserPromptSubmit", `"prompt_id":"p2"`)
		r.event("Stop", `"prompt_id":"p1"`)
		Equal(t, "notices while it works", len(r.find("has finished")), 0)
		r.event("Stop", `"prompt_id":"p2"`)
		Equal(t, "notices at the end", len(r.find("has finished")), 1)
	})
}

func TestTheEarlierAnswerWins(t *testing.T) {
	for _, c := range []struct {
		name, first, second string
		line                line
		want                action.Ending
	}{
		{"a deny", "Deny", "Allow once", line{lag: 12 * time.Second}, action.Denied},
		{"a deny whose send fails", "Deny", "Allow once", line{lag: time.Minute, lost: true}, action.Denied},
		{"an allow", "Allow once", "Use terminal", line{lag: 12 * time.Second}, action.AllowedOnce},
		{"an allow whose pins are not confirmed yet", "Allow once", "Deny", line{lag: 12 * time.Second}, action.Denied},
		{"an allow whose send fails", "Allow once", "Deny", line{lag: time.Second, lost: true}, action.Denied},
		{"an allow whose send hangs", "Allow once", "Deny", line{lag: 10 * time.Minute}, action.Denied},
	} {
		run(t, twoOperators, func(t *testing.T, r *rig) {
			r.set(partner, c.line)
			a := r.bash("make")
			r.set(partner, line{})
			slow, quick := r.cardIn(partner, "make"), r.cardIn(owner, "make")
			r.tap(slow, c.first)
			r.tap(quick, c.second)
			pass(20 * time.Second)
			Equal(t, c.name, a.ending(), c.want)
			pass(time.Hour)
			if c.first == "Deny" {
				Contains(t, r.cardIn(partner, "make").text(), "Denied")
			}
		})
	}
}

func TestCardExpiresOnWaking(t *testing.T) {
	var slept atomic.Int64
	clock := func(o *approval.Options) {
		o.WallClock = func() time.Time { return time.Now().Add(time.Duration(slept.Load())) }
	}
	run(t, clock, func(t *testing.T, r *rig) {
		a := r.bash("make")
		slept.Store(int64(timeout))
		pass(2 * time.Second)
		Equal(t, "ending", a.ending(), action.TimedOut)
		Contains(t, r.card("make").text(), "Expired")
	})
}

const twoQuestions = `{"questions":[{"question":"Which store?","options":[{"label":"disk"}]},{"question":"Drop it?","options":[{"label":"keep"}]}]}`

func TestReplyDoesNotAnswerAQuestionThatJustAppeared(t *testing.T) {
	for name, typeEarly := range map[string]func(*rig) response{
		"while its edit is on the wire": func(r *rig) response {
			r.set(owner, line{lag: time.Second})
			r.tap(r.cardIn(owner, "Which store?"), "disk")
			return r.reply(owner, r.cardIn(owner, "Which store?"), "memory")
		},
		"just after another operator answered": func(r *rig) response {
			r.tap(r.cardIn(partner, "Which store?"), "disk")
			return r.reply(owner, r.cardIn(owner, "Which store?"), "memory")
		},
		"delivered late": func(r *rig) response {
			r.tap(r.cardIn(owner, "Which store?"), "disk")
			card, got := r.cardIn(owner, "Which store?"), make(response, 1)
			r.replies++
			r.Reply(cards.Reply{Actor: cards.Actor{ID: owner}, To: card.at, Quoted: card.text(), Message: r.replies, Text: "memory", BeforeEdit: true}, got.take)
			return got
		},
	} {
		run(t, twoOperators, func(t *testing.T, r *rig) {
			a := r.ask(request(Tool("AskUserQuestion", twoQuestions)))
			got := typeEarly(r)
			pass(3 * time.Second)
			Equal(t, name, a.ending(), 0)
			Contains(t, got.words(), "next question")
			r.reply(owner, r.cardIn(owner, "Which store?"), "only the cache")
			Equal(t, "the later reply", a.verdict.Answers[1].Text, "only the cache")
		})
	}
}

func TestOptionsPreviewIsNamedAsLeftOut(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		r.ask(request(Tool("AskUserQuestion", `{"questions":[{"question":"Which?","options":[{"label":"wide","preview":"mock-up"}]}]}`)))
		Contains(t, r.card("Which?").text(), "previews are left out")
	})
}

func TestHeadlessAgentGetsNoUseTerminal(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		headless := request(Bash("make"))
		headless.Headless = true
		r.ask(headless)
		Equal(t, "its token", r.card("make").token("Use terminal"), "")
	})
}

func TestPanicTouchesOnlyItsOwnRequest(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		tapAndPanic := func(card message, token string) {
			r.chat.Tap(cards.Tap{Actor: cards.Actor{ID: owner}, On: card.at, Text: card.text(), Token: token}, func(cards.Feedback) { panic("under the lock") })
			pass(0)
		}
		broken, decided, other := r.bash("make one"), r.bash("make two"), r.bash("make three")
		allow := r.card("make one").token("Allow once")
		tapAndPanic(r.card("make one"), allow[:20]+strings.Repeat("A", len(allow)-20))
		tapAndPanic(r.card("make two"), r.card("make two").token("Allow once"))
		r.tap(r.card("make three"), "Allow once")

		Equal(t, "the request with no decision", broken.spend(), false)
		Equal(t, "the one that was allowed first", decided.spend(), true)
		Equal(t, "another", other.spend(), true)
		Equal(t, "ledger", r.history(), "asked asked asked refused owner_allow owner_allow")
	})
}
