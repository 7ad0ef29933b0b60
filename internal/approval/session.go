package approval

import (
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/fingerprint"
)

// maxSessions bounds what is remembered of one host, since a session's end may never be reported.
const maxSessions = 2 * MaxOpen

type host struct {
	sessions map[fingerprint.Keyed]*session
	usage    usage
	parked   int // of the requests in usage
}

type session struct {
	ref      fingerprint.Keyed
	host     *host
	lastSeen time.Time
	open     []*ask // the parked ones too
	calls    []*call
	grants   tally

	currentTurn, previousTurn turn
}

func (s *session) startTurn(t turn) {
	if t != s.currentTurn && t != s.previousTurn {
		s.previousTurn = s.currentTurn
		s.currentTurn = t
	}
}

// hasMovedOnFrom reports whether a later turn than t has started.
func (s *session) hasMovedOnFrom(t turn) bool {
	return t == s.previousTurn && t.id != fingerprint.Keyed{}
}

// session returns the session of a source, which it starts if need be.
func (b *Broker) session(from action.Source) *session {
	h := b.hosts[from.Origin]
	if h == nil {
		h = &host{sessions: map[fingerprint.Keyed]*session{}}
		b.hosts[from.Origin] = h
	}
	ref := sessionRef(from, b.key)
	s := h.sessions[ref]
	if s == nil {
		if len(h.sessions) >= maxSessions {
			b.forget(h.idlest())
		}
		s = &session{ref: ref, host: h}
		h.sessions[ref] = s
	}
	s.lastSeen = time.Now()
	return s
}

// idlest returns the session with no open request that was seen longest ago.
// A full host has one, since it holds more sessions than requests can be open.
func (h *host) idlest() (idlest *session) {
	for _, s := range h.sessions {
		if len(s.open) == 0 && (idlest == nil || s.lastSeen.Before(idlest.lastSeen)) {
			idlest = s
		}
	}
	return idlest
}

func (b *Broker) forget(s *session) {
	b.notifier.Forget(s.ref)
	delete(s.host.sessions, s.ref)
}
