package telegram

import (
	"context"
	"slices"
	"time"

	"approvalbot/internal/approval/cards"
	"approvalbot/internal/clock"
)

const (
	// firstPatience is how long a call waits to be confirmed. A slow send has often
	// arrived, and another try would double it; yet one more fits within giveUpAfter.
	firstPatience = giveUpAfter - 3*time.Second
	lastPatience  = 2 * time.Minute

	firstBackoff = 250 * time.Millisecond
	lastBackoff  = 8 * time.Second
)

// A delivery is one send or edit, which may take several tries.
type delivery struct {
	chat    int64
	message cards.Message
	isSend  bool
	call    func(context.Context) error
}

// destination leaves out the topic of an edit, which says nothing of whether that topic takes new messages.
func (d delivery) destination() destination {
	if !d.isSend {
		return destination{chat: d.chat}
	}
	return destination{d.chat, d.message.Topic}
}

// persist makes a call in its turn, and again while its faults may pass.
func (c *Client) persist(ctx context.Context, d delivery) error {
	var failing time.Duration // this call's own, for when others get through
	patience := firstPatience
	for backoff := firstBackoff; ; backoff = min(2*backoff, lastBackoff) {
		if err := c.pacer.wait(ctx, d.chat, d.message); err != nil {
			return err
		}
		d.message.Awaited = false // a call that keeps failing must not keep going first
		began := time.Now()
		fault := c.try(d, patience)
		took := time.Since(began)
		switch {
		case fault == nil:
			return nil
		case c.life.Err() != nil:
			return c.life.Err()
		case !fault.passing():
			return fault
		case fault.Kind == Limited:
			continue // the pacer holds its next turn back
		}
		if took >= patience {
			patience = min(2*patience, lastPatience)
		}
		failing += took + backoff
		if !d.message.Patient && failing >= giveUpAfter {
			return fault
		}
		if !clock.Sleep(ctx, backoff) {
			return ctx.Err()
		}
	}
}

// try makes a call once, and tells the health record and the pacer how it went.
func (c *Client) try(d delivery, patience time.Duration) *Fault {
	ctx, cancel := context.WithTimeout(c.life, patience)
	defer cancel()
	began := time.Now()
	var fault *Fault
	if err := d.call(ctx); err != nil {
		fault = classify(err)
	}
	switch {
	case fault == nil || fault.Kind == unchanged:
		fault = nil
	case c.life.Err() != nil || fault.Kind == gone, d.message.Optional && slices.Contains([]Kind{Forbidden, NoChat, Rejected}, fault.Kind):
		return fault
	case fault.Kind == Limited:
		c.pacer.pause(d.chat, fault)
	}
	c.health.sent(d.destination(), fault)
	if d.isSend {
		c.pacer.noteSend(d.chat, began, fault)
	}
	return fault
}
