package approval

import (
	"slices"
	"strings"

	"approvalbot/internal/fingerprint"
	"approvalbot/internal/render"
	"approvalbot/internal/snapshot"
)

// maxParked bounds the answers that wait for one ask's calls.
const maxParked = 32

const (
	notOperator = "You are not an operator of this bot. Nothing was decided."
	expired     = "Expired: this card is stale, and nothing was decided."
	staleCopy   = "This copy of the card is stale, and nothing was decided. Use the newer one."
	notOffered  = "That does not match the card as it stands, and nothing was decided. Look again."
)

// An answer is a tap or a reply from an operator.
type answer struct {
	actor   Actor
	place   Place
	seen    string // the card's text as the operator had it
	token   string
	reply   *Reply
	respond func(Feedback)
}

func say(words string) Feedback { return Feedback{Text: render.Say(words)} }

// IsOperator reports whether a person may answer.
func (b *Broker) IsOperator(id int64) bool { return slices.Contains(b.Operators(), id) }

// Tap takes a pressed button. It never blocks on the network: respond is called
// once, perhaps later, and must not block either.
func (b *Broker) Tap(t Tap, respond func(Feedback)) {
	if !b.IsOperator(t.Actor.ID) {
		respond(say(notOperator))
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if grant, ok := strings.CutPrefix(t.Token, revokePrefix); ok {
		respond(b.revoke(grant))
		return
	}
	id, _ := fingerprint.TokenID(t.Token)
	switch a, old := b.open[id], b.past.find(func(r *record) bool { return r.id == id }); {
	case a != nil:
		b.consider(a, answer{actor: t.Actor, place: t.On, seen: t.Text, token: t.Token, respond: respond})
	case old != nil && old.has(t.On):
		respond(tooLate(old.ending))
	case old != nil && old.has(Place{Chat: t.On.Chat}): // it settled before this copy's send returned
		respond(Feedback{Text: tooLate(old.ending).Text, Orphan: b.cardAt(t.On) == nil})
	default:
		respond(Feedback{Text: render.Say(expired), Orphan: b.cardAt(t.On) == nil})
	}
}

// Reply takes a typed answer, under the terms of Tap. A stranger gets no response.
func (b *Broker) Reply(r Reply, respond func(Feedback)) {
	if !b.IsOperator(r.Actor.ID) {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	a := b.cardAt(r.To)
	for _, other := range b.open { // its send may not have returned yet
		if a == nil && strings.HasPrefix(r.Quoted, other.card.Text.String()) {
			a = other
		}
	}
	switch old := b.past.find(func(old *record) bool { return old.has(r.To) }); {
	case a != nil:
		b.consider(a, answer{actor: r.Actor, place: r.To, seen: r.Quoted, reply: &r, respond: respond})
	case old != nil:
		respond(tooLate(old.ending))
	default:
		respond(say("That is not an open card: it has expired, or it never was one. Nothing was decided."))
	}
}

func tooLate(e Ending) Feedback {
	if e == TimedOut {
		return say("Expired: the deadline has passed, and this request has expired. Nothing was decided.")
	}
	return say("Already settled, so this changed nothing. " + e.Error() + ".")
}

func (b *Broker) cardAt(at Place) *ask {
	for _, a := range b.open {
		if c := a.copyIn(at.Chat); c != nil && c.place == at && at.Message != 0 {
			return a
		}
	}
	return nil
}

func (a *ask) copyIn(chat int64) *copyOf {
	if i := slices.IndexFunc(a.copies, func(c *copyOf) bool { return c.place.Chat == chat }); i >= 0 {
		return a.copies[i]
	}
	return nil
}

// consider applies an answer. One that does not fit the card as last confirmed
// may be for a send or an edit that has not returned, so it waits for that call.
func (b *Broker) consider(a *ask, ans answer) {
	if b.lapse(a); a.verdict.Ending != 0 {
		ans.respond(tooLate(a.verdict.Ending))
		return
	}
	c := a.copyIn(ans.place.Chat)
	if c == nil {
		ans.respond(say(notOffered))
		return
	}
	feedback := Feedback{Text: render.Say(staleCopy), Orphan: !c.busy && b.cardAt(ans.place) == nil}
	if c.place == ans.place && ans.place.Message != 0 {
		feedback = b.apply(a, c, ans)
	}
	if !feedback.Taken && c.busy && len(a.parked) < maxParked {
		a.parked = append(a.parked, ans)
		return
	}
	if ans.reply != nil && c.place == ans.place {
		c.lastReply = max(c.lastReply, ans.reply.Message)
	}
	ans.respond(feedback)
}

func (b *Broker) unpark(a *ask) {
	parked := a.parked
	a.parked = nil
	for _, ans := range parked {
		b.consider(a, ans)
	}
}

// apply does what ans asks, if a button that is on the card and still due can do it.
func (b *Broker) apply(a *ask, c *copyOf, ans answer) Feedback {
	due := b.view(a, c)
	if ans.reply != nil && ans.seen == "" { // a reply is bound by its message id, and need not quote
		ans.seen = c.shown.text.String()
	}
	if ans.seen != c.shown.text.String() {
		return say(notOffered)
	}
	if ans.reply != nil {
		return b.applyReply(a, c, due, ans)
	}
	// Taps on options add up, so none may overtake an answer that waits.
	behind := slices.ContainsFunc(a.parked, func(earlier answer) bool { return earlier.place == c.place })
	for _, act := range slices.Concat(c.shown.rows...) {
		if behind && (act.verb == choose || act.verb == confirm) {
			continue
		}
		if due.offers(act) && fingerprint.SameToken(ans.token, b.token(a, act)) {
			return b.act(a, c, act, ans.actor)
		}
	}
	return say(notOffered)
}

func (b *Broker) applyReply(a *ask, c *copyOf, due view, ans answer) Feedback {
	if ans.reply.Message <= c.lastReply { // delivered twice
		return say(notOffered)
	}
	asking := a.request.Snapshot.Tool == snapshot.Question && due.text.String() != a.card.Text.String()
	if text := strings.TrimSpace(ans.reply.Text); asking && text != "" {
		if due.text.String() != ans.seen {
			return say(notOffered)
		}
		return b.nextQuestion(a, Answer{Text: text}, ans.actor)
	}
	switch meaning, reason := interpret(ans.reply.Text); meaning {
	case deny:
		a.verdict.Reason = reason
		return b.act(a, c, action{verb: deny}, ans.actor)
	case allowOnce:
		for _, act := range [...]action{{verb: allowOnce}, {verb: allowTurn}} {
			if c.shown.offers(act) && due.offers(act) {
				return b.act(a, c, act, ans.actor)
			}
		}
		return say("This card has no Allow button now, so nothing was decided.")
	}
	return say("Nothing was decided. Reply with just yes to allow, or with no and a reason to deny.")
}

func (b *Broker) act(a *ask, c *copyOf, act action, by Actor) Feedback {
	switch act.verb {
	case showAll:
		c.rest = wanted
		c.refresh()
		return taken("Sending the full view.")
	case showDiff:
		c.diff = wanted
		c.refresh()
		return taken("Sending the diff.")
	case choose, confirm:
		return b.pick(a, act, by)
	case allowOnce:
		b.settle(a, AllowedOnce, by)
	case allowTurn:
		b.settle(a, AllowedForTurn, by)
	case allowSession:
		a.session.grant(a, by)
		b.settle(a, AllowedForSession, by)
	case deny:
		b.settle(a, Denied, by)
	case useTerminal:
		b.settle(a, HandedBack, by)
	}
	return taken(a.words())
}

func taken(words string) Feedback { return Feedback{Text: render.Say(words), Taken: true} }
