package approval

import (
	"time"

	"golang.org/x/time/rate"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/calls"
	"approvalbot/internal/fingerprint"
	"approvalbot/internal/render"
)

// maxSessions bounds what is remembered of one host, since a session's end may never be reported.
const maxSessions = 2 * MaxOpen

// A host gets so many notices of a rule's denial at once, and then one after each pause.
const (
	denialBurst = 5
	denialPause = 5 * time.Minute
)

type host struct {
	sessions map[fingerprint.Keyed]*session
	usage    usage
	yeses    []keptYes
	denials  *rate.Limiter
}

type session struct {
	ref      fingerprint.Keyed
	host     *host
	lastSeen time.Time
	entries  []*entry // the parked ones too
	calls    calls.List
	appeals  appeals

	grantsGiven, grantUses int // ended grants too

	activity render.Activity
	inTurn   render.Counts // its copies stay until a notice has told of them

	currentTurn, previousTurn calls.Turn
}

func (s *session) startTurn(t calls.Turn) {
	if t != s.currentTurn && t != s.previousTurn {
		s.previousTurn = s.currentTurn
		s.currentTurn = t
		s.inTurn = render.Counts{Copies: s.inTurn.Copies} // a turn that is stopped may report no end
	}
}

// hasMovedOnFrom reports whether a later turn than t has started.
func (s *session) hasMovedOnFrom(t calls.Turn) bool {
	return t == s.previousTurn && t.ID != fingerprint.Keyed{}
}

// session returns the session of a source, which it starts if need be.
func (b *Broker) session(from action.Source) *session {
	h := b.hosts[from.Origin]
	if h == nil {
		h = &host{sessions: map[fingerprint.Keyed]*session{}, denials: rate.NewLimiter(rate.Every(denialPause), denialBurst)}
		b.hosts[from.Origin] = h
	}
	ref := sessionRef(from, b.key)
	s := h.sessions[ref]
	if s == nil {
		if len(h.sessions) >= maxSessions {
			b.forget(h.idlest())
		}
		s = &session{ref: ref, host: h, appeals: appeals{}}
		h.sessions[ref] = s
	}
	s.lastSeen = time.Now()
	return s
}

// idlest returns the session with no open request that was seen longest ago.
// A full host has one, since it holds more sessions than requests can be open.
func (h *host) idlest() (idlest *session) {
	for _, s := range h.sessions {
		if len(s.entries) == 0 && (idlest == nil || s.lastSeen.Before(idlest.lastSeen)) {
			idlest = s
		}
	}
	return idlest
}

func (b *Broker) forget(s *session) {
	b.notifier.Forget(s.ref)
	s.host.dropYeses(func(y keptYes) bool { return y.session == s })
	delete(s.host.sessions, s.ref)
}

func (b *Broker) turn(agent, id string) calls.Turn {
	return calls.Turn{Agent: b.key.Ref("agent", agent), ID: b.optionalRef("turn", id)}
}

// optionalRef is zero for an empty id.
func (b *Broker) optionalRef(kind, id string) fingerprint.Keyed {
	if id == "" {
		return fingerprint.Keyed{}
	}
	return b.key.Ref(kind, id)
}
