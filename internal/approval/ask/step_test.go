package ask_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/ask"
	"approvalbot/internal/approval/decide"
	"approvalbot/internal/approval/routing"
	"approvalbot/internal/fingerprint"
	"approvalbot/test/kit"
)

const (
	timeout  = time.Hour
	outsider = 9
)

// A story plays events on one ask, and keeps what only the test knows of them.
type story struct {
	*rapid.T
	ask.Ask
	now   time.Time
	route routing.Route // as the files have it

	calls    []ask.Call // under way
	checking bool       // the pins
	messages int

	approvers []int64 // who were approvers at every moment that the ask was told of
	quorum    int     // the highest that it was told of
	saidYes   map[int64]bool
	saidNo    bool
	edited    map[int64]bool // who sent a sound edit
	responses map[uint64]int
	settles   int
	releases  int
}

func newStory(t *rapid.T) *story {
	signer := ask.Signer{Key: fingerprint.NewKey(), ID: fingerprint.NewID()}
	s := &story{T: t, now: time.Unix(1e9, 0), saidYes: map[int64]bool{}, edited: map[int64]bool{}, responses: map[uint64]int{}}
	s.route = routing.Route{Chats: []int64{1, 2, 3}, Approvers: []int64{1, 2, 3}, Quorum: rapid.IntRange(1, 3).Draw(t, "quorum")}
	s.approvers, s.quorum = s.route.Approvers, s.route.Quorum
	offer := ask.Offer{Allowable: true, Cut: s.oneIn(8), HasTerminal: s.oneIn(2), Grants: []ask.Verb{ask.AllowSession}}
	offer.Editing = rapid.SampledFrom([]ask.Editing{ask.AsShellText, ask.EditingOff, ask.NotEditable}).Draw(t, "editing")
	s.Terms = ask.Terms{Signer: signer, Offer: offer, Deadline: s.now.Add(timeout), Parks: s.oneIn(2), ResendAfter: time.Minute}
	s.play(ask.Decided{Decision: decide.Decision{Kind: decide.Ask, Route: s.route}})
	s.play(ask.Recorded{})
	return s
}

func (s *story) oneIn(n int) bool { return rapid.IntRange(1, n).Draw(s.T, "chance") == n }

// currentRoute notes that the ask is told of the route.
func (s *story) currentRoute() routing.Route {
	s.approvers = slices.DeleteFunc(slices.Clone(s.approvers), func(id int64) bool { return !s.route.Admits(id) })
	s.quorum = max(s.quorum, s.route.Quorum)
	return s.route
}

func (s *story) play(event ask.Event) {
	before := fmt.Sprint(s.Ask)
	next, effects := ask.Step(s.Ask, s.now, event)
	if fmt.Sprint(s.Ask) != before {
		s.Fatalf("%T changed the ask that it was given", event)
	}
	if s.settles > 0 && next.Outcome != s.Outcome {
		s.Fatalf("%T changed the outcome", event)
	}
	s.Ask = next
	for _, effect := range effects {
		switch effect := effect.(type) {
		case ask.Call:
			s.calls = append(s.calls, effect)
		case ask.CheckPins:
			s.checking = true
		case ask.Respond:
			s.responses[effect.To.Ticket]++
		case ask.Release:
			s.releases++
		case ask.Settle:
			s.settles++
			s.checkOutcome(event)
		case ask.Give:
			if !s.Outcome.Ending.Allows() || s.quorum > 1 {
				s.Fatal("a grant was given without an allow by one person")
			}
		}
	}
}

func (s *story) checkOutcome(event ask.Event) {
	if s.Outcome.Ending == action.Denied && !s.saidNo {
		s.Fatal("nobody denied")
	}
	by := s.Outcome.By.ID
	mayEdit := s.Offer.Editing == ask.AsShellText && s.quorum == 1 && s.edited[by] && slices.Contains(s.approvers, by)
	if isEdit := s.Outcome.Ending == action.Edited; isEdit && !mayEdit || isEdit != (s.Outcome.Command == "ls") {
		s.Fatalf("it ended as %+v", s.Outcome)
	}
	if s.Outcome.Ending == action.HandedBack && !s.Offer.HasTerminal {
		s.Fatal("it was handed back to no prompt")
	}
	if !s.Outcome.Ending.Allows() {
		return
	}
	if confirmed, ok := event.(ask.Confirmed); !ok || !confirmed.Holds || !s.now.Before(s.Deadline) {
		s.Fatalf("allowed by %+v", event)
	}
	counted := map[int64]bool{}
	for _, decider := range s.Deciders() {
		if s.saidYes[decider.ID] && slices.Contains(s.approvers, decider.ID) {
			counted[decider.ID] = true
		}
	}
	if len(counted) < s.quorum {
		s.Fatalf("allowed by %v, where %d of %v must", s.Deciders(), s.quorum, s.approvers)
	}
}

