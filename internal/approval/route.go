package approval

import (
	"slices"

	"approvalbot/internal/approval/routing"
)

const (
	notApprover = "You are not an approver of this request, so nothing was decided."
	tooFewLeft  = "too few of its approvers are left; ask again"
)

// follow gives a the route that it is asked under.
func (a *ask) follow(route routing.Route) {
	a.route = route
	a.topic = route.Topic
	a.updateTally()
}

// narrow holds a to the routes and operators of this moment as well as to the
// earlier ones. So a change can take approvers away or raise the quorum, and
// never the reverse. Whoever is taken away loses their allow.
func (b *Broker) narrow(a *ask, operators []int64) {
	now := b.Route(a.request.Subject(), operators)
	a.route.Refusal = now.Refusal
	a.route.Quorum = max(a.route.Quorum, now.Quorum)
	a.route.Approvers = slices.DeleteFunc(slices.Clone(a.route.Approvers), func(person int64) bool {
		return !slices.Contains(now.Approvers, person)
	})
	if a.confirming != nil || a.isSettled() { // its last allow has come, so the count stands
		return
	}
	a.allowedBy = slices.DeleteFunc(a.allowedBy, func(earlier Actor) bool { return !a.hasApprover(earlier.ID) })
	a.updateTally()
}

func (a *ask) hasApprover(person int64) bool { return slices.Contains(a.route.Approvers, person) }

// recheck narrows a's route, and denies a if that can no longer be met.
func (b *Broker) recheck(a *ask, operators []int64) {
	if a.isSettled() {
		return
	}
	b.narrow(a, operators)
	switch {
	case a.confirming != nil:
	case a.route.Refusal != "":
		b.denyUnmet(a, a.route.Refusal)
	case len(a.route.Approvers) < a.route.Quorum:
		b.denyUnmet(a, tooFewLeft)
	}
}

// denyUnmet refuses a with a deny, so that a broken route does not fall back on the terminal.
func (b *Broker) denyUnmet(a *ask, why string) {
	a.verdict.routeUnmet = true
	b.refuse(a, why)
}

func (b *Broker) refuse(a *ask, why string) {
	a.verdict.Reason = why
	b.settle(a, Refused, Actor{})
}

// An Audience is the chat and topic in which a message is read. A private chat has its user's id.
type Audience struct {
	Chat  int64
	Topic int // of a forum; zero is its general one
}

// sees reports whether a route's requests may be shown: in private to its approvers,
// and in the group that its cards go to. A topic leaves out what belongs to another.
func (to Audience) sees(route routing.Route) bool {
	if to.isPrivate() {
		return slices.Contains(route.Approvers, to.Chat)
	}
	inOtherTopic := to.Topic != 0 && route.Topic != 0 && to.Topic != route.Topic
	return slices.Contains(route.Chats, to.Chat) && !inOtherTopic
}

func (to Audience) isPrivate() bool { return to.Chat > 0 }

// Uses reports whether cards go to any topic of a shared chat, or one is waiting there.
func (b *Broker) Uses(chat int64) bool {
	return slices.ContainsFunc(b.audiences(), func(to Audience) bool { return to.Chat == chat })
}

// SendsTo reports whether cards go to this very chat and topic, or one is waiting there.
func (b *Broker) SendsTo(to Audience) bool {
	return to.Topic == 0 && b.IsOperator(to.Chat) || slices.Contains(b.audiences(), to)
}

// audiences returns the shared chat, those that routes name, and those in which a card waits.
func (b *Broker) audiences() []Audience {
	all := []Audience{{Chat: b.Chat}}
	if b.Routed != nil {
		all = append(all, b.Routed()...)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, asks := range []asksByID{b.open, b.parked} {
		for _, a := range asks {
			for _, c := range a.cards {
				if !c.failed {
					all = append(all, Audience{Chat: c.place.Chat, Topic: a.topic})
				}
			}
		}
	}
	return all
}
