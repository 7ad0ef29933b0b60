package ask

import (
	"slices"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/decide"
	"approvalbot/internal/approval/grants"
	"approvalbot/internal/approval/questions"
	"approvalbot/internal/approval/routing"
	"approvalbot/internal/clock"
)

// A step is one event's work on a copy of an ask.
type step struct {
	Ask
	now     time.Time
	effects []Effect
}

// Step returns what an event makes of an ask, and what must be done about it. It leaves a as it is.
func Step(a Ask, now time.Time, event Event) (Ask, []Effect) {
	s := &step{Ask: a, now: now}
	s.Cards = slices.Clone(a.Cards)
	s.held = slices.Clone(a.held)
	if s.IsOpen() && clock.Passed(s.Deadline, now) {
		s.settle(Outcome{Ending: action.TimedOut})
	}
	switch e := event.(type) {
	case Decided:
		s.admit(e.Decision)
	case Recorded:
		s.recorded = true
	case Answered:
		s.reroute(e.Route)
		s.receive(e)
	case Fetched:
		s.fetch(e)
	case Confirmed:
		s.reroute(e.Route)
		s.confirmed(e.Holds)
	case Arrived:
		s.narrow(e.Route)
		if (s.Offer.HasTerminal || s.Offer.Appeal) && s.Route.DecidesAlone(e.By.ID) {
			s.settle(Outcome{Ending: action.HandedBack, By: e.By})
		}
	case Ended:
		s.end(e)
	case Halted:
		s.halt(e.By)
	case Recalled:
		s.recall()
	case Ticked:
		s.tick(e.Attended)
	case Returned:
		s.returned(e)
	case Retired:
		s.retired(e.Place)
	}
	s.takeHeld()
	s.startJobs()
	return s.Ask, s.effects
}

func (s *step) do(effect Effect) { s.effects = append(s.effects, effect) }

func (s *step) admit(d decide.Decision) {
	if s.Phase != New {
		return
	}
	s.Route = d.Route
	switch d.Kind {
	case decide.Ask:
		s.Phase = Open
		for _, chat := range d.Route.Chats {
			s.Cards = append(s.Cards, Card{Place: Place{Chat: chat}, Job: Send})
		}
	case decide.Covered:
		s.settle(Outcome{Ending: action.Repeated, Scope: d.Grants[0].Scope})
	case decide.AlreadyAllowed:
		s.settle(Outcome{Ending: action.AlreadyAllowed, Yes: d.Yes})
	case decide.RuledOut:
		s.settle(Outcome{Ending: action.RuledOut})
	case decide.Halted:
		s.settle(Outcome{Ending: action.Halted, Stops: s.Offer.HasTurn})
	case decide.HandBack:
		s.Phase = Open // so that it can be parked, and asked once the operator has left
		s.settle(Outcome{Ending: action.HandedBack})
	case decide.TerminalOnly:
		s.settle(Outcome{Ending: action.HandedBack})
	default:
		s.settle(Outcome{Ending: action.Refused, Reason: d.Why, RouteUnmet: d.Kind == decide.Unmet})
	}
}

// narrow holds the ask to the route of this moment as well as to the earlier ones. So a change can
// take approvers away or raise the quorum, and never the reverse. Whoever is taken away loses their yes.
func (s *step) narrow(now routing.Route) {
	if !s.IsOpen() {
		return
	}
	before := s.Ask
	s.Route = s.Route.Narrowed(now)
	s.Yeses = slices.DeleteFunc(slices.Clone(s.Yeses), func(earlier Actor) bool { return !s.Route.Admits(earlier.ID) })
	if s.Route.Quorum != before.Route.Quorum || len(s.Yeses) != len(before.Yeses) {
		s.redrawAll()
	}
}

// reroute narrows the route, and denies the request if that can no longer be met.
func (s *step) reroute(now routing.Route) {
	s.narrow(now)
	if why := s.Route.Unmet(); why != "" {
		s.settle(Outcome{Ending: action.Refused, Reason: why, RouteUnmet: true})
	}
}

