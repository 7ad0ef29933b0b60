package approval

import (
	"slices"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/notices"
)

// Observe takes an event. One that comes late acts only on its own turn and call.
func (b *Broker) Observe(e *action.Event) {
	of := b.turn(e.Agent, e.Turn)
	calls := make([]*call, len(e.Calls))
	for i, c := range e.Calls {
		calls[i] = &call{turn: of, what: b.key.Sum("call", c.What), id: b.optionalRef("id", c.ID)}
	}
	notice := b.notice(e.Source, e.Directory, newsOf(e), e.Said)

	b.mu.Lock()
	defer b.mu.Unlock()
	s := b.session(e.Source)
	switch e.Kind {
	case action.TurnStarted:
		s.startTurn(of)
	case action.CallsStarting:
		for _, c := range calls {
			s.reportedCall(c)
		}
	case action.CallsEnded:
		for _, c := range calls {
			if a := s.endCall(c); a != nil {
				b.dismiss(a, AnsweredElsewhere)
			}
		}
	case action.TurnEnded, action.TurnFailed, action.Interrupted, action.Declined:
		b.endTurn(s, of, e.Kind)
	case action.SessionEnded:
		b.endSession(s)
	}
	if !s.hasMovedOnFrom(of) {
		b.notify(s, e, notice)
	}
}

// notify tells the notifier how the session's current turn goes.
func (b *Broker) notify(s *session, e *action.Event, notice notices.Notice) {
	switch e.Kind {
	case action.TurnStarted, action.CallsStarting, action.CallsEnded:
		b.notifier.Working(s.ref)
	case action.TurnEnded, action.TurnFailed, action.Interrupted, action.Declined:
		stillAsking := slices.ContainsFunc(s.open, func(a *ask) bool { return a.request.Agent == "" })
		if e.Agent == "" && !e.Busy && !stillAsking {
			b.notifier.Ended(s.closing(notice, e.Kind))
		}
	case action.SessionEnded:
		if s.grants.given > 0 {
			b.notifier.Announce(s.closing(notice, e.Kind))
		}
	case action.Waiting:
		if len(s.open) == 0 {
			b.notifier.Waiting(notice)
		}
	}
}

func (b *Broker) endTurn(s *session, over turn, how action.EventKind) {
	ending := TurnOver
	if how == action.Declined {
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
