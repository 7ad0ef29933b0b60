package telegram

import "time"

const (
	// giveUpAfter is how long sends may keep failing. Time in a queue that works does not count.
	giveUpAfter = 30 * time.Second
	// longestPause is the longest retry_after that a send which is not patient waits out.
	longestPause = 60 * time.Second
)

// An outage is how the sends to one chat fare. Giving up is one decision for all
// of them that are not patient. The pacer's lock guards it.
type outage struct {
	sends        map[*pendingSend]bool
	lastFault    *Fault
	failingSince time.Time // zero unless sends are failing
	pausedSince  time.Time // zero unless Telegram has asked for a pause since the last good send
	excusedUntil time.Time // no time before this counts as failing
}

// A pendingSend is a send that is queued, on the wire or about to be tried again.
type pendingSend struct {
	patient bool
	givenUp chan *Fault
}

func (o *outage) end() {
	o.failingSince = time.Time{}
	o.pausedSince = time.Time{}
	o.excusedUntil = time.Now()
}

func (o *outage) giveUp(fault *Fault) {
	for send := range o.sends {
		if !send.patient && len(send.givenUp) == 0 {
			send.givenUp <- fault
		}
	}
}

func (o *outage) giveUpIfDue() {
	if !o.failingSince.IsZero() && time.Since(o.failingSince) >= giveUpAfter {
		o.giveUp(o.lastFault)
	}
}

// beginSend has a send share its chat's fate until endSend. It fails if the send
// would have to wait out too long a pause.
func (p *pacer) beginSend(chat int64, patient bool) (*pendingSend, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	q := p.queue(chat)
	left := time.Until(q.paused)
	if !patient && left > longestPause {
		return nil, &Fault{Kind: Limited, retryAfter: left.Round(time.Second)}
	}
	send := &pendingSend{patient: patient, givenUp: make(chan *Fault, 1)}
	q.outage.sends[send] = true
	return send, nil
}

// endSend forgets an outage with its last send, since nothing would show that it is over.
func (p *pacer) endSend(chat int64, send *pendingSend) {
	p.mu.Lock()
	defer p.mu.Unlock()
	o := &p.queue(chat).outage
	delete(o.sends, send)
	if len(o.sends) == 0 {
		o.end()
	}
}

// noteSend records how one try of a send went. Edits say nothing of how sends fare.
func (p *pacer) noteSend(chat int64, began time.Time, fault *Fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	q := p.queue(chat)
	o := &q.outage
	switch {
	case fault == nil || len(o.sends) == 0:
		o.end()
	case fault.Kind == Limited: // pause deals with it
	case fault.Kind == Rejected || fault.Kind == gone: // it concerns this message alone
	case !fault.passing():
		o.giveUp(fault)
	default:
		o.lastFault = fault
		if o.failingSince.IsZero() {
			o.failingSince = latest(began, latest(o.excusedUntil, q.paused))
			time.AfterFunc(time.Until(o.failingSince)+giveUpAfter, func() {
				p.mu.Lock()
				defer p.mu.Unlock()
				o.giveUpIfDue()
			})
		}
		o.giveUpIfDue()
	}
}

// pause holds a chat's calls for as long as Telegram asks. That is not failing,
// but it gives up if the pause is too long, or follows others that were.
func (p *pacer) pause(chat int64, fault *Fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	q := p.queue(chat)
	q.paused = latest(q.paused, time.Now().Add(fault.retryAfter))
	o := &q.outage
	if len(o.sends) == 0 {
		return
	}
	o.failingSince = time.Time{}
	if o.pausedSince.IsZero() {
		o.pausedSince = time.Now()
	}
	if fault.retryAfter > longestPause || time.Since(o.pausedSince) >= longestPause {
		o.giveUp(fault)
	}
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
