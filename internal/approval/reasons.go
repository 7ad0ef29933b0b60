package approval

import (
	"fmt"
	"slices"

	"approvalbot/internal/fingerprint"
	"approvalbot/internal/render"
	"approvalbot/internal/snapshot"
)

// maxReasons bounds the replies that an ask remembers. The oldest gives way.
const maxReasons = 8

// An offeredReason is a reply that was neither yes nor no, and the token of the button that denies with it.
type offeredReason struct{ text, token string }

// offerReason answers a reply that decides nothing.
func (b *Broker) offerReason(a *ask, r *Reply, text string) Feedback {
	feedback := declined("Nothing was decided. Reply with just yes to allow, or with no and a reason to deny.")
	if text == "" {
		return feedback
	}
	token := b.key.Token(a.id, a.fingerprint, a.display, fmt.Sprint("reason ", r.To.Chat, r.Message))
	if len(a.reasons) == maxReasons {
		a.reasons = slices.Delete(a.reasons, 0, 1)
	}
	a.reasons = append(a.reasons, offeredReason{text: text, token: token})
	feedback.Buttons = []Button{{Label: render.Label("Deny with this reason", snapshot.Text{}), Token: token, Tone: Denying}}
	return feedback
}

func (a *ask) reasonOf(token string) (string, bool) {
	for _, offered := range a.reasons {
		if fingerprint.SameToken(token, offered.token) {
			return offered.text, true
		}
	}
	return "", false
}

// denyWithReason takes a tap on the button that offerReason made.
func (b *Broker) denyWithReason(a *ask, reason string, ans answer) Feedback {
	defer b.containLocked(a)
	b.settleIfOver(a)
	b.recheck(a, ans.operators)
	if !a.isSettled() && !a.hasApprover(ans.actor.ID) {
		return declined(notApprover)
	}
	feedback := tooLate(a.verdict.Ending)
	if !a.isSettled() {
		a.verdict.Reason = reason
		b.settle(a, Denied, ans.actor)
		feedback = taken(a.outcome())
	}
	feedback.Orphan = true
	return feedback
}
