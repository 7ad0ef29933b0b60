package approval

import (
	"cmp"
	"slices"

	"approvalbot/internal/fingerprint"
)

// maxCalls bounds the calls that a session remembers. It is more than can be open.
const maxCalls = 2 * MaxOpenSession

// A turn is one agent's work on one prompt.
type turn struct {
	agent fingerprint.Keyed
	id    fingerprint.Keyed // zero if the agent does not say
}

func (b *Broker) turn(agent, id string) turn {
	return turn{agent: b.key.Ref("agent", agent), id: b.optionalRef("turn", id)}
}

// optionalRef is zero for an empty id.
func (b *Broker) optionalRef(kind, id string) fingerprint.Keyed {
	if id == "" {
		return fingerprint.Keyed{}
	}
	return b.key.Ref(kind, id)
}

// mayBe reports whether t and other can be the same turn.
func (t turn) mayBe(other turn) bool {
	var unknown fingerprint.Keyed
	return t.agent == other.agent && (t.id == other.id || t.id == unknown || other.id == unknown)
}

// A call is a tool call. Requests carry no id, so identical ones are told apart
// by the order in which they were announced. A call's start, request and end may
// come in any order, and its end twice.
type call struct {
	turn    turn
	what    fingerprint.Keyed
	id      fingerprint.Keyed // zero until an event has named it
	claimed bool              // a request has been tied to it
	ended   bool
	ask     *ask // that request, while it is open or parked
}

func (c *call) named() bool { return c.id != fingerprint.Keyed{} }

// resembles reports whether c is still running, and other may be the same call.
func (c *call) resembles(other *call) bool {
	return !c.ended && c.turn.mayBe(other.turn) && c.what == other.what
}

func (s *session) trackCall(c *call) {
	if len(s.calls) >= maxCalls {
		s.removeCall(s.leastNeededCall())
	}
	s.calls = append(s.calls, c)
}

func (s *session) leastNeededCall() int {
	older := s.calls[:len(s.calls)/2]
	if i := slices.IndexFunc(older, func(c *call) bool { return c.ended }); i >= 0 {
		return i
	}
	return slices.IndexFunc(s.calls, func(c *call) bool { return c.ask == nil })
}

func (s *session) removeCall(i int) { s.calls = slices.Delete(s.calls, i, i+1) }

// reportedCall returns the call that an event names: the one with its id, or else
// the oldest whose request came first, or else a new one.
func (s *session) reportedCall(reported *call) *call {
	for _, c := range s.calls {
		if c.named() && c.id == reported.id && c.turn.agent == reported.turn.agent {
			return c
		}
	}
	for _, c := range s.calls {
		lacksID := !c.named() || !reported.named()
		if lacksID && c.claimed && c.resembles(reported) {
			c.id = cmp.Or(c.id, reported.id)
			return c
		}
	}
	s.trackCall(reported)
	return reported
}

// claimCall ties a to the oldest announced call that it could be.
func (s *session) claimCall(a *ask) {
	if a.request.Call == nil {
		return
	}
	asked := &call{turn: a.turn, what: a.call, claimed: true, ask: a}
	for _, c := range s.calls {
		if !c.claimed && c.named() && c.resembles(asked) {
			c.claimed = true
			c.ask = a
			return
		}
	}
	s.trackCall(asked)
}

// passCall ties the call of a parked ask to the ask that follows it.
func (s *session) passCall(from, to *ask) {
	for _, c := range s.calls {
		if c.ask == from {
			c.ask = to
		}
	}
}

// releaseCall unties a settled ask. A call that may still run keeps its place,
// so that its end closes no twin's card.
func (s *session) releaseCall(a *ask, why Ending) {
	i := slices.IndexFunc(s.calls, func(c *call) bool { return c.ask == a })
	if i < 0 {
		return
	}
	s.calls[i].ask = nil
	neverRuns := why == Denied || why == Cancelled
	if neverRuns && !s.calls[i].named() {
		s.removeCall(i)
	}
}

// endCall ends a call, and returns its request if that is still open.
func (s *session) endCall(reported *call) *ask {
	c := s.reportedCall(reported)
	c.ended = true
	return c.ask
}

// endCalls ends every call of a turn.
func (s *session) endCalls(over turn) {
	for _, c := range s.calls {
		c.ended = c.ended || c.turn.mayBe(over)
	}
}
