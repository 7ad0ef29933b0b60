package approval

import (
	"slices"
	"strings"
	"time"

	"approvalbot/internal/fingerprint"
	"approvalbot/internal/render"
)

const (
	notOperator = "You are not an operator of this bot. Nothing was decided."
	staleCard   = "Expired: this card is stale, so nothing was decided."
	staleCopy   = "This copy of the card is stale, and nothing was decided. Use the newer one."
	notACard    = "Nothing was decided: that message has expired, or is not a card. Reply to an open card; /pending lists them."
	nextIsUp    = "The next question came up as you typed, so that reply did not count. Read it, and reply again."
	textUnknown = "Telegram did not say what that card showed, so nothing was decided. A new card is on its way."
	notOffered  = "The card has changed or does not offer that, so nothing was decided. Please read it again."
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

	question   int       // the one that its card was known to show when a reply came
	leadsUntil time.Time // once held, it keeps later answers waiting until then
}

func declined(words string) Feedback { return Feedback{Text: render.Say(words)} }

func taken(words string) Feedback { return Feedback{Text: render.Say(words), Taken: true} }

func tooLate(e Ending) Feedback {
	if e == TimedOut {
		return declined("Expired: this request has passed its deadline, so nothing was decided.")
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
	audience := Audience{Chat: t.On.Chat, Topic: t.Topic}
	if t.On.Message == 0 { // a stub, which names no topic
		audience = Audience{Chat: t.Actor.ID}
	}
	if grant, ok := strings.CutPrefix(t.Token, revokePrefix); ok {
		respond(b.revoke(grant, audience))
		return
	}
	ans := answer{actor: t.Actor, operators: operators, place: t.On, seen: t.Text, token: t.Token, respond: respond}
	if request, ok := strings.CutPrefix(t.Token, fetchPrefix); ok {
		respond(b.fetch(request, ans, audience))
		return
	}
	id, _ := fingerprint.TokenID(t.Token)

	b.mu.Lock()
	defer b.mu.Unlock()
	if parked := b.parked[id]; parked != nil {
		respond(b.tapParked(parked, ans))
		return
	}
	a := b.open[id]
	if a == nil {
		respond(b.lateTap(id, t.On))
		return
	}
	if reason, offered := a.reasonOf(t.Token); offered {
		respond(b.denyWithReason(a, reason, ans))
		return
	}
	b.consider(a, ans)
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
	feedback.Orphan = b.isOrphan(on)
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
	a := b.open.withCardAt(r.To)
	if a == nil {
		a = b.askQuotedIn(r.Quoted) // its send may not have returned yet
	}
	if a != nil {
		ans := answer{actor: r.Actor, operators: operators, place: r.To, seen: r.Quoted, reply: &r, respond: respond}
		ans.question = a.questionRead(r)
		b.consider(a, ans)
	} else if parked := b.parked.withCardAt(r.To); parked != nil {
		respond(stillParked(parked))
	} else if old := b.settled.withCardAt(r.To); old != nil {
		respond(tooLate(old.ending))
	} else {
		respond(declined(notACard))
	}
}

// isOrphan reports whether no request, open or parked, has its card at a place.
func (b *Broker) isOrphan(at Place) bool {
	return b.open.withCardAt(at) == nil && b.parked.withCardAt(at) == nil
}

// withCardAt returns the ask that has a card at a place, or nil.
func (asks asksByID) withCardAt(at Place) *ask {
	for _, a := range asks {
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

// readingTime is how long a question that someone else brought up must have been on a card to be replied to.
const readingTime = 3 * time.Second

// questionRead returns the number of the question that r's writer can have read,
// or zero. The quoted text cannot tell: it is the card as it reads on delivery.
func (a *ask) questionRead(r Reply) int {
	c := a.cardIn(r.To.Chat)
	if c == nil || c.shown.question <= 1 {
		return 1
	}
	unexpected := a.advancedBy != r.Actor.ID && time.Since(c.questionSince) < readingTime
	if unexpected || r.BeforeEdit {
		return 0
	}
	return c.shown.question
}
