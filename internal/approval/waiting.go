package approval

import (
	"slices"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/ask"
	"approvalbot/internal/approval/cards"
	"approvalbot/internal/approval/decide"
	"approvalbot/internal/approval/presence"
	"approvalbot/internal/approval/routing"
	"approvalbot/internal/ledger"
)

// A Waiting is an open or a parked request, as it stood when it was listed.
type Waiting struct {
	Ask   ask.Ask
	Face  *cards.Face
	Since time.Time
}

// Waiting returns the requests that an audience may see, oldest first.
func (b *Broker) Waiting(to routing.Audience) (list []Waiting) {
	policy := b.Policy()
	b.locked(func() {
		for _, e := range b.entries {
			if e.isSeenBy(to, policy) {
				list = append(list, Waiting{Ask: e.ask, Face: e.face, Since: e.askedAt})
			}
		}
	})
	slices.SortFunc(list, func(x, y Waiting) int { return x.Since.Compare(y.Since) })
	return list
}

func (e *entry) isSeenBy(to routing.Audience, policy decide.Policy) bool {
	return to.Sees(e.ask.Route.Narrowed(policy.Route(e.facts.Subject)))
}

// Fetch brings a listed request's card to the bottom of the chat, or has a parked one asked anew.
// It reports false, and does not respond, if there is no such request.
func (b *Broker) Fetch(id string, t cards.Tap, in routing.Audience, respond func(cards.Feedback)) (found bool) {
	policy := b.Policy()
	b.locked(func() {
		for _, e := range b.entries {
			if e.id().String() == id && (e.ask.Phase == ask.Parked || e.isSeenBy(in, policy)) {
				found = true
				ans := ask.Answer{Ticket: b.ticket(e, respond), By: t.Actor, On: t.On}
				b.step(e, ask.Fetched{Answer: ans, Route: policy.Route(e.facts.Subject)})
			}
		}
	})
	return found
}

// Arrive says that an operator is at the terminal of a host, or of every host if that is empty. Until
// the time given, if any, the agents' requests that this operator could decide alone are handed back at once.
func (b *Broker) Arrive(by cards.Actor, host string, until time.Time) {
	b.RecordChange(by, ledger.Change{What: ledger.Presence, How: "here", Host: host})
	b.Presence.Arrive(presence.Stay{By: by.ID, Host: host, Until: until})
	policy := b.Policy()
	b.locked(func() {
		for _, e := range b.entries {
			if presence.Includes(host, e.face.Origin.Host) {
				b.step(e, ask.Arrived{By: by, Route: policy.Route(e.facts.Subject)})
			}
		}
	})
}

// recallParked has what is parked on a host, or on all, asked anew.
func (b *Broker) recallParked(host string) {
	b.recall(func(e *entry) bool { return presence.Includes(host, e.face.Origin.Host) })
}

// Reachable tells the broker that Telegram works again. The parked requests that
// never had a card are asked anew; the others have their button.
func (b *Broker) Reachable() { b.recall(func(e *entry) bool { return e.ask.Parking.Unseen }) }

// recall leaves out the requests whose terminal is attended.
func (b *Broker) recall(wanted func(*entry) bool) {
	operators := b.Operators()
	b.locked(func() {
		for _, e := range b.entries {
			if wanted(e) && !b.Presence.Stays().Attend(e.face.Origin.Host, e.ask.Route, operators) {
				b.step(e, ask.Recalled{})
			}
		}
	})
}

// A State is how many requests wait, and where the operator is.
type State struct {
	Open, Parked int
	Here         bool
}

// State counts the requests of every host.
func (b *Broker) State() State { return b.stateOf("", func(action.Origin) bool { return true }) }

// StateOf counts one host's requests.
func (b *Broker) StateOf(origin action.Origin) State {
	return b.stateOf(origin.Host, func(other action.Origin) bool { return other == origin })
}

func (b *Broker) stateOf(host string, counts func(action.Origin) bool) State {
	state := State{Here: b.Presence.Stays().At(host)}
	b.locked(func() {
		for _, e := range b.entries {
			switch {
			case !counts(e.face.Origin):
			case e.ask.Phase == ask.Parked:
				state.Parked++
			default:
				state.Open++
			}
		}
	})
	return state
}

// Hosts returns the names of the hosts that have been heard from.
func (b *Broker) Hosts() (names []string) {
	b.locked(func() {
		for origin := range b.hosts {
			names = append(names, origin.Host)
		}
	})
	return names
}

// Uses reports whether cards go to any topic of a shared chat, or one is waiting there.
func (b *Broker) Uses(chat int64) bool {
	return slices.ContainsFunc(b.audiences(), func(to routing.Audience) bool { return to.Chat == chat })
}

// SendsTo reports whether cards go to this very chat and topic, or one is waiting there.
func (b *Broker) SendsTo(to routing.Audience) bool {
	return to.Topic == 0 && b.IsOperator(to.Chat) || slices.Contains(b.audiences(), to)
}

// audiences returns the shared chat, those that routes name, and those in which a card waits.
func (b *Broker) audiences() []routing.Audience {
	all := []routing.Audience{{Chat: b.Chat}}
	if b.Routed != nil {
		all = append(all, b.Routed()...)
	}
	b.locked(func() {
		for _, e := range b.entries {
			for _, c := range e.ask.Cards {
				if c.Job != ask.GivenUp {
					all = append(all, routing.Audience{Chat: c.Place.Chat, Topic: e.face.Topic})
				}
			}
		}
	})
	return all
}
