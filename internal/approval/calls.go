package approval

import (
	"slices"

	"approvalbot/internal/fingerprint"
)

// maxCalls bounds the calls that a session remembers. It is more than can be open.
const maxCalls = 2 * MaxOpenSession

// A call is a tool call that has not been reported as ended. Requests carry no
// id, so identical ones are told apart by the order in which they were announced.
type call struct {
	agent   fingerprint.Keyed
	what    fingerprint.Keyed
	id      fingerprint.Keyed // zero if the call was not announced
	claimed bool              // a request has been tied to it
	ask     *ask              // that request, while it is open
}

func (c *call) announced() bool { return c.id != fingerprint.Keyed{} }

func (s *session) trackCall(c *call) {
	if len(s.calls) >= maxCalls {
		s.removeCall(slices.IndexFunc(s.calls, func(c *call) bool { return c.ask == nil }))
	}
	s.calls = append(s.calls, c)
}

func (s *session) removeCall(i int) { s.calls = slices.Delete(s.calls, i, i+1) }

// claimCall ties a to the oldest announced call that it could be.
func (s *session) claimCall(a *ask) {
	if a.request.Call == nil {
		return
	}
	for _, c := range s.calls {
		if !c.claimed && c.agent == a.agent && c.what == a.call {
			c.claimed = true
			c.ask = a
			return
		}
	}
	s.trackCall(&call{agent: a.agent, what: a.call, claimed: true, ask: a})
}

// releaseCall unties a settled ask. A call that may still run keeps its place,
// so that its end closes no twin's card.
func (s *session) releaseCall(a *ask) {
	i := slices.IndexFunc(s.calls, func(c *call) bool { return c.ask == a })
	if i < 0 {
		return
	}
	s.calls[i].ask = nil
	neverRuns := a.verdict.Ending == Denied || a.verdict.Ending == Cancelled
	if neverRuns && !s.calls[i].announced() {
		s.removeCall(i)
	}
}

// endCall removes a call, and returns its request if that is still open.
func (s *session) endCall(ended *call) *ask {
	sameID := func(c *call) bool { return c.agent == ended.agent && c.id == ended.id }
	sameInput := func(c *call) bool { return c.agent == ended.agent && !c.announced() && c.what == ended.what }
	i := slices.IndexFunc(s.calls, sameID)
	if i < 0 {
		i = slices.IndexFunc(s.calls, sameInput)
	}
	if i < 0 {
		return nil
	}
	a := s.calls[i].ask
	s.removeCall(i)
	return a
}

func (s *session) dropCalls(agent fingerprint.Keyed) {
	s.calls = slices.DeleteFunc(s.calls, func(c *call) bool { return c.agent == agent })
}
