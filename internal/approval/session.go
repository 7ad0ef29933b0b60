package approval

import (
	"cmp"
	"slices"
	"time"

	"approvalbot/internal/fingerprint"
)

// What is remembered of agents is bounded, since a session's end may never be reported.
const (
	maxSessions = 2 * MaxOpen // a host
	maxCalls    = 2 * MaxOpenSession
)

type host struct {
	sessions    map[fingerprint.Keyed]*session
	open, bytes int
}

type session struct {
	ref    fingerprint.Keyed
	host   *host
	seen   time.Time
	open   []*ask
	calls  []*call
	grants []*sessionGrant
	turn
}

// A call is a tool call that has not been reported as ended. Requests carry no
// id, so identical ones are told apart by the order in which they were announced.
type call struct {
	agent, what fingerprint.Keyed
	id          fingerprint.Keyed // zero if the call was not announced
	claimed     bool
	ask         *ask // while it is open
}

func (b *Broker) session(from Source) *session {
	h := b.hosts[from.Origin]
	if h == nil {
		h = &host{sessions: map[fingerprint.Keyed]*session{}}
		b.hosts[from.Origin] = h
	}
	ref := from.ref(b.key)
	s := h.sessions[ref]
	if s == nil {
		if len(h.sessions) >= maxSessions {
			h.forgetOne()
		}
		s = &session{ref: ref, host: h}
		h.sessions[ref] = s
	}
	s.seen = time.Now()
	return s
}

// forgetOne drops the idlest session, sparing those with grants if it can.
func (h *host) forgetOne() {
	var idlest *session
	for _, s := range h.sessions {
		if len(s.open) > 0 {
			continue
		}
		if idlest == nil || cmp.Or(cmp.Compare(len(s.grants), len(idlest.grants)), s.seen.Compare(idlest.seen)) < 0 {
			idlest = s
		}
	}
	idlest.forget()
}

func (s *session) forget() {
	s.resumed()
	delete(s.host.sessions, s.ref)
}

func (s *session) track(c *call) {
	if len(s.calls) >= maxCalls {
		oldest := slices.IndexFunc(s.calls, func(c *call) bool { return c.ask == nil })
		s.calls = slices.Delete(s.calls, oldest, oldest+1)
	}
	s.calls = append(s.calls, c)
}

// claim ties a to the oldest announced call that it could be.
func (s *session) claim(a *ask) {
	s.working()
	if a.request.Call == nil {
		return
	}
	for _, c := range s.calls {
		if !c.claimed && c.agent == a.agent && c.what == a.call {
			c.claimed, c.ask = true, a
			return
		}
	}
	s.track(&call{agent: a.agent, what: a.call, claimed: true, ask: a})
}

func (s *session) settled(a *ask) {
	s.open = slices.DeleteFunc(s.open, func(other *ask) bool { return other == a })
	if e := a.verdict.Ending; a.by.ID != 0 || e == HandedBack || e == Repeated {
		s.attended = a.settled
	}
	i := slices.IndexFunc(s.calls, func(c *call) bool { return c.ask == a })
	if i < 0 {
		return
	}
	s.calls[i].ask = nil
	// A call that may still run keeps its place, so that its end closes no twin's card.
	if e := a.verdict.Ending; s.calls[i].id == (fingerprint.Keyed{}) && (e == Denied || e == Cancelled) {
		s.calls = slices.Delete(s.calls, i, i+1)
	}
}

// ended removes a call, and returns its request if that is still open.
func (s *session) ended(agent, what, id fingerprint.Keyed) *ask {
	i := slices.IndexFunc(s.calls, func(c *call) bool { return c.agent == agent && c.id == id })
	if i < 0 {
		i = slices.IndexFunc(s.calls, func(c *call) bool { return c.agent == agent && c.id == fingerprint.Keyed{} && c.what == what })
	}
	if i < 0 {
		return nil
	}
	a := s.calls[i].ask
	s.calls = slices.Delete(s.calls, i, i+1)
	return a
}
