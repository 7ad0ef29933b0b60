package approval

import (
	"slices"
	"strings"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/ask"
	"approvalbot/internal/approval/cards"
	"approvalbot/internal/fingerprint"
)

const (
	notOperator = "You are not an operator of this bot. Nothing was decided."
	staleCard   = "Expired: this card is stale, so nothing was decided."
	notACard    = "Nothing was decided: that message has expired, or is not a card. Reply to an open card; /pending lists them."
)

// IsOperator reports whether a person may answer.
func (b *Broker) IsOperator(id int64) bool { return slices.Contains(b.Operators(), id) }

// Tap takes a pressed button of a card. It never blocks on the network: respond is
// called once, perhaps later, and must not block either.
func (b *Broker) Tap(t cards.Tap, respond func(cards.Feedback)) {
	policy := b.Policy()
	if !slices.Contains(policy.Operators, t.Actor.ID) {
		respond(cards.Declined(notOperator))
		return
	}
	if t.AsksToKeep() {
		respond(b.keep(t, policy))
		return
	}
	id, _ := fingerprint.TokenID(t.Token)
	b.locked(func() {
		e := b.entries[id]
		if e == nil {
			feedback := b.lateTap(id, t.On)
			b.later(func() { respond(feedback) })
			return
		}
		ans := ask.Answer{Ticket: b.ticket(e, respond), By: t.Actor, On: t.On, Seen: e.read(t.Text), Token: t.Token}
		b.step(e, ask.Answered{Answer: ans, Route: policy.Route(e.facts.Subject)})
	})
}

// Reply takes a typed answer, under the terms of Tap. A stranger gets no response.
func (b *Broker) Reply(r cards.Reply, respond func(cards.Feedback)) {
	policy := b.Policy()
	if !slices.Contains(policy.Operators, r.Actor.ID) {
		return
	}
	b.locked(func() {
		e := b.entryAt(r.To)
		if e == nil {
			e = b.entryQuotedIn(r.Quoted) // its send may not have returned yet
		}
		if e == nil {
			feedback := b.lateReply(r.To)
			b.later(func() { respond(feedback) })
			return
		}
		ans := ask.Answer{Ticket: b.ticket(e, respond), By: r.Actor, On: r.To, Seen: e.read(r.Quoted)}
		ans.Seen.Unquoted = r.Quoted == ""
		ans.Reply = &ask.Reply{Message: r.Message, Text: r.Text, Formatted: r.Formatted, BeforeEdit: r.BeforeEdit}
		b.step(e, ask.Answered{Answer: ans, Route: policy.Route(e.facts.Subject)})
	})
}

// ticket keeps the way to respond to one answer.
func (b *Broker) ticket(e *entry, respond func(cards.Feedback)) uint64 {
	if e.awaiting == nil {
		e.awaiting = map[uint64]func(cards.Feedback){}
	}
	b.tickets++
	e.awaiting[b.tickets] = respond
	return b.tickets
}

// read says whether a text is one that was sent as the ask's card.
func (e *entry) read(text string) ask.Seen {
	question, wasSent := e.texts[fingerprint.OfText(text)]
	return ask.Seen{IsCard: wasSent, Question: question}
}

// entryAt returns the request, open or parked, whose card stands at a place.
func (b *Broker) entryAt(at cards.Place) *entry {
	for _, e := range b.entries {
		if at.Message != 0 && slices.ContainsFunc(e.ask.Cards, func(c ask.Card) bool { return c.Place == at }) {
			return e
		}
	}
	return nil
}

func (b *Broker) entryQuotedIn(text string) *entry {
	for _, e := range b.entries {
		if e.ask.IsOpen() && strings.HasPrefix(text, e.face.Card.Text.String()) {
			return e
		}
	}
	return nil
}

// lateTap answers a tap whose request is neither open nor parked.
func (b *Broker) lateTap(id fingerprint.ID, on cards.Place) cards.Feedback {
	old := b.settled.find(func(s *settledAsk) bool { return s.id == id })
	if slices.Contains(old.places, on) {
		return cards.TooLate(old.ending)
	}
	feedback := cards.Declined(staleCard)
	if slices.Contains(old.places, cards.Place{Chat: on.Chat}) { // it settled before this card's send returned
		feedback = cards.TooLate(old.ending)
	}
	feedback.Orphan = b.entryAt(on) == nil
	return feedback
}

func (b *Broker) lateReply(to cards.Place) cards.Feedback {
	old := b.settled.find(func(s *settledAsk) bool { return slices.Contains(s.places, to) })
	if old.ending == action.NoEnding {
		return cards.Declined(notACard)
	}
	return cards.TooLate(old.ending)
}

// A settledAsk lets a late answer be told how its request ended.
type settledAsk struct {
	id     fingerprint.ID
	ending action.Ending
	places []cards.Place
}

// A settledCache holds the last asks to settle.
type settledCache struct {
	ring [MaxOpen]settledAsk
	next int
}

func (c *settledCache) add(a ask.Ask) {
	s := settledAsk{id: a.Signer.ID, ending: a.Outcome.Ending}
	for _, card := range a.Cards {
		s.places = append(append(s.places, card.Place), card.Copies...)
	}
	c.ring[c.next] = s
	c.next = (c.next + 1) % len(c.ring)
}

// find returns the zero settledAsk if none matches.
func (c *settledCache) find(match func(*settledAsk) bool) settledAsk {
	for i := range c.ring {
		if s := &c.ring[i]; s.ending != action.NoEnding && match(s) {
			return *s
		}
	}
	return settledAsk{}
}
