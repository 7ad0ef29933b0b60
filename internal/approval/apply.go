package approval

import (
	"slices"
	"strings"

	"approvalbot/internal/approval/grants"
	"approvalbot/internal/approval/questions"
	"approvalbot/internal/fingerprint"
)

// apply does what ans asks, if a button that is on the card and still due can do it.
func (b *Broker) apply(a *ask, c *card, ans answer) Feedback {
	shown := c.shown.text.String()
	if ans.reply != nil && ans.seen == "" { // a reply is bound by its message id, and need not quote
		ans.seen = shown
	}
	switch {
	case ans.seen != shown:
		return declined(notOffered)
	case ans.reply != nil:
		return b.applyReply(a, c, ans)
	}
	return b.applyTap(a, c, ans)
}

func (b *Broker) applyTap(a *ask, c *card, ans answer) Feedback {
	due := b.view(a, c)
	// Taps on options add up, so none may overtake an answer that is held.
	overtakes := slices.ContainsFunc(a.held, func(earlier answer) bool { return earlier.place == c.place })
	for _, act := range slices.Concat(c.shown.rows...) {
		if act.verb == choose && overtakes {
			continue
		}
		if due.offers(act) && fingerprint.SameToken(ans.token, b.token(a, act)) {
			return b.perform(a, c, act, ans.actor)
		}
	}
	return declined(notOffered)
}

func (b *Broker) applyReply(a *ask, c *card, ans answer) Feedback {
	if ans.reply.Message <= c.lastReply { // delivered twice
		return declined(notOffered)
	}
	due := b.view(a, c)
	text := strings.TrimSpace(ans.reply.Text)
	if due.question > 0 && text != "" {
		if due.question != ans.question {
			return declined(nextIsUp)
		}
		return b.advance(a, a.questionnaire.Type(text), ans.actor)
	}
	if reason, denies := readsAsDeny(text); denies {
		a.verdict.Reason = reason
		return b.perform(a, c, press{verb: deny}, ans.actor)
	}
	if !readsAsAllow(text) {
		return b.offerReason(a, ans.reply, text)
	}
	for _, act := range []press{{verb: allowOnce}, {verb: allowTurn}} {
		if c.shown.offers(act) && due.offers(act) {
			return b.perform(a, c, act, ans.actor)
		}
	}
	return declined("This card has no Allow button now, so nothing was decided.")
}

// perform does what a button stands for.
func (b *Broker) perform(a *ask, c *card, act press, by Actor) Feedback {
	switch act.verb {
	case showAll:
		c.rest = wanted
		c.refresh()
		return taken("Sending the full view.")
	case showDiff:
		c.diff = wanted
		c.refresh()
		return taken("Sending the diff.")
	case choose:
		return b.advance(a, a.questionnaire.Press(act.choice), by)
	case allowOnce:
		return b.allow(a, allowance{ending: AllowedOnce, by: by})
	case allowTurn:
		return b.allow(a, allowance{ending: AllowedForTurn, by: by})
	case allowSession:
		return b.allow(a, allowance{ending: AllowedForSession, scope: grants.Exact, by: by})
	case allowSimilar:
		return b.allow(a, allowance{ending: AllowedForSession, scope: grants.Similar, by: by})
	case allowEdits:
		return b.allow(a, allowance{ending: AllowedForSession, scope: grants.Edits, by: by})
	case deny:
		b.settle(a, Denied, by)
	case useTerminal: // never due under a quorum
		b.settle(a, HandedBack, by)
	}
	return taken(a.outcome())
}

// advance brings the cards up to date with the questionnaire, and settles a once that is done.
func (b *Broker) advance(a *ask, progress questions.Progress, by Actor) Feedback {
	switch progress {
	case questions.NothingChosen:
		return taken("Choose at least one option first.")
	case questions.Toggled:
		a.refreshCards()
		return taken("Tap Confirm when you are done.")
	case questions.Next:
		a.advancedBy = by.ID
		a.refreshCards()
		return taken("Noted. On to the next question.")
	}
	a.verdict.Answers = a.questionnaire.Answers()
	b.settle(a, Answered, by)
	return taken(a.outcome())
}
