package approval

import (
	"cmp"
	"slices"
	"sync"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/ask"
	"approvalbot/internal/approval/decide"
)

// Limits on requests, open and parked together. A remote host gets a quarter, so that it cannot shut out the rest.
const (
	MaxOpen        = 1024
	MaxOpenSession = 64
	MaxOpenBytes   = 256 << 20

	maxOpenRemote      = MaxOpen / 4
	maxOpenRemoteBytes = MaxOpenBytes / 4
)

// usage is what open requests hold.
type usage struct{ requests, bytes int }

// admit has a new ask decided, and counts it until it is released.
func (b *Broker) admit(e *entry, policy decide.Policy) {
	r := e.request
	e.session = b.session(r.Source)
	e.session.locate(r.Source, r.Snapshot.Directory.Raw)
	over := b.tieToCall(e)
	for _, other := range slices.Clone(e.session.entries) {
		if r.Name != "" && other.request.Name == r.Name && over == action.NoEnding {
			b.step(other, ask.Ended{Why: action.Changed})
		}
	}
	e.facts.Crowding = b.crowding(e)
	e.facts.WasAppealed = b.wasAppealed(e)
	b.count(e, 1)
	b.entries[e.id()] = e
	e.session.entries = append(e.session.entries, e)
	if b.stopping {
		over = cmp.Or(over, action.Stopped)
	}
	if over != action.NoEnding {
		b.step(e, ask.Ended{Why: over})
		return
	}

	b.notifier.Working(e.session.ref)
	world := decide.World{Policy: policy, Grants: b.Book.Of(e.facts.Need), Yeses: e.session.host.listYeses(), Stays: b.Presence.Stays(), Now: b.WallClock()}
	world.Stopped = b.stops.Has(r.Origin.Host)
	decision := decide.Decide(e.facts, world)
	e.session.noteRequest(r, decision.Kind)
	e.session.host.spendYes(e.facts.Deed, decision)
	b.openAppeal(e, decision)
	e.face.Topic = decision.Route.Topic
	e.jobs = make([]sync.WaitGroup, len(decision.Route.Chats))
	b.step(e, ask.Decided{Decision: decision})
	switch decision.Kind {
	case decide.Covered:
		e.grantRef = decision.Grants[0].YesRef
		b.Book.CountUse(decision.Grants)
		e.session.grantUses++
	case decide.TerminalOnly:
		b.announceTerminalOnly(e)
	case decide.RuledOut:
		b.announceRuledOut(e)
	}
}

// tieToCall gives an ask its tool call, or the place of the parked ask that it resumes.
// If that one's prompt has gone in the meantime, it says why.
func (b *Broker) tieToCall(e *entry) (over action.Ending) {
	r := e.request
	if r.Resumes == nil {
		if r.Call != nil {
			e.session.calls.Claim(e.turn, b.key.Sum("call", r.Call), e.id())
		}
		return action.NoEnding
	}
	parked := r.Resumes.entry
	r.Resumes = nil // or each ask would keep all earlier ones in memory
	if parked.ask.Phase != ask.Parked {
		if parked.sequel == action.AskedAgain { // a Parking is resumed once
			return action.Cancelled
		}
		return parked.sequel
	}
	e.facts.Summoned = parked.ask.Parking.Summoned
	if parked.ask.Parking.Unseen {
		e.ask.ResendAfter = min(2*parked.ask.ResendAfter, lastResend)
	}
	e.session.calls.Pass(parked.id(), e.id())
	b.step(parked, ask.Ended{Why: action.AskedAgain})
	return action.NoEnding
}

// crowding says why there is no room for an ask, or is empty.
func (b *Broker) crowding(e *entry) string {
	size := e.request.size()
	host := e.session.host.usage
	hostIsFull := host.requests >= maxOpenRemote || host.bytes+size > maxOpenRemoteBytes
	switch {
	case len(e.session.entries) >= MaxOpenSession:
		return "this session has 64 requests open, which is the limit; answer some first"
	case b.usage.requests >= MaxOpen:
		return "1,024 requests are open, which is the limit; answer some first"
	case b.usage.bytes+size > MaxOpenBytes:
		return "open requests hold 256 MiB, which is the limit; answer some first"
	case e.request.Origin.Remote && hostIsFull:
		return "this host has 256 requests or 64 MiB open, which is the limit; answer some first"
	}
	return ""
}

// count adds an ask to the usage, or with a sign of -1 takes it away.
func (b *Broker) count(e *entry, sign int) {
	for _, u := range []*usage{&b.usage, &e.session.host.usage} {
		u.requests += sign
		u.bytes += sign * e.request.size()
	}
}

func (b *Broker) release(e *entry) {
	b.count(e, -1)
	delete(b.entries, e.id())
	e.session.entries = slices.DeleteFunc(e.session.entries, func(other *entry) bool { return other == e })
	e.sequel = e.ask.Parking.Sequel
	why := cmp.Or(e.sequel, e.ask.Outcome.Ending)
	if why == action.Edited {
		e.session.calls.Unclaim(e.id())
	}
	neverRuns := slices.Contains([]action.Ending{action.Edited, action.Denied, action.RuledOut, action.Halted, action.Cancelled}, why)
	e.session.calls.Release(e.id(), !neverRuns)
	e.release()
}
