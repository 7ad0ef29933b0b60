package approval

import (
	"slices"

	"approvalbot/internal/approval/notices"
)

// An EventKind is something that an agent reports without asking.
type EventKind int

// The kinds of event.
const (
	TurnStarted EventKind = iota + 1
	CallsStarting
	CallsEnded
	TurnEnded
	TurnFailed
	Interrupted
	Declined // a person refused at the terminal, which ends the turn
	Waiting  // a prompt is up at the terminal
	SessionEnded
)

// An Event can close requests and cause notices. It never allows one.
type Event struct {
	Source
	Kind      EventKind
	Turn      string // empty if the agent does not say, and then it may be any
	Calls     []Call
	Directory string
	Said      string // the agent's last message
	Busy      bool   // background work goes on
}

// A Call names a tool call by its id, and by what Request.Call holds.
type Call struct {
	ID   string
	What []byte
}

// Observe takes an event. One that comes late acts only on its own turn and call.
func (b *Broker) Observe(e *Event) {
	of := b.turn(e.Agent, e.Turn)
	calls := make([]*call, len(e.Calls))
	for i, c := range e.Calls {
		calls[i] = &call{turn: of, what: b.key.Sum("call", c.What), id: b.optionalRef("id", c.ID)}
	}
	notice := b.notice(e.Source, e.Directory, e.news(), e.Said)

	b.mu.Lock()
	defer b.mu.Unlock()
	s := b.session(e.Source)
	switch e.Kind {
	case TurnStarted:
		s.startTurn(of)
	case CallsStarting:
		for _, c := range calls {
			s.reportedCall(c)
		}
	case CallsEnded:
		for _, c := range calls {
			if a := s.endCall(c); a != nil {
				b.dismiss(a, AnsweredElsewhere)
			}
		}
	case TurnEnded, TurnFailed, Interrupted, Declined:
		b.endTurn(s, of, e.Kind)
	case SessionEnded:
		b.endSession(s)
	}
	if !s.hasMovedOnFrom(of) {
		b.notify(s, e, notice)
	}
}

// notify tells the notifier how the session's current turn goes.
func (b *Broker) notify(s *session, e *Event, notice notices.Notice) {
	switch e.Kind {
	case TurnStarted, CallsStarting, CallsEnded:
		b.notifier.Working(s.ref)
	case TurnEnded, TurnFailed, Interrupted, Declined:
		stillAsking := slices.ContainsFunc(s.open, func(a *ask) bool { return a.request.Agent == "" })
		if e.Agent == "" && !e.Busy && !stillAsking {
			b.notifier.Ended(s.closing(notice, e.Kind))
		}
	case SessionEnded:
		if s.grants.given > 0 {
			b.notifier.Announce(s.closing(notice, e.Kind))
		}
	case Waiting:
		if len(s.open) == 0 {
			b.notifier.Waiting(notice)
		}
	}
}

func (b *Broker) endTurn(s *session, over turn, how EventKind) {
	ending := TurnOver
	if how == Declined {
		ending = AnsweredElsewhere
	}
	for _, a := range slices.Clone(s.open) {
		if a.turn.mayBe(over) {
			b.dismiss(a, ending)
		}
	}
	s.endCalls(over)
}

func (b *Broker) endSession(s *session) {
	for _, a := range slices.Clone(s.open) {
		b.dismiss(a, TurnOver)
	}
	b.grants.EndSession(s.ref)
	b.forget(s)
}
