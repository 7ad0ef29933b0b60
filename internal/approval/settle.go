package approval

import (
	"context"
	"errors"
	"time"
)

// settle ends a, unless it has ended. Every ending passes through here.
func (b *Broker) settle(a *ask, e Ending, by Actor) {
	if a.isSettled() {
		return
	}
	a.verdict.Ending = e
	a.allowVoided = e == Changed && a.confirming != nil
	a.settledBy = by
	a.settledAt = time.Now()
	if e.allows() {
		a.verdict.Grant = newGrant(b.key, a.fingerprint)
	}
	a.stopWaiting()
	if by.ID != 0 || e == HandedBack || e == Repeated {
		b.notifier.Attended(a.session.ref)
	}
	if b.open[a.id] != a {
		a.session.releaseCall(a, e)
		return
	}
	delete(b.open, a.id)
	if a.mayPark() {
		b.park(a)
	} else {
		a.session.releaseCall(a, e)
		b.leave(a)
	}
	if len(a.cards) > 0 {
		b.settled.add(a)
	}
	b.considerHeld(a)
}

// settleIfOver settles a if its asker has gone or its time is up.
func (b *Broker) settleIfOver(a *ask) {
	switch {
	case a.pastDeadline(): // first, because a client hangs up at its own deadline
		b.settle(a, TimedOut, Actor{})
	case a.asker.Err() != nil:
		b.settle(a, a.withdrawal(), Actor{})
	}
}

// withdrawal says why a's asker has gone.
func (a *ask) withdrawal() Ending {
	var why Ending
	errors.As(context.Cause(a.asker), &why)
	return Withdrawal(why.Reason())
}
