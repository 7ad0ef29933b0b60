package approval

import "slices"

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

// Observe takes an event.
func (b *Broker) Observe(e *Event) {
	agent := b.key.Ref("agent", e.Agent)
	calls := make([]call, len(e.Calls))
	for i, c := range e.Calls {
		calls[i] = call{agent: agent, what: b.key.Sum("call", c.What), id: b.key.Ref("id", c.ID)}
	}
	notice := b.notice(e)

	b.mu.Lock()
	defer b.mu.Unlock()
	s := b.session(e.Source)
	// Requests of a turn that has ended are settled on the spot, so whatever is
	// open is of the current generation.
	closeAll := func(ending Ending, everyAgent bool) {
		for _, a := range slices.Clone(s.open) {
			if everyAgent || a.agent == agent {
				b.settle(a, ending, Actor{})
			}
		}
		s.calls = slices.DeleteFunc(s.calls, func(c *call) bool { return c.agent == agent })
	}
	switch e.Kind {
	case CallsStarting:
		for _, c := range calls {
			s.track(&c)
		}
	case CallsEnded:
		for _, c := range calls {
			if a := s.ended(agent, c.what, c.id); a != nil {
				b.settle(a, AnsweredElsewhere, Actor{})
			}
		}
	case TurnEnded, TurnFailed, Interrupted:
		closeAll(TurnOver, false)
	case Declined:
		closeAll(AnsweredElsewhere, false)
	case SessionEnded:
		closeAll(TurnOver, true)
		s.forget()
		return
	}
	b.follow(s, e, notice)
}