// perform does what a button stands for. Its caller has found the button on the card.
func (s *step) perform(c *Card, button Button, ans Answer) Saying {
	switch button.Verb {
	case AllowOnce:
		return s.yes(Yes{Answer: ans, Ending: action.AllowedOnce})
	case AllowTurn:
		return s.yes(Yes{Answer: ans, Ending: action.AllowedForTurn})
	case AllowSession:
		return s.yes(Yes{Answer: ans, Ending: action.AllowedForSession, Scope: grants.Exact})
	case AllowSimilar:
		return s.yes(Yes{Answer: ans, Ending: action.AllowedForSession, Scope: grants.Similar})
	case AllowEdits:
		return s.yes(Yes{Answer: ans, Ending: action.AllowedForSession, Scope: grants.Edits})
	case Choose:
		return s.answerQuestion(s.Questions.Press(button.Choice), ans.By)
	case UseTerminal:
		s.settle(Outcome{Ending: action.HandedBack, By: ans.By})
		return Done
	case ShowAll:
		c.Rest = Wanted
		return SendingRest
	case ShowDiff:
		c.Diff = Wanted
		return SendingDiff
	}
	return s.deny(ans, "")
}

// later stands for a response that another event will bring.
const later Saying = -1

// yes counts an approver's allow. The one that completes the quorum has the pins checked.
func (s *step) yes(y Yes) Saying {
	if !slices.ContainsFunc(s.Said, y.Answer.By.is) {
		s.Said = append(slices.Clip(s.Said), y.Answer.By)
	}
	switch {
	case slices.ContainsFunc(s.Yeses, y.Answer.By.is):
		return AlreadyAllowed
	case !s.oneYesShort():
		s.Yeses = append(slices.Clip(s.Yeses), y.Answer.By)
		s.redrawAll()
		return Counted
	}
	s.Phase = Confirming
	s.LastYes = y
	s.do(CheckPins{})
	return later
}

func (s *step) oneYesShort() bool { return len(s.Yeses)+1 >= s.Route.Quorum }

// confirmed allows the request if its pins hold, and the last yes still completes the quorum.
func (s *step) confirmed(pinsHold bool) {
	if s.Phase != Confirming {
		return
	}
	y := s.LastYes
	s.Phase = Open
	says := Done
	switch {
	case !s.Route.Admits(y.Answer.By.ID):
		says = NotApprover
	case !pinsHold:
		says = Unconfirmed
	case !s.oneYesShort():
		says = s.yes(y)
	default:
		if y.Scope != "" {
			s.do(Give{Scope: y.Scope, By: y.Answer.By, Until: s.now.Add(grants.Life)})
		}
		s.settle(Outcome{Ending: y.Ending, By: y.Answer.By, Scope: y.Scope})
	}
	s.do(Respond{To: y.Answer, Says: says})
}

// answerQuestion settles the ask once its last question is answered. A question is never due under a quorum.
func (s *step) answerQuestion(progress questions.Progress, by Actor) Saying {
	switch progress {
	case questions.NothingChosen:
		return ChooseFirst
	case questions.Toggled:
		s.redrawAll()
		return Toggled
	case questions.Next:
		s.advancedBy = by.ID
		s.redrawAll()
		return NextQuestion
	}
	s.settle(Outcome{Ending: action.Answered, By: by})
	return Done
}

func (s *step) deny(ans Answer, reason string) Saying {
	s.settle(Outcome{Ending: action.Denied, By: ans.By, Reason: reason, Stops: s.stops(ans)})
	return Done
}

// end takes the request away. Whatever the event says, it allows nothing.
func (s *step) end(e Ended) {
	if e.Why.Allows() {
		e.Why = action.Cancelled
	}
	s.settle(Outcome{Ending: e.Why, Reason: e.Reason})
	if s.Phase == Parked {
		s.Phase = Settled
		s.Parking.Sequel = e.Why
		s.do(Release{})
	}
}

// settle gives the ask its outcome, unless it has one.
func (s *step) settle(o Outcome) {
	if s.Phase == Parked || s.Phase == Settled {
		return
	}
	was := s.Phase
	o.At = s.now
	o.YesVoided = was == Confirming && o.Ending == action.Changed
	s.Outcome = o
	s.Phase = Settled
	if was != New && s.Parks && o.Ending.LeavesPromptUp() {
		s.Phase = Parked
	}
	s.do(Settle{})
	switch {
	case o.YesVoided:
		s.do(Respond{To: s.LastYes.Answer, Says: PinsChanged})
	case was == Confirming:
		s.do(Respond{To: s.LastYes.Answer, Says: TooLate})
	}
	if s.Phase == Settled {
		s.do(Release{})
	}
}

func (s *step) recall() {
	if s.Phase == Parked && !s.Parking.Recalled {
		s.Parking.Recalled = true
		s.do(Recall{})
	}
}
