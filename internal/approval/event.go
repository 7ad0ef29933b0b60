package approval

import (
	"slices"

	"approvalbot/internal/fingerprint"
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

// Observe takes an event.
func (b *Broker) Observe(e *Event) {
	agent := b.key.Ref("agent", e.Agent)
	calls := make([]*call, len(e.Calls))
	for i, c := range e.Calls {
		calls[i] = &call{agent: agent, what: b.key.Sum("call", c.What), id: b.key.Ref("id", c.ID)}
	}
	notice := b.notice(e.Source, e.Directory, e.news(), e.Said)

	b.mu.Lock()
	defer b.mu.Unlock()
	s := b.session(e.Source)
	switch e.Kind {
	case TurnStarted, CallsStarting:
		for _, c := range calls {
			s.trackCall(c)
		}
		b.notifier.Working(s.ref)
	case CallsEnded:
		for _, c := range calls {
			if a := s.endCall(c); a != nil {
				b.settle(a, AnsweredElsewhere, Actor{})
			}
		}
		b.notifier.Working(s.ref)
	case TurnEnded, TurnFailed, Interrupted, Declined:
		b.endTurn(s, agent, e.Kind)
		if e.Agent == "" && !e.Busy {
			b.notifier.Ended(notice)
		}
	case Waiting:
		if len(s.open) == 0 {
			b.notifier.Waiting(notice)
		}
	case SessionEnded:
		b.endSession(s)
	}
}

// endTurn settles one agent's requests on the spot, so whatever is open is of a turn that still runs.
func (b *Broker) endTurn(s *session, agent fingerprint.Keyed, how EventKind) {
	ending := TurnOver
	if how == Declined {
		ending = AnsweredElsewhere
	}
	for _, a := range slices.Clone(s.open) {
		if a.agent == agent {
			b.settle(a, ending, Actor{})
		}
	}
	s.dropCalls(agent)
}

func (b *Broker) endSession(s *session) {
	for _, a := range slices.Clone(s.open) {
		b.settle(a, TurnOver, Actor{})
	}
	b.grants.EndSession(s.ref)
	b.forget(s)
}
