// Package calls ties a session's requests to the tool calls that its events name. Requests carry
// no id, so identical calls are told apart by the order in which they were announced. A call's
// start, request and end may come in any order, and its end twice.
package calls

import (
	"cmp"
	"slices"

	"approvalbot/internal/fingerprint"
)

// most bounds the calls that a session remembers. It is more than can be open.
const most = 128

// A Turn is one agent's work on one prompt.
type Turn struct {
	Agent fingerprint.Keyed
	ID    fingerprint.Keyed // zero if the agent does not say
}

// MayBe reports whether t and other can be the same turn.
func (t Turn) MayBe(other Turn) bool {
	var unknown fingerprint.Keyed
	return t.Agent == other.Agent && (t.ID == other.ID || t.ID == unknown || other.ID == unknown)
}

// A Call is a tool call.
type Call struct {
	Turn Turn
	What fingerprint.Keyed
	ID   fingerprint.Keyed // zero until an event has named it

	claimed bool // a request has been tied to it
	ended   bool
	ask     fingerprint.ID // that request, while it is open or parked
}

func (c *Call) named() bool { return c.ID != fingerprint.Keyed{} }

// resembles reports whether c is still running, and other may be the same call.
func (c *Call) resembles(other *Call) bool {
	return !c.ended && c.Turn.MayBe(other.Turn) && c.What == other.What
}

// A List holds one session's calls. The zero List is ready.
type List struct{ calls []*Call }

func (l *List) track(c *Call) {
	if len(l.calls) >= most {
		l.remove(l.leastNeeded())
	}
	l.calls = append(l.calls, c)
}

func (l *List) leastNeeded() int {
	older := l.calls[:len(l.calls)/2]
	if i := slices.IndexFunc(older, func(c *Call) bool { return c.ended }); i >= 0 {
		return i
	}
	return l.tiedTo(fingerprint.ID{})
}

func (l *List) tiedTo(ask fingerprint.ID) int {
	return slices.IndexFunc(l.calls, func(c *Call) bool { return c.ask == ask })
}

func (l *List) remove(i int) { l.calls = slices.Delete(l.calls, i, i+1) }

// Start returns the call that an event names: the one with its id, or else
// the oldest whose request came first, or else a new one.
func (l *List) Start(reported *Call) *Call {
	for _, c := range l.calls {
		if c.named() && c.ID == reported.ID && c.Turn.Agent == reported.Turn.Agent {
			return c
		}
	}
	for _, c := range l.calls {
		lacksID := !c.named() || !reported.named()
		if lacksID && c.claimed && c.resembles(reported) {
			c.ID = cmp.Or(c.ID, reported.ID)
			return c
		}
	}
	l.track(reported)
	return reported
}

// End ends a call, and returns its request if that is still open or parked.
func (l *List) End(reported *Call) fingerprint.ID {
	c := l.Start(reported)
	c.ended = true
	return c.ask
}

// EndTurn ends every call of a turn.
func (l *List) EndTurn(over Turn) {
	for _, c := range l.calls {
		c.ended = c.ended || c.Turn.MayBe(over)
	}
}

// Claim ties a request to the oldest announced call that it could be.
func (l *List) Claim(turn Turn, what fingerprint.Keyed, ask fingerprint.ID) {
	asked := &Call{Turn: turn, What: what, claimed: true, ask: ask}
	for _, c := range l.calls {
		if !c.claimed && c.named() && c.resembles(asked) {
			c.claimed = true
			c.ask = ask
			return
		}
	}
	l.track(asked)
}

// Pass ties the call of a parked request to the one that follows it.
func (l *List) Pass(from, to fingerprint.ID) {
	if i := l.tiedTo(from); i >= 0 {
		l.calls[i].ask = to
	}
}

// Unclaim frees the call of a request for the edit that follows it.
func (l *List) Unclaim(ask fingerprint.ID) {
	if i := l.tiedTo(ask); i >= 0 && l.calls[i].named() {
		l.calls[i].claimed = false
	}
}

// Release unties a request. A call that may still run keeps its place, so that its end closes no twin's card.
func (l *List) Release(ask fingerprint.ID, mayRun bool) {
	i := l.tiedTo(ask)
	if i < 0 {
		return
	}
	l.calls[i].ask = fingerprint.ID{}
	if !mayRun && !l.calls[i].named() {
		l.remove(i)
	}
}
