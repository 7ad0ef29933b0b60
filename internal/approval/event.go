package approval

import (
	"slices"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/ask"
	"approvalbot/internal/approval/calls"
	"approvalbot/internal/approval/notices"
)

// Observe takes an event. One that comes late acts only on its own turn and call.
func (b *Broker) Observe(e *action.Event) {
	of := b.turn(e.Agent, e.Turn)
	var reported []*calls.Call
	for _, c := range e.Calls {
		reported = append(reported, &calls.Call{Turn: of, What: b.key.Sum("call", c.What), ID: b.optionalRef("id", c.ID)})
	}
	notice := b.notice(e.Source, e.Directory, newsOf(e), e.Said)
	b.locked(func() {
		s := b.session(e.Source)
		s.noteEvent(e, b.stops.Has(e.Origin.Host))
		b.follow(s, e.Kind, of, reported)
		if !s.hasMovedOnFrom(of) {
			b.notify(s, e, notice)
		}
	})
}

// follow ends the requests that an event shows to be over.
func (b *Broker) follow(s *session, kind action.EventKind, of calls.Turn, reported []*calls.Call) {
	switch kind {
	case action.TurnStarted:
		s.startTurn(of)
	case action.CallsStarting:
		for _, c := range reported {
			s.calls.Start(c)
		}
	case action.CallsEnded:
		for _, c := range reported {
			if e := b.entries[s.calls.End(c)]; e != nil {
				b.step(e, ask.Ended{Why: action.AnsweredElsewhere})
			}
		}
	case action.TurnEnded, action.TurnFailed, action.Interrupted:
		b.endTurn(s, of, action.TurnOver)
	case action.Declined:
		b.endTurn(s, of, action.AnsweredElsewhere)
	case action.SessionEnded:
		for _, e := range slices.Clone(s.entries) {
			b.step(e, ask.Ended{Why: action.TurnOver})
		}
		b.Book.EndSession(s.ref)
		b.forget(s)
	}
}

func (b *Broker) endTurn(s *session, over calls.Turn, why action.Ending) {
	for _, e := range slices.Clone(s.entries) {
		switch {
		case !e.turn.MayBe(over):
		case e.facts.InHook: // nobody can have answered it at the terminal
			b.step(e, ask.Ended{Why: action.TurnOver})
		default:
			b.step(e, ask.Ended{Why: why})
		}
	}
	s.calls.EndTurn(over)
	s.appeals.endTurn(over)
	s.host.dropYeses(func(y keptYes) bool { return y.session == s && y.turn.MayBe(over) })
}

// notify tells the notifier how the session's current turn goes.
func (b *Broker) notify(s *session, e *action.Event, notice notices.Notice) {
	switch e.Kind {
	case action.TurnStarted, action.CallsStarting, action.CallsEnded:
		b.notifier.Working(s.ref)
	case action.TurnEnded, action.TurnFailed, action.Interrupted, action.Declined:
		stillAsking := slices.ContainsFunc(s.entries, func(e *entry) bool { return e.request.Agent == "" })
		if e.Agent == "" && !e.Busy && !stillAsking {
			b.notifier.Ended(s.closing(notice, e.Kind))
		}
	case action.SessionEnded:
		if s.grantsGiven > 0 || s.inTurn.Copies > 0 {
			b.notifier.Announce(s.closing(notice, e.Kind))
		}
	case action.Waiting:
		if len(s.entries) == 0 {
			b.notifier.Waiting(notice)
		}
	}
}
