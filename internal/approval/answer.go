package approval

import (
	"slices"
	"strings"

	"approvalbot/internal/fingerprint"
	"approvalbot/internal/render"
)

// maxHeld bounds the answers that wait for one ask's sends and edits.
const maxHeld = 32

const (
	notOperator = "You are not an operator of this bot. Nothing was decided."
	staleCard   = "Expired: this card is stale, and nothing was decided."
	staleCopy   = "This copy of the card is stale, and nothing was decided. Use the newer one."
	notACard    = "That is not an open card: it has expired, or it never was one. Nothing was decided."
	notOffered  = "That does not match the card as it stands, and nothing was decided. Look again."
)

// An answer is a tap or a reply from an operator.
type answer struct {
	actor     Actor
	operators []int64 // as they were when it came
	place     Place
	seen      string // the card's text as the operator had it
	token     string // of a tap
	reply     *Reply
	respond   func(Feedback)
}

func declined(words string) Feedback { return Feedback{Text: render.Say(words)} }

func taken(words string) Feedback { return Feedback{Text: render.Say(words), Taken: true} }

func tooLate(e Ending) Feedback {
	if e == TimedOut {
		return declined("Expired: the deadline has passed, and this request has expired. Nothing was decided.")
	}
	return declined("Already settled, so this changed nothing. " + e.Error() + ".")
}

// IsOperator reports whether a person may answer.
func (b *Broker) IsOperator(id int64) bool { return slices.Contains(b.Operators(), id) }

// Tap takes a pressed button. It never blocks on the network: respond is called
// once, perhaps later, and must not block either.
func (b *Broker) Tap(t Tap, respond func(Feedback)) {
	operators := b.Operators()
	if !slices.Contains(operators, t.Actor.ID) {
		respond(declined(notOperator))
		return
	}
	if grant, ok := strings.CutPrefix(t.Token, revokePrefix); ok {
		respond(b.revoke(grant))
		return
	}
	id, _ := fingerprint.TokenID(t.Token)

	b.mu.Lock()
	defer b.mu.Unlock()
	a := b.open[id]
	if a == nil {
		respond(b.lateTap(id, t.On))
		return
	}
	b.consider(a, answer{actor: t.Actor, operators: operators, place: t.On, seen: t.Text, token: t.Token, respond: respond})
}

// lateTap answers a tap whose request is not open.
func (b *Broker) lateTap(id fingerprint.ID, on Place) Feedback {
	old := b.settled.withID(id)
	if old != nil && old.hadCardAt(on) {
		return tooLate(old.ending)
	}
	feedback := declined(staleCard)
	if old != nil && old.hadCardAt(Place{Chat: on.Chat}) { // it settled before this card's send returned
		feedback = tooLate(old.ending)
	}
	feedback.Orphan = b.askAt(on) == nil
	return feedback
}

// Reply takes a typed answer, under the terms of Tap. A stranger gets no response.
func (b *Broker) Reply(r Reply, respond func(Feedback)) {
	operators := b.Operators()
	if !slices.Contains(operators, r.Actor.ID) {
		return
	}

	b.mu.Lock()
	defer b.mu.Unlock()
	a := b.askAt(r.To)
	if a == nil {
		a = b.askQuotedIn(r.Quoted) // its send may not have returned yet
	}
	if a != nil {
		b.consider(a, answer{actor: r.Actor, operators: operators, place: r.To, seen: r.Quoted, reply: &r, respond: respond})
	} else if old := b.settled.withCardAt(r.To); old != nil {
		respond(tooLate(old.ending))
	} else {
		respond(declined(notACard))
	}
}

// askAt returns the open ask that has a card at a place, or nil.
func (b *Broker) askAt(at Place) *ask {
	for _, a := range b.open {
		if c := a.cardIn(at.Chat); c != nil && c.isAt(at) {
			return a
		}
	}
	return nil
}

func (b *Broker) askQuotedIn(text string) *ask {
	for _, a := range b.open {
		if strings.HasPrefix(text, a.rendered.Text.String()) {
			return a
		}
	}
	return nil
}

// consider applies an answer. One that does not fit the card as last confirmed
// may be for a send or an edit that has not returned, so it is held for that call.
func (b *Broker) consider(a *ask, ans answer) {
	b.settleIfOver(a)
	if a.isSettled() {
		ans.respond(tooLate(a.verdict.Ending))
		return
	}
	c := a.cardIn(ans.place.Chat)
	route := b.router.Route(a.request.subject(), ans.operators)
	if c == nil || !route.DecidesAlone(ans.actor.ID) {
		ans.respond(declined(notOffered))
		return
	}

	var feedback Feedback
	if c.isAt(ans.place) {
		feedback = b.apply(a, c, ans)
	} else {
		feedback = declined(staleCopy)
		feedback.Orphan = !c.busy && b.askAt(ans.place) == nil
	}
	if !feedback.Taken && c.busy && len(a.held) < maxHeld {
		a.held = append(a.held, ans)
		return
	}
	if ans.reply != nil && c.isAt(ans.place) {
		c.lastReply = max(c.lastReply, ans.reply.Message)
	}
	ans.respond(feedback)
}

func (b *Broker) considerHeld(a *ask) {
	held := a.held
	a.held = nil
	for _, ans := range held {
		b.consider(a, ans)
	}
}
