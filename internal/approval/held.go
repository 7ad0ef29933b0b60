package approval

import (
	"slices"
	"strings"
	"time"

	"approvalbot/internal/fingerprint"
)

const (
	// maxHeld bounds the answers that wait for one ask's sends and edits.
	maxHeld = 32
	// maxLead is how long a held answer keeps later ones waiting. Its card's send may never return.
	maxLead = 20 * time.Second
)

// consider applies an answer. One that does not fit the card as last confirmed
// may be for a send or an edit that has not returned, so it is held for that call.
func (b *Broker) consider(a *ask, ans answer) {
	defer b.containLocked(a)
	b.settleIfOver(a)
	b.recheck(a, ans.operators)
	if a.isSettled() {
		ans.respond(tooLate(a.verdict.Ending))
		return
	}
	if !a.hasApprover(ans.actor.ID) {
		ans.respond(declined(notApprover))
		return
	}
	c := a.cardIn(ans.place.Chat)
	if c == nil {
		ans.respond(declined(notOffered))
		return
	}
	if ans.place.Message == 0 { // a stub, which has no text to check
		if c.place.Message != 0 {
			c.move = wanted
			c.refresh()
		}
		ans.respond(declined(textUnknown))
		return
	}
	ans.seen = a.withoutTally(ans.seen)
	if a.confirming != nil && b.meaning(a, c, ans) == deny {
		ans.respond(b.denyEarly(a, c, ans))
		return
	}
	if a.confirming != nil {
		if !b.hold(a, ans, 0) {
			ans.respond(declined(notOffered))
		}
		return
	}
	if a.waitsForAnotherCard(c) && b.hold(a, ans, 0) {
		return
	}

	meant := b.meaning(a, c, ans)
	var feedback Feedback
	switch {
	case c.busy && meant == deny:
		feedback = b.denyEarly(a, c, ans)
	case c.isAt(ans.place):
		feedback = b.apply(a, c, ans)
	default:
		feedback = declined(staleCopy)
		feedback.Orphan = !c.busy && b.isOrphan(ans.place)
	}
	if !feedback.Taken && c.busy && b.hold(a, ans, meant) {
		return
	}
	if ans.reply != nil && c.isAt(ans.place) {
		c.lastReply = max(c.lastReply, ans.reply.Message)
	}
	if a.confirming != nil {
		go b.confirm(a, ans.respond)
		return
	}
	ans.respond(feedback)
}

// meaning returns what ans would do once its card is drawn as it is due, or zero.
func (b *Broker) meaning(a *ask, c *card, ans answer) verb {
	due := b.view(a, c)
	if ans.seen != due.text.String() {
		return 0
	}
	if ans.reply == nil {
		for _, act := range slices.Concat(due.rows...) {
			if fingerprint.SameToken(ans.token, b.token(a, act)) {
				return act.verb
			}
		}
		return 0
	}
	text := strings.TrimSpace(ans.reply.Text)
	_, denies := readsAsDeny(text)
	switch {
	case due.question > 0:
		return choose
	case denies:
		return deny
	case readsAsAllow(text):
		return allowOnce
	}
	return 0
}

// denyEarly takes a deny without waiting for Telegram to confirm its card, so
// that no later allow can pass it. An allow always waits.
func (b *Broker) denyEarly(a *ask, c *card, ans answer) Feedback {
	if ans.reply != nil {
		a.verdict.Reason, _ = readsAsDeny(strings.TrimSpace(ans.reply.Text))
	}
	c.deniedAt = ans.place
	return b.perform(a, c, press{verb: deny}, ans.actor)
}

// hold keeps ans until a call returns, if there is room. If it means something,
// answers on other cards wait behind it.
func (b *Broker) hold(a *ask, ans answer, meant verb) bool {
	if len(a.held) >= maxHeld {
		return false
	}
	if meant != 0 && ans.leadsUntil.IsZero() {
		ans.leadsUntil = time.Now().Add(maxLead)
		time.AfterFunc(maxLead, func() { b.reconsider(a) })
	}
	a.held = append(a.held, ans)
	return true
}

// waitsForAnotherCard reports whether an earlier answer, on another card than c, may yet settle a.
func (a *ask) waitsForAnotherCard(c *card) bool {
	return slices.ContainsFunc(a.held, func(earlier answer) bool {
		return earlier.place.Chat != c.place.Chat && time.Now().Before(earlier.leadsUntil)
	})
}

func (b *Broker) reconsider(a *ask) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.considerHeld(a)
}

// considerHeld takes the held answers again, in the order in which they came.
func (b *Broker) considerHeld(a *ask) {
	held := a.held
	a.held = nil
	for _, ans := range held {
		b.consider(a, ans)
	}
}
