package approval

import (
	"context"
	"time"

	"approvalbot/internal/approval/grants"
)

// confirmTime is how long a client has to confirm its pins.
const confirmTime = 10 * time.Second

const (
	pinsChanged = "A file or the branch behind this request has changed, so your allow was not used."
	unconfirmed = "The asker did not confirm that its files are unchanged, so nothing was decided. It may be suspended. Try again."
)

// An allowance is an operator's yes. Where the request has pins, it waits until the client has confirmed them.
type allowance struct {
	ending Ending
	scope  grants.Scope // of the grant that comes with it, if one does
	by     Actor
}

// allow counts an approver's yes. The one that completes the quorum settles a, or has its pins confirmed first.
func (b *Broker) allow(a *ask, yes allowance) Feedback {
	feedback, completes := a.vote(yes.by)
	if !completes {
		return feedback
	}
	if a.request.Confirm != nil {
		a.confirming = &yes
		return taken("Confirming.")
	}
	b.honour(a, yes)
	return taken(a.outcome())
}

func (b *Broker) honour(a *ask, yes allowance) {
	if yes.scope != "" {
		b.give(a, yes)
	}
	b.settle(a, yes.ending, yes.by)
}

// confirm asks the client about its pins, and then tells the operator what became of the allow.
func (b *Broker) confirm(a *ask, respond func(Feedback)) {
	ctx, cancel := context.WithTimeout(a.waiting, confirmTime)
	defer cancel()
	confirmed := false
	b.contained(a, func() { confirmed = a.request.Confirm(ctx) })

	operators := b.Operators()

	b.mu.Lock()
	defer b.mu.Unlock()
	defer b.containLocked(a)
	b.settleIfOver(a)
	yes := *a.confirming
	a.confirming = nil
	b.recheck(a, operators)
	switch {
	case a.allowVoided:
		respond(declined(pinsChanged))
	case a.isSettled():
		respond(tooLate(a.verdict.Ending))
	case !a.hasApprover(yes.by.ID):
		respond(declined(notApprover))
		b.considerHeld(a)
	case confirmed && len(a.allowedBy)+1 < a.route.Quorum: // an earlier yes has lapsed, or more are needed now
		feedback, _ := a.vote(yes.by)
		respond(feedback)
		b.considerHeld(a)
	case confirmed:
		b.honour(a, yes)
		respond(taken(a.outcome()))
	default:
		respond(declined(unconfirmed))
		b.considerHeld(a)
	}
}
