package approval_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	"approvalbot/internal/approval/cards"
	"approvalbot/internal/ledger"
	. "approvalbot/test/kit"
)

// A parker is a client that parks. Its fields are read once the broker is at rest.
type parker struct {
	leave  context.CancelFunc
	done   chan struct{}
	asks   int
	allows int
}

func (p *parker) isOver() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// prompt asks anew whenever that is wanted, after the time that a fresh context takes.
func (r *rig) prompt(payload []byte, surveyTime time.Duration) *parker {
	ctx, leave := context.WithCancel(r.t.Context())
	p := &parker{leave: leave, done: make(chan struct{})}
	go func() {
		defer close(p.done)
		var parked *approval.Parking
		for {
			asked := request(payload)
			asked.Parks = true
			asked.Resumes = parked
			p.asks++
			verdict := r.Ask(ctx, asked)
			if verdict.Grant.Spend(asked) {
				p.allows++
			}
			parked = verdict.Parked
			if parked == nil || parked.Wait() != 0 {
				return
			}
			time.Sleep(surveyTime)
		}
	}()
	synctest.Wait()
	return p
}

func TestAnExpiredCardIsAskedAgain(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		p := r.prompt(Bash("make one"), 0)
		first := r.card("make one")
		pass(timeout)
		parked := r.card("make one")
		Equal(t, "state", r.State(), approval.State{Parked: 1})
		Equal(t, "buttons", len(slices.Concat(parked.Buttons...)), 1)
		Contains(t, r.tap(first, "Allow once").words(), "Expired", "Ask again")
		Contains(t, r.reply(owner, parked, "yes").words(), "Ask again")
		Contains(t, r.press(stranger, parked, parked.token("Ask again")).words(), "not an operator")

		r.tap(parked, "Ask again")
		r.tap(parked, "Ask again")
		r.tap(first, "Allow once")
		Equal(t, "allows by an old token", p.allows, 0)
		Equal(t, "buttons of the old card", len(r.find("make one")[0].Buttons), 0)
		r.tap(r.card("make one"), "Allow once")
		Equal(t, "allows", p.allows, 1)
		Equal(t, "history", r.history(), "asked timeout asked owner_allow")
	})
}

func TestAParkedRequestEndsWithItsPrompt(t *testing.T) {
	const call = `"tool_name":"Bash","tool_input":{"command":"make one"},"tool_use_id":"t1"`
	for words, end := range map[string]func(*rig, *parker){
		"Answered at the terminal": func(r *rig, _ *parker) { r.event("PostToolUse", call) },
		"turn is over":             func(r *rig, _ *parker) { r.event("Stop", `"stop_hook_active":false`) },
		"asker is gone":            func(_ *rig, p *parker) { p.leave() },
		"approvalbot stopped":      func(r *rig, _ *parker) { r.Close(context.Background()) },
	} {
		run(t, nil, func(t *testing.T, r *rig) {
			p := r.prompt(Bash("make one"), 0)
			pass(timeout)
			r.tap(r.card("make one"), "Ask again")
			r.tap(r.card("make one"), "Use terminal")
			end(r, p)
			pass(0)
			Equal(t, "over", p.isOver(), true)
			Contains(t, r.card("make one").text(), "Handed back", words)
			Equal(t, "buttons", len(r.card("make one").Buttons), 0)
			Equal(t, "history", r.history(), "asked timeout asked handed_back")
		})
	}
}

func TestATimedStayEndsByItself(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		r.Arrive(cards.Actor{ID: owner}, "", time.Now().Add(time.Minute))
		r.Arrive(cards.Actor{ID: owner}, "", time.Now().Add(2*time.Hour))
		r.prompt(Bash("make one"), 0)
		pass(2*time.Hour - time.Second)
		Equal(t, "state", r.State(), approval.State{Parked: 1, Here: true})
		Equal(t, "cards", len(r.find("make one")), 0)
		pass(time.Second)
		Equal(t, "state", r.State(), approval.State{Open: 1})
		Equal(t, "stored", r.Journal.Stays() != nil, false)
	})
}

func TestPendingFetchesCards(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		r.setHere(true)
		p := r.prompt(Bash("make one"), 0)
		list := func() message {
			return message{Message: r.chat.Pending(ownersChat), at: cards.Place{Chat: owner, Message: 99}}
		}
		stale := list()
		Contains(t, stale.text(), "make one", "Parked")
		r.tap(stale, "Show 1")
		old := r.card("make one")
		Contains(t, r.tap(stale, "Show 1").words(), "newer card")

		r.tap(list(), "Show 1")
		copies := r.find("make one")
		Contains(t, copies[0].text(), "Moved")
		Equal(t, "buttons of the old copy", len(copies[0].Buttons), 0)
		Contains(t, r.tap(old, "Allow once").words(), "stale")
		r.tap(copies[1], "Allow once")
		Equal(t, "allows", p.allows, 1)
		Equal(t, "history", r.history(), "asked handed_back asked owner_allow")
	})
}

