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
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/cards"
	"approvalbot/internal/ledger"
	. "approvalbot/test/kit"
)

// A subject is one request, and what the test alone knows to have been done to it.
type subject struct {
	*asker
	command  string
	session  string
	opened   time.Time
	deadline time.Time
	gone     bool                      // its asker left, or its turn ended
	given    map[action.Ending]bool    // what valid answers asked for
	answered map[cards.Place]time.Time // the cards that they were given on, and when first
	seen     []message                 // every card with buttons, as it once read
}

// A story is a random order of events.
type story struct {
	*rig
	*rand.Rand
	subjects  []*subject
	responses []response
}

func pick[T any](s *story, from ...T) T { return from[s.IntN(len(from))] }

func (s *story) open() {
	n := len(s.subjects)
	u := &subject{command: fmt.Sprintf("echo request-%d.", n), session: fmt.Sprintf(`"session_id":"s%d"`, n%2),
		opened: time.Now(), deadline: time.Now().Add(timeout), given: map[action.Ending]bool{}, answered: map[cards.Place]time.Time{}}
	r := request(Bash(u.command, u.session))
	if s.IntN(2) == 0 {
		r.Confirm = confirmsAfter(pick(s, 0, 3*time.Second))
	}
	u.asker = s.ask(r)
	u.seen = s.find(u.command)
	slices.SortFunc(u.seen, func(a, b message) int { return int(a.at.Chat - b.at.Chat) })
	s.subjects = append(s.subjects, u)
}

// answer taps or replies on a card as it first read, so that a late one is a replay.
func (s *story) answer(u *subject) {
	m, who := pick(s, u.seen...), pick(s, owner, partner)
	valid := func(e action.Ending) {
		if !u.gone && time.Now().Before(u.deadline) {
			u.given[e] = true
			if u.answered[m.at].IsZero() {
				u.answered[m.at] = time.Now()
			}
		}
	}
	var got response
	switch allow := m.token("Allow once"); s.IntN(12) {
	case 0:
		valid(action.AllowedOnce)
		got = s.press(who, m, allow)
	case 1:
		valid(action.AllowedOnce)
		got = s.reply(who, m, "yes")
	case 2:
		valid(action.Denied)
		got = s.press(who, m, m.token("Deny"))
	case 3:
		valid(action.Denied)
		got = s.reply(who, m, "no, don't approve")
	case 4:
		valid(action.AllowedForSession)
		got = s.press(who, m, m.token("Allow for session"))
	case 5:
		got = s.press(stranger, m, allow)
	case 6:
		Equal(s.t, "response to a stranger's reply", s.reply(stranger, m, "yes").words(), "")
		return
	case 7:
		got = s.reply(who, m, "not ok")
	case 8:
		got = s.press(who, m, allow[:20]+strings.Repeat("A", len(allow)-20))
	case 9:
		m.at.Message += 1000
		got = s.press(who, m, allow)
	case 10:
		m.Text = s.chat.Pending(ownersChat).Text
		got = s.press(who, m, allow)
	default:
		other := pick(s, s.subjects...)
		if other == u || len(other.seen) == 0 {
			return
		}
		got = s.press(who, m, other.seen[0].token("Allow once"))
	}
	s.responses = append(s.responses, got)
}

func (s *story) step() {
	if len(s.subjects) == 0 || s.IntN(8) == 0 {
		for _, chat := range []int64{owner, partner} {
			s.set(chat, line{lag: pick(s, 0, 7*time.Second, 25*time.Second), down: s.IntN(6) == 0, lost: s.IntN(6) == 0})
		}
		s.open()
		return
	}
	switch u, n := pick(s, s.subjects[max(0, len(s.subjects)-2):]...), s.IntN(24); {
	case n == 0:
		u.gone = true
		u.leave()
		pass(0)
	case n == 1:
		for _, other := range s.subjects {
			other.gone = other.gone || other.session == u.session
		}
		s.event("Stop", u.session)
	case n == 2:
		pass(time.Until(u.deadline) + pick(s, -time.Nanosecond, 0, time.Second))
	case n < 7:
		pass(10 * time.Second)
	case len(u.seen) > 0:
		s.answer(u)
	}
}

// checkNothingIsLost holds that a valid answer counts once its card's send has
// returned, and no earlier answer can still be waited for.
func (s *story) checkNothingIsLost() {
	const longestSend = 25*time.Second + 3*time.Second
	const longestLead = 20*time.Second + 3*time.Second // and a client's time to confirm
	for _, u := range s.subjects {
		counts := func(m message) bool {
			when, answered := u.answered[m.at]
			return m.confirmed && answered && time.Since(when) >= longestLead && time.Since(u.opened) >= longestSend
		}
		due := u.gone || !time.Now().Before(u.deadline) || slices.ContainsFunc(s.find(u.command), counts)
		if due && u.ending() == 0 {
			s.t.Fatalf("%s is still open", u.command)
		}
	}
}

func (s *story) checkTheEnd() {
	t, allows := s.t, 0
	reasons := map[string]int{}
	for _, u := range s.subjects {
		e := u.ending()
		allowed := e == action.AllowedOnce || e == action.AllowedForSession
		if (allowed || e == action.Denied) && !u.given[e] {
			t.Errorf("%s ended with an answer that nobody gave: %v", u.command, e)
		}
		Equal(t, "first spend", u.spend(), allowed)
		Equal(t, "second spend", u.spend(), false)
		if reasons[e.Reason()]++; allowed {
			allows++
		}
		for _, m := range s.find(u.command) {
			if m.confirmed && !m.missed && (len(m.Buttons) > 0 || !strings.Contains(m.text(), "» "+e.Error())) {
				t.Errorf("a card does not end with %q:\n%s", e.Error(), m.text())
			}
		}
	}
	for _, got := range s.responses {
		Equal(t, "responses to one answer", len(got), 1)
		if strings.HasPrefix(got.words(), "Allowed") {
			allows--
		}
	}
	Equal(t, "allows, less those that an operator was told of", allows, 0)

	events := map[string]string{}
	for _, row := range s.rows() {
		if events[row.ApprovalRef] += row.Event + " "; row.Event == ledger.Answered {
			reasons[row.Reason]--
		}
	}
	Equal(t, "approvals in the ledger", len(events), len(s.subjects))
	for _, got := range events {
		Equal(t, "rows of an approval", got, "asked answered ")
	}
	for reason, n := range reasons {
		Equal(t, "verdicts less rows for "+reason, n, 0)
	}
	Equal(t, "files kept for a restart", len(Must(os.ReadDir(filepath.Join(s.dir, "open-requests")))), 0)
}

func TestAnyOrderOfEventsSettlesOnce(t *testing.T) {
	const seeds = 40
	endings, played := map[action.Ending]bool{}, 0
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			run(t, twoOperators, func(_ *testing.T, r *rig) {
				s := &story{rig: r, Rand: rand.New(rand.NewPCG(seed, 0))}
				for range 48 {
					s.step()
					s.checkNothingIsLost()
				}
				r.Close(context.Background())
				pass(0)
				s.checkTheEnd()
				for _, u := range s.subjects {
					endings[u.ending()] = true
				}
				played++
			})
		})
	}
	for _, e := range []action.Ending{action.AllowedOnce, action.AllowedForSession, action.Denied, action.TimedOut,
		action.Cancelled, action.TurnOver, action.Unreachable, action.Stopped} {
		if played == seeds && !endings[e] {
			t.Errorf("no seed reached the ending %q", e.Error())
		}
	}
}