// answer sends a true answer, or one that is spoilt in one way.
func (s *story) answer(t *rapid.T) {
	card := rapid.SampledFrom(s.Cards).Draw(t, "card")
	verb := rapid.SampledFrom([]ask.Verb{ask.AllowOnce, ask.AllowOnce, ask.AllowOnce, ask.AllowSession, ask.ShowAll, ask.AskAgain, ask.Deny}).Draw(t, "verb")
	ans := ask.Answer{Ticket: uint64(len(s.responses)), By: ask.Actor{ID: card.Place.Chat}, On: card.Place, Seen: ask.Seen{IsCard: true}}
	ans.Token = s.Signer.Token(ask.Button{Verb: verb})
	isYes := verb == ask.AllowOnce || verb == ask.AllowSession
	switch rapid.IntRange(0, 11).Draw(t, "spoilt") {
	case 1:
		ans.By.ID = outsider
	case 2:
		ans.Token = ask.Signer{Key: s.Signer.Key, ID: fingerprint.NewID()}.Token(ask.Button{Verb: verb})
		isYes = false
	case 3:
		ans.Seen.IsCard = false
		isYes = false
	case 4:
		ans.On.Message = 1000
		isYes = false
	case 5:
		text := rapid.SampledFrom([]string{"yes", "not ok", "no, yes"}).Draw(t, "reply")
		ans.Token, ans.Reply = "", &ask.Reply{Message: len(s.responses) + 1, Text: text}
		isYes = text == "yes"
		s.saidNo = s.saidNo || text == "no, yes"
	case 6:
		text := rapid.SampledFrom([]string{"Run: ls", "run: ⟦masked⟧"}).Draw(t, "edit")
		ans.Token, ans.Reply = "", &ask.Reply{Message: len(s.responses) + 1, Text: text}
		isYes = false
		s.edited[ans.By.ID] = s.edited[ans.By.ID] || text == "Run: ls"
	}
	s.saidYes[ans.By.ID] = s.saidYes[ans.By.ID] || isYes
	s.saidNo = s.saidNo || verb == ask.Deny
	s.responses[ans.Ticket] = 0
	s.play(ask.Answered{Answer: ans, Route: s.currentRoute()})
}

func (s *story) returnCall(failed bool) {
	i := rapid.IntRange(0, len(s.calls)-1).Draw(s.T, "call")
	returned := ask.Returned{Call: s.calls[i], Place: s.calls[i].Place, Failed: failed}
	s.calls = slices.Delete(s.calls, i, i+1)
	if returned.Call.Job == ask.Send || returned.Call.Job == ask.Move {
		s.messages++
		returned.Place.Message = s.messages
	}
	s.play(returned)
}

func (s *story) happen(t *rapid.T) {
	switch n := rapid.IntRange(0, 39).Draw(t, "event"); {
	case n < 14 && len(s.calls) > 0:
		s.returnCall(s.oneIn(10))
	case n < 18 && s.checking:
		s.checking = false
		s.play(ask.Confirmed{Holds: !s.oneIn(4), Route: s.currentRoute()})
	case n == 34 && s.oneIn(4):
		s.play(ask.Arrived{By: ask.Actor{ID: 1}, Route: s.currentRoute()})
	case n == 35:
		s.play(ask.Decided{Decision: decide.Decision{Kind: decide.AlreadyAllowed}}) // too late to count
	case n == 36:
		s.route.Quorum = rapid.IntRange(1, 3).Draw(t, "quorum")
		s.route.Approvers = rapid.SampledFrom([][]int64{{1, 2, 3}, {1, 2}, {2, 3, outsider}}).Draw(t, "approvers")
	case n == 37:
		s.now = s.now.Add(rapid.SampledFrom([]time.Duration{time.Second, time.Minute, timeout}).Draw(t, "time"))
	case n == 38:
		s.play(ask.Ticked{})
	case n == 39 && s.oneIn(3):
		s.play(ask.Ended{Why: rapid.SampledFrom([]action.Ending{action.Cancelled, action.Changed, action.AllowedOnce, action.AlreadyAllowed}).Draw(t, "why")})
	default:
		s.answer(t)
	}
}

func TestAnyOrderOfEventsSettlesOnceAndAllowsOnlyOnAQuorumOfYeses(t *testing.T) {
	endings := map[action.Ending]bool{}
	kit.Property(t, "600", func(t *rapid.T) {
		s := newStory(t)
		for range 40 {
			s.happen(t)
		}
		s.play(ask.Ended{Why: action.Stopped})
		if s.settles != 1 || s.releases != 1 || s.Phase != ask.Settled {
			t.Fatalf("it settled %d times, and was released %d times", s.settles, s.releases)
		}
		for ticket, count := range s.responses {
			if count != 1 {
				t.Fatalf("answer %d had %d responses", ticket, count)
			}
		}
		endings[s.Outcome.Ending] = true
	})
	for _, e := range []action.Ending{
		action.AllowedOnce, action.AllowedForSession, action.Denied, action.TimedOut, action.Changed, action.Refused, action.Unreachable, action.Stopped, action.HandedBack, action.Edited,
	} {
		if !endings[e] {
			t.Errorf("no story ended as %q", e)
		}
	}
}
