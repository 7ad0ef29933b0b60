package approval

import (
	"context"
	"slices"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/ask"
	"approvalbot/internal/approval/grants"
	"approvalbot/internal/clock"
	"approvalbot/internal/fingerprint"
	"approvalbot/internal/render"
)

// confirmTime is how long a client has to confirm its pins.
const confirmTime = 10 * time.Second

// report is step for a caller that does not hold the lock.
func (b *Broker) report(e *entry, event ask.Event) { b.locked(func() { b.step(e, event) }) }

// step gives an ask an event. An asker that has gone comes first, so that no answer overtakes a withdrawal.
func (b *Broker) step(e *entry, event ask.Event) {
	defer func() {
		if recover() != nil {
			b.logPanic()
			b.stepOnce(e, internalError)
		}
	}()
	if e.asker.Err() != nil && e.ask.Phase != ask.New {
		b.stepOnce(e, e.withdrawal())
	}
	b.stepOnce(e, event)
}

func (b *Broker) stepOnce(e *entry, event ask.Event) {
	now := b.WallClock()
	next, effects := ask.Step(e.ask, now, event)
	e.ask = next
	for _, effect := range effects {
		b.carryOut(e, effect)
	}
	if e.timer != nil {
		e.timer.Stop()
	}
	if tick, due := next.NextTick(now); due {
		e.timer = time.AfterFunc(min(clock.Left(tick, now), clock.Check), func() { b.tick(e) })
	}
}

func (b *Broker) tick(e *entry) {
	var ticked ask.Ticked
	if stays := b.Presence.Stays(); len(stays) > 0 && e.open.Err() != nil {
		policy := b.Policy()
		ticked.Attended = stays.Attend(e.face.Origin.Host, policy.Route(e.facts.Subject), policy.Operators)
	}
	b.report(e, ticked)
}

// carryOut keeps the broker's books at once, and leaves all else for when the lock is released.
// A panic skips only its own effect, since a lost Settle or Release would never come again.
func (b *Broker) carryOut(e *entry, effect ask.Effect) {
	defer func() {
		if recover() != nil {
			b.logPanic()
			b.later(func() { b.report(e, internalError) })
		}
	}()
	switch effect := effect.(type) {
	case ask.Call:
		b.startCall(e, effect)
	case ask.Remind:
		b.start(e, func() { b.desk.Remind(e.open, e.face, effect.Place) })
	case ask.CheckPins:
		b.start(e, func() { b.checkPins(e) })
	case ask.Respond:
		b.respond(e, effect)
	case ask.Give:
		b.give(e, effect)
	case ask.Settle:
		b.settle(e)
	case ask.Recall:
		close(e.recall)
	case ask.Release:
		b.release(e)
	}
}

// start does work for an open ask in the background. Close waits for it.
func (b *Broker) start(e *entry, work func()) {
	b.tasks.Add(1)
	b.later(func() {
		go func() {
			defer b.tasks.Done()
			b.contained(e, work)
		}()
	})
}

func (b *Broker) startCall(e *entry, call ask.Call) {
	if e.texts == nil {
		e.texts = map[fingerprint.Display]int{}
	}
	e.texts[fingerprint.OfText(e.face.Text(call.View).String())] = call.View.Question
	job := &e.jobs[slices.IndexFunc(e.ask.Cards, func(c ask.Card) bool { return c.Place.Chat == call.Place.Chat })]
	job.Add(1)
	b.start(e, func() {
		defer job.Done()
		b.desk.Call(e.open, e.face, call, func(event ask.Event) { b.report(e, event) })
	})
}

func (b *Broker) checkPins(e *entry) {
	ctx, cancel := context.WithTimeout(e.open, confirmTime)
	defer cancel()
	holds := e.request.Confirm(ctx)
	b.report(e, ask.Confirmed{Holds: holds, Route: b.Policy().Route(e.facts.Subject)})
}

func (b *Broker) respond(e *entry, r ask.Respond) {
	feedback := e.face.Feedback(e.ask, r)
	if r.Says == ask.StaleCopy {
		feedback.Orphan = b.entryAt(r.To.On) == nil
	}
	respond := e.awaiting[r.To.Ticket]
	delete(e.awaiting, r.To.Ticket)
	b.later(func() { b.contained(e, func() { respond(feedback) }) })
}

func (b *Broker) give(e *entry, g ask.Give) {
	r := e.request
	where := render.Whereabouts(r.Snapshot, r.Origin.Host, r.Session)
	if g.Scope == grants.Exact {
		where = render.Summary(r.Snapshot, r.Origin.Host)
	}
	b.Book.Give(grants.Grant{
		Scope: g.Scope, For: e.facts.Need, Giver: g.By.ID, Subject: e.facts.Subject, Where: where, Until: g.Until,
		Remote: r.Origin.Remote, YesRef: b.approvalRef(e.id()), KeepToken: e.face.KeepToken(g.Scope),
	})
	e.session.grantsGiven++
}

// settle hands the outcome to the asker. Every ending passes through here.
func (b *Broker) settle(e *entry) {
	o := e.ask.Outcome
	e.result = Result{Ending: o.Ending, Reason: o.Reason, Command: o.Command, Answers: e.ask.Questions.Answers(), routeUnmet: o.RouteUnmet, stops: o.Stops}
	if o.Ending.Allows() {
		e.result.Grant = newGrant(b.key, e.face.Signer.Request)
	}
	b.rememberYes(e)
	b.closeAppeal(e)
	if e.ask.Phase == ask.Parked {
		e.result.Parked = &Parking{entry: e}
	}
	if o.By.ID != 0 || o.Ending == action.HandedBack || o.Ending.Allows() {
		b.notifier.Attended(e.session.ref)
	}
	if o.Stops && e.request.EndsTurn { // the agent may report no end
		e.session.activity.State = render.Idle
	}
	if len(e.ask.Cards) > 0 {
		b.settled.add(e.ask)
	}
	e.settle()
}
