package approval

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"approvalbot/internal/ledger/journal"
	"approvalbot/internal/render"
)

// remindAfter is how long a card waits before its one reminder.
const remindAfter = 10 * time.Minute

// A copyOf is a card in one chat.
type copyOf struct {
	place      Place // its message is zero until the card is delivered
	shown      view  // as Telegram last confirmed it
	busy       bool  // a send or an edit has not returned yet
	failed     bool
	rest, diff delivery
	lastReply  int
	wake       chan struct{}
}

func (c *copyOf) refresh() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// present keeps one copy true until its ask settles.
func (b *Broker) present(a *ask, c *copyOf) {
	if a.request.Live && b.Delay > 0 {
		select {
		case <-time.After(b.Delay):
		case <-a.waiting.Done():
		}
	}
	if a.waiting.Err() != nil || !b.deliver(a, c) {
		return
	}
	reminder := time.NewTimer(remindAfter)
	defer reminder.Stop()
	var reminding sync.WaitGroup // it may queue for long, and must not hold up pages or edits
	defer reminding.Wait()
	for {
		select {
		case <-a.waiting.Done():
			return
		case <-reminder.C:
			m := a.post(render.Say("Reminder: this request has been waiting for ten minutes."))
			m.Urgent, m.Patient = false, false
			reminding.Go(func() { _, _ = b.Presenter.Send(a.waiting, c.place, m) }) // the presenter logs its failures
		case <-c.wake:
			b.sendPages(a, c, &c.rest, a.card.Pages)
			b.sendPages(a, c, &c.diff, func() []render.Text { return a.card.DiffPages(a.request.Snapshot) })
			b.redraw(a, c)
		}
	}
}

func (b *Broker) deliver(a *ask, c *copyOf) bool {
	b.mu.Lock()
	v := b.view(a, c)
	b.mu.Unlock()
	place, err := b.Presenter.Send(a.waiting, c.place, b.message(a, v))
	if err == nil {
		b.Journal.Posted(a.id.String(), place)
	}

	b.mu.Lock()
	defer b.mu.Unlock()
	if c.busy, c.failed = false, err != nil; err == nil {
		c.place, c.shown = place, v
		if a.displayed.IsZero() {
			a.displayed = time.Now()
		}
	} else if !slices.ContainsFunc(a.copies, func(other *copyOf) bool { return !other.failed }) {
		b.settle(a, Unreachable, Actor{})
	}
	b.unpark(a)
	return err == nil
}

// sendPages delivers pages that were asked for. If one fails, its button works again.
func (b *Broker) sendPages(a *ask, c *copyOf, state *delivery, pages func() []render.Text) {
	b.mu.Lock()
	asked := *state == wanted
	b.mu.Unlock()
	if !asked {
		return
	}
	result := delivered
	for _, page := range pages() {
		if _, err := b.Presenter.Send(a.waiting, c.place, a.post(page)); err != nil {
			result = unasked
			break
		}
	}
	b.mu.Lock()
	*state = result
	b.mu.Unlock()
}

func (b *Broker) redraw(a *ask, c *copyOf) {
	b.mu.Lock()
	v := b.view(a, c)
	c.busy = true
	b.mu.Unlock()
	m := b.message(a, v)
	m.Patient = true
	err := b.Presenter.Edit(a.waiting, c.place, m)

	b.mu.Lock()
	defer b.mu.Unlock()
	if c.busy = false; err == nil {
		c.shown = v
	}
	b.unpark(a)
}

// A closing is all that is kept of a settled ask while its cards are closed.
type closing struct {
	id     string
	places []Place
	last   Message
}

func (a *ask) closing() closing {
	c := closing{id: a.id.String(), last: a.post(a.card.Settled(a.words(), a.by.Name, a.settled))}
	c.last.Urgent, c.last.Patient = false, true
	for _, card := range a.copies {
		if card.place.Message != 0 {
			c.places = append(c.places, card.place)
		}
	}
	return c
}

func (b *Broker) closeCards(c closing) {
	b.eachCard(c.id, c.places, func(at Place) error { return b.Presenter.Edit(b.life, at, c.last) })
}

// closeLeftover closes the cards of an earlier run. Their text was not kept, so
// a reply says what happened.
func (b *Broker) closeLeftover(left journal.Leftover) {
	words := "approvalbot stopped and has restarted, so this card is closed with no decision. An agent that is still waiting asks again."
	for e := AllowedOnce; e <= Refused; e++ {
		if e != Stopped && e.labels() == left.Ending {
			words = "approvalbot restarted before it could update this card. It was settled: " + left.Ending.Outcome + " (" + e.Reason() + ")."
		}
	}
	b.eachCard(left.ID, left.Cards, func(at Place) error {
		if err := b.Presenter.Disarm(b.life, at); err != nil {
			return err
		}
		_, err := b.Presenter.Send(b.life, at, Message{Text: render.Say(words)})
		return err
	})
}

// eachCard closes every card of a request. Unless a stop cut that short, the
// request is then forgotten.
func (b *Broker) eachCard(id string, places []Place, closeCard func(Place) error) {
	errs := make([]error, len(places))
	var calls sync.WaitGroup
	for i, at := range places {
		calls.Go(func() { errs[i] = closeCard(at) })
	}
	calls.Wait()
	if !errors.Is(errors.Join(errs...), context.Canceled) {
		b.Journal.Done(id)
	}
}
