package approval

import (
	"slices"

	"approvalbot/internal/approval/routing"
	"approvalbot/internal/config/operators"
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

func (u *usage) take(r *Request) {
	u.requests++
	u.bytes += r.size()
}

func (u *usage) release(r *Request) {
	u.requests--
	u.bytes -= r.size()
}

// admit opens a, or settles it where nobody is to be asked.
func (b *Broker) admit(a *ask, route routing.Route) {
	b.mu.Lock()
	defer b.mu.Unlock()
	a.session = b.session(a.request.Source)
	a.follow(route)
	if !a.resumed {
		a.session.claimCall(a)
	} else if over := b.takeOver(a); over != 0 {
		b.settle(a, over, Actor{})
		return
	}
	b.voidNamesakes(a)
	b.notifier.Working(a.session.ref)

	refusal := b.refusal(a, route)
	switch {
	case b.stopping:
		b.settle(a, Stopped, Actor{})
	case route.Refusal != "" && a.request.Refusal == "":
		b.denyUnmet(a, route.Refusal)
	case refusal != "":
		b.refuse(a, refusal)
	case b.isAttended(a) && a.hasTerminal() && !a.summoned:
		if a.request.Parks && a.fitsPhone() {
			b.enter(a, nil)
		}
		b.settle(a, HandedBack, Actor{})
	case !a.fitsPhone():
		b.settle(a, HandedBack, Actor{})
		b.announceTerminalOnly(a)
	case !a.summoned && b.useGrants(a, route):
		b.settle(a, Repeated, Actor{})
	default:
		b.enter(a, route.Chats)
	}
}

// voidNamesakes ends the open requests whose name a now has.
func (b *Broker) voidNamesakes(a *ask) {
	if a.request.Name == "" {
		return
	}
	for _, other := range slices.Clone(a.session.open) {
		if other.request.Name == a.request.Name {
			b.dismiss(other, Changed)
		}
	}
}

// refusal says why a cannot be opened, or is empty.
func (b *Broker) refusal(a *ask, route routing.Route) string {
	size := a.request.size()
	host := a.session.host.usage
	hostIsFull := host.requests >= maxOpenRemote || host.bytes+size > maxOpenRemoteBytes
	switch {
	case a.request.Refusal != "":
		return a.request.Refusal
	case len(route.Approvers) == 0:
		return operators.Nobody
	case len(a.session.open) >= MaxOpenSession:
		return "this session has 64 requests open, which is the limit; answer some first"
	case b.usage.requests >= MaxOpen:
		return "1,024 requests are open, which is the limit; answer some first"
	case b.usage.bytes+size > MaxOpenBytes:
		return "open requests hold 256 MiB, which is the limit; answer some first"
	case a.request.Origin.Remote && hostIsFull:
		return "this host has 256 requests or 64 MiB open, which is the limit; answer some first"
	}
	return ""
}

// enter makes a an open request, with a card due in each of the chats.
func (b *Broker) enter(a *ask, chats []int64) {
	b.open[a.id] = a
	a.session.open = append(a.session.open, a)
	b.usage.take(a.request)
	a.session.host.usage.take(a.request)
	for _, chat := range chats {
		a.cards = append(a.cards, newCard(chat))
	}
}

// leave frees what a held while it was open or parked.
func (b *Broker) leave(a *ask) {
	a.session.open = slices.DeleteFunc(a.session.open, func(other *ask) bool { return other == a })
	b.usage.release(a.request)
	a.session.host.usage.release(a.request)
}
