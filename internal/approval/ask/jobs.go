package ask

import (
	"slices"
	"time"

	"approvalbot/internal/action"
)

// remindAfter is how long a card waits before its one reminder.
const remindAfter = 10 * time.Minute

// A Job is what Telegram is to do for a card.
type Job int

// The jobs.
const (
	Idle Job = iota
	Send
	Edit
	Move // to the bottom of the chat, as a new copy
	SendRest
	SendDiff
	GivenUp // the card could not be sent
)

// A Delivery is the state of the pages that a button asks for.
type Delivery int

// The states.
const (
	Unasked Delivery = iota
	Wanted
	Delivered
)

// A Card is an ask's message in one chat.
type Card struct {
	Place  Place   // its Message is zero until it has arrived
	Copies []Place // other messages that are this card, and may still have its buttons
	Shown  View    // as Telegram last confirmed it
	Job    Job

	Rest, Diff Delivery

	started       bool // its Job has been handed out
	outdated      bool
	fetched       bool
	lastReply     int       // the id of the newest reply that was applied
	questionSince time.Time // when its question was confirmed
}

// isChanging reports whether the card may look other than Shown says.
func (c *Card) isChanging() bool { return c.Job == Send || c.Job == Edit || c.Job == Move }

// fetch has the card moved, unless it is about to arrive anyway.
func (c *Card) fetch() { c.fetched = c.fetched || c.Place.Message != 0 }

// Places returns every message that is known to be this card.
func (c Card) Places() (places []Place) {
	for _, at := range append([]Place{c.Place}, c.Copies...) {
		if at.Message != 0 && !slices.Contains(places, at) {
			places = append(places, at)
		}
	}
	return places
}

func (s *step) cardIn(chat int64) *Card {
	for i := range s.Cards {
		if s.Cards[i].Place.Chat == chat {
			return &s.Cards[i]
		}
	}
	return nil
}

func (s *step) redrawAll() {
	for i := range s.Cards {
		s.Cards[i].outdated = true
	}
}

// startJobs hands out the next job of each card that has none under way.
func (s *step) startJobs() {
	if !s.IsOpen() || !s.recorded || s.now.Before(s.SendAt) {
		return
	}
	for i := range s.Cards {
		c := &s.Cards[i]
		if c.Job == Idle {
			c.Job = c.nextJob()
		}
		if c.Job == Idle || c.Job == GivenUp || c.started {
			continue
		}
		c.started = true
		if c.isChanging() {
			c.outdated = false
			c.fetched = false
		}
		s.do(Call{Job: c.Job, Place: c.Place, View: s.due(c)})
	}
}

func (c *Card) nextJob() Job {
	switch {
	case c.Rest == Wanted:
		return SendRest
	case c.Diff == Wanted:
		return SendDiff
	case c.fetched:
		return Move
	case c.outdated:
		return Edit
	}
	return Idle
}

func (s *step) returned(e Returned) {
	c := s.cardIn(e.Call.Place.Chat)
	if c == nil || !c.started {
		return
	}
	job := c.Job
	c.Job = Idle
	c.started = false
	pages := Delivered
	if e.Failed {
		pages = Unasked // so that their button works again
	}
	switch {
	case job == SendRest:
		c.Rest = pages
		c.outdated = true
	case job == SendDiff:
		c.Diff = pages
		c.outdated = true
	case !e.Failed:
		s.show(c, e)
	case job == Send:
		c.Job = GivenUp
		s.loseCard()
	case job == Move:
		c.outdated = true
	}
}

func (s *step) show(c *Card, e Returned) {
	if e.Call.Job == Move {
		c.Copies = append(slices.Clip(c.Copies), c.Place)
	}
	if e.Call.View.Question != c.Shown.Question {
		c.questionSince = s.now
	}
	c.Place = e.Place
	c.Shown = e.Call.View
	if s.DisplayedAt.IsZero() && s.IsOpen() {
		s.DisplayedAt = s.now
	}
}

// loseCard ends an ask that has too few cards left to be allowed. Where there are several, each approver has their own.
func (s *step) loseCard() {
	left := 0
	for _, c := range s.Cards {
		if c.Job != GivenUp {
			left++
		}
	}
	if left < min(s.Route.Quorum, len(s.Cards)) {
		s.settle(Outcome{Ending: action.Unreachable})
	}
	if left == 0 && s.Phase == Parked && s.Outcome.Ending != action.HandedBack {
		s.Parking.Unseen = true
		s.Parking.resendAt = s.now.Add(s.ResendAfter)
	}
}

func (s *step) retired(at Place) {
	if c := s.cardIn(at.Chat); c != nil {
		c.Copies = slices.DeleteFunc(slices.Clone(c.Copies), func(other Place) bool { return other == at })
	}
}

// fetch brings a card to the bottom of the chat that asks for it, or of every chat if that has none.
func (s *step) fetch(e Fetched) {
	switch s.Phase {
	case Parked:
		s.summon(Answered(e))
		return
	case Settled:
		s.do(Respond{To: e.Answer, Says: TooLate})
		return
	}
	own := s.cardIn(e.Answer.On.Chat)
	says := NoCardHere
	for i := range s.Cards {
		if c := &s.Cards[i]; c.Job != GivenUp && (own == nil || own == c) {
			c.fetch()
			says = Fetching
		}
	}
	s.do(Respond{To: e.Answer, Says: says})
}

// summon has a parked request asked anew, even while the operator is at the terminal.
func (s *step) summon(e Answered) {
	if !e.Route.Admits(e.Answer.By.ID) {
		s.do(Respond{To: e.Answer, Says: NotApprover})
		return
	}
	s.Parking.Summoned = true
	s.recall()
	s.do(Respond{To: e.Answer, Says: AskingAgain})
}

func (s *step) tick(attended bool) {
	if due := s.remindAt(); !due.IsZero() && !s.now.Before(due) {
		s.reminded = true
		for _, c := range s.Cards {
			if c.Place.Message != 0 {
				s.do(Remind{Place: c.Place})
			}
		}
	}
	if due := s.Parking.resendAt; !due.IsZero() && !s.now.Before(due) {
		s.Parking.resendAt = time.Time{}
		if !attended {
			s.recall()
		}
	}
}

func (a Ask) remindAt() time.Time {
	if !a.IsOpen() || a.reminded || a.DisplayedAt.IsZero() {
		return time.Time{}
	}
	return a.DisplayedAt.Add(remindAfter)
}

// NextTick returns when time alone will next change the ask, if it ever will.
func (a Ask) NextTick(now time.Time) (next time.Time, due bool) {
	if !a.IsOpen() {
		return a.Parking.resendAt, a.Phase == Parked && !a.Parking.resendAt.IsZero()
	}
	next = a.Deadline
	if reminder := a.remindAt(); !reminder.IsZero() && reminder.Before(next) {
		next = reminder
	}
	waits := []time.Time{a.SendAt}
	for _, ans := range a.held {
		waits = append(waits, ans.leadsUntil)
	}
	for _, end := range waits {
		if end.After(now) && end.Before(next) {
			next = end
		}
	}
	return next, true
}