func TestACardThatNeverArrivedIsSentAnew(t *testing.T) {
	for name, trigger := range map[string]func(*rig){
		"when Telegram returns": func(r *rig) { r.Reachable() },
		"after a pause":         func(*rig) { pass(time.Minute) },
	} {
		run(t, nil, func(t *testing.T, r *rig) {
			r.set(owner, line{down: true})
			r.prompt(Bash("make one"), 0)
			r.set(owner, line{})
			trigger(r)
			pass(0)
			r.tap(r.card("make one"), "Deny")
			Equal(t, "history "+name, r.history(), "asked send_failure asked owner_deny")
		})
	}
}

func TestParkedRequestsCountAgainstTheLimits(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		r.setHere(true)
		for i := range approval.MaxOpenSession {
			r.prompt(Bash(fmt.Sprint("make ", i)), 0)
		}
		Equal(t, "one more", r.bash("make more").ending(), action.Refused)
		r.setHere(false)
		pass(0)
		Equal(t, "state", r.State(), approval.State{Open: approval.MaxOpenSession})
	})
}

func TestAnyOrderOfEventsAllowsAParkedRequestAtMostOnce(t *testing.T) {
	var allows, mostAsks int
	for seed := range uint64(60) {
		run(t, twoOperators, func(t *testing.T, r *rig) {
			s := &story{rig: r, Rand: rand.New(rand.NewPCG(seed, 14))}
			p := r.prompt(Bash("make one"), pick(s, 0, 5*time.Second))
			var seen []message // as they once read, so that old buttons are pressed too
			var gone, saidYes bool
			for range 40 {
				seen = append(seen, r.find("make one")...)
				switch n := s.IntN(60); {
				case n == 0:
					gone = true
					p.leave()
				case n == 1 && r.State().Open+r.State().Parked > 0:
					gone = true
					r.event("Stop", `"stop_hook_active":false`)
				case n < 8:
					r.setHere(s.IntN(2) == 0)
				case n < 12:
					r.set(pick(s, owner, partner), line{lag: pick(s, 0, 7*time.Second), down: s.IntN(4) == 0})
					r.Reachable()
				case n < 24:
					time.Sleep(pick(s, time.Second, 10*time.Second, timeout))
				case n < 28 && r.State().Open+r.State().Parked > 0:
					r.tap(message{Message: r.chat.Pending(ownersChat), at: cards.Place{Chat: owner}}, "Show 1")
				case len(seen) > 0:
					m := pick(s, seen[max(0, len(seen)-12):]...)
					label := pick(s, "Ask again", "Ask again", "Use terminal", "Allow once")
					saidYes = saidYes || label == "Allow once" && m.token(label) != "" && !gone
					r.press(m.at.Chat, m, m.token(label))
				}
				pass(0)
			}
			r.Close(context.Background())
			pass(time.Minute)

			if !p.isOver() || p.allows > 1 || p.allows == 1 && !saidYes {
				t.Errorf("seed %d: over %t, with %d allows; a yes was given: %t", seed, p.isOver(), p.allows, saidYes)
			}
			checkParkedStory(r, p)
			allows += p.allows
			mostAsks = max(mostAsks, p.asks)
		})
	}
	if allows == 0 || mostAsks < 4 {
		t.Errorf("the seeds reached %d allows, and at most %d asks of one request", allows, mostAsks)
	}
}

// checkParkedStory holds that each ask has its two rows, and that nothing is left behind.
func checkParkedStory(r *rig, p *parker) {
	t := r.t
	rows := r.rows()
	Equal(t, "rows", len(rows), 2*p.asks)
	for pair := range slices.Chunk(rows, 2) {
		Equal(t, "events", pair[0].Event+" "+pair[1].Event, ledger.Asked+" "+ledger.Answered)
		Equal(t, "approval", pair[0].ApprovalRef, pair[1].ApprovalRef)
	}
	Equal(t, "allows in the ledger", strings.Count(r.history(), "owner_allow"), p.allows)
	for _, m := range r.find("make one") {
		if m.confirmed && !m.missed && len(m.Buttons) > 0 {
			t.Errorf("a card keeps its buttons:\n%s", m.text())
		}
	}
	Equal(t, "files kept for a restart", len(Must(os.ReadDir(filepath.Join(r.dir, "open-requests")))), 0)
}

func TestAskAgainBringsACardThoughAGrantNowCoversIt(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		p := r.prompt(Bash("make one"), 0)
		r.tap(r.card("make one"), "Use terminal")
		parked := r.card("make one")
		r.bash("make one")
		r.tap(r.card("make one"), "Allow for session")
		r.tap(parked, "Ask again")
		Equal(t, "allows", p.allows, 0)
		Equal(t, "state", r.State(), approval.State{Open: 1})
	})
}
