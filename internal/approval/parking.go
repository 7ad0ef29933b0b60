package approval

import (
	"cmp"
	"context"
	"slices"
	"time"

	"approvalbot/internal/fingerprint"
)

// A request whose card Telegram never took is tried again after a pause, which doubles each time.
const (
	firstResend = time.Minute
	lastResend  = time.Hour
)

// A Parking holds the place of a request whose ask ended with no answer while the
// agent's own prompt is up. It counts against the limits, and ends as an open request
// would. It allows nothing: only a new ask, whose Request names it in Resumes, can.
type Parking struct {
	ask          *ask
	recalled     chan struct{}   // closed once a new ask is wanted
	lasting      context.Context // ends when the request is parked no more
	end          context.CancelFunc
	stopWatching func() bool

	// The broker's lock guards the rest. None of it changes once lasting has ended.
	isRecalled bool
	summoned   bool   // an operator asked for this very request
	unseen     bool   // Telegram took none of its cards
	ending     Ending // why the prompt is gone; zero if a new ask took over
}

// Wait blocks until a new ask is wanted, and returns zero, or until the request is over, and says why.
func (p *Parking) Wait() Ending {
	select {
	case <-p.recalled:
	case <-p.lasting.Done():
	}
	if p.lasting.Err() == nil {
		return 0
	}
	return p.ending
}

// Over is closed when the request is parked no more.
func (p *Parking) Over() <-chan struct{} { return p.lasting.Done() }

func (p *Parking) recall() {
	if !p.isRecalled {
		p.isRecalled = true
		close(p.recalled)
	}
}

// mayPark reports whether the prompt of a settled ask still waits for an answer.
func (a *ask) mayPark() bool {
	return a.request.Parks && a.verdict.Ending.leavesPromptUp() && a.asker.Err() == nil
}

func (b *Broker) park(a *ask) {
	p := &Parking{ask: a, recalled: make(chan struct{})}
	p.lasting, p.end = context.WithCancel(context.Background())
	p.stopWatching = context.AfterFunc(a.asker, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.unpark(a, a.withdrawal())
	})
	a.verdict.Parked = p
	b.parked[a.id] = a
	a.session.host.parked++
}

// unpark does nothing unless a is parked.
func (b *Broker) unpark(a *ask, why Ending) {
	if b.parked[a.id] != a {
		return
	}
	delete(b.parked, a.id)
	a.session.host.parked--
	a.session.releaseCall(a, why)
	b.leave(a)
	p := a.verdict.Parked
	p.ending = why
	p.stopWatching()
	p.end()
}

// dismiss ends a request, open or parked, whose prompt is gone.
func (b *Broker) dismiss(a *ask, why Ending) {
	b.settle(a, why, Actor{})
	b.unpark(a, why)
}

// takeOver gives a the place of the parked request that it resumes. If that prompt
// has gone in the meantime, it says why.
func (b *Broker) takeOver(a *ask) (over Ending) {
	p := a.request.Resumes
	a.request.Resumes = nil // or each ask would keep all earlier ones in memory
	if b.parked[p.ask.id] == nil {
		return cmp.Or(p.ending, Cancelled) // a Parking is resumed once
	}
	a.summoned = p.summoned
	if p.unseen {
		a.resendAfter = min(2*p.ask.resendAfter, lastResend)
	}
	a.session.passCall(p.ask, a)
	b.unpark(p.ask, 0)
	return 0
}

// tapParked takes a tap on the card of a parked request.
func (b *Broker) tapParked(a *ask, ans answer) Feedback {
	if !fingerprint.SameToken(ans.token, b.token(a, press{verb: askAgain})) {
		return stillParked(a)
	}
	return b.summon(a, ans)
}

func stillParked(a *ask) Feedback {
	return declined(tooLate(a.verdict.Ending).Text.String() + " Tap Ask again for a new card.")
}

// summon has a parked request asked anew, even while the operator is at the terminal.
func (b *Broker) summon(a *ask, ans answer) Feedback {
	if !slices.Contains(b.Route(a.request.Subject(), ans.operators).Approvers, ans.actor.ID) {
		return declined(notApprover)
	}
	a.verdict.Parked.summoned = true
	a.verdict.Parked.recall()
	return taken("Asking again. A new card is on its way.")
}

// Reachable tells the broker that Telegram works again. The parked requests that
// never had a card are asked anew; the others have their button.
func (b *Broker) Reachable() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, a := range b.parked {
		b.resendIfUnseen(a)
	}
}

func (b *Broker) resendIfUnseen(a *ask) {
	if p := a.verdict.Parked; b.parked[a.id] == a && p.unseen && !b.isAttended(a) {
		p.recall()
	}
}

// noteIfUnseen marks a parked request once the last of its cards has failed.
func (b *Broker) noteIfUnseen(a *ask) {
	if b.parked[a.id] != a || a.verdict.Ending == HandedBack || !a.everyCardFailed() {
		return
	}
	p := a.verdict.Parked
	p.unseen = true
	resend := time.AfterFunc(a.resendAfter, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.resendIfUnseen(a)
	})
	context.AfterFunc(p.lasting, func() { resend.Stop() })
}
