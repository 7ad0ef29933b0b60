package approval

import (
	"sync"
	"time"

	"approvalbot/internal/render"
)

// remindAfter is how long a card waits before its one reminder.
const remindAfter = 10 * time.Minute

// presentAll presents a's cards. Each card's channel says where it stands, once
// nothing but its closing will change it.
func (b *Broker) presentAll(a *ask) []<-chan []Place {
	var all []<-chan []Place
	for _, c := range a.cards {
		places := make(chan []Place, 1)
		all = append(all, places)
		go func() {
			b.contained(a, func() { b.present(a, c) })
			places <- c.places()
		}()
	}
	return all
}

// present keeps one card true until its ask settles.
func (b *Broker) present(a *ask, c *card) {
	if a.request.Live && b.Delay > 0 && !a.resumed {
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
			at := c.place
			reminding.Go(func() { b.contained(a, func() { b.remind(a, at) }) })
		case <-c.wake:
			b.sendPages(a, c, &c.rest, a.rendered.Pages)
			b.sendPages(a, c, &c.diff, a.diffPages)
			if !b.moveDown(a, c) {
				b.redraw(a, c)
			}
		}
	}
}

func (a *ask) diffPages() []render.Text { return a.rendered.DiffPages(a.request.Snapshot) }

func (b *Broker) remind(a *ask, at Place) {
	m := a.message(render.Say("Reminder: this request has been waiting for ten minutes."))
	m.Urgent = false
	m.Patient = false
	_, _ = b.Presenter.Send(a.waiting, at, m) // the presenter logs its failures
}

// beginDrawing returns the view that is due, and holds answers until the call that draws it has returned.
func (b *Broker) beginDrawing(a *ask, c *card) view {
	b.mu.Lock()
	defer b.mu.Unlock()
	c.busy = true
	return b.view(a, c)
}

// deliver sends a card, and reports whether it arrived.
func (b *Broker) deliver(a *ask, c *card) bool {
	v := b.beginDrawing(a, c)
	place, err := b.Presenter.Send(a.waiting, c.place, b.cardMessage(a, v))
	if err != nil {
		b.undelivered(a, c)
		return false
	}
	b.Journal.Posted(a.id.String(), place)
	b.delivered(a, c, place, v)
	return true
}

func (b *Broker) delivered(a *ask, c *card, place Place, v view) {
	b.mu.Lock()
	defer b.mu.Unlock()
	c.busy = false
	c.place = place
	c.show(v)
	if a.displayedAt.IsZero() {
		a.displayedAt = time.Now()
	}
	b.considerHeld(a)
}

func (b *Broker) undelivered(a *ask, c *card) {
	b.mu.Lock()
	defer b.mu.Unlock()
	c.busy = false
	c.failed = true
	if a.outOfReach() {
		b.settle(a, Unreachable, Actor{})
	}
	b.noteIfUnseen(a)
	b.considerHeld(a)
}

func (b *Broker) redraw(a *ask, c *card) {
	v := b.beginDrawing(a, c)
	m := b.cardMessage(a, v)
	m.Awaited = true
	m.Patient = true
	err := b.Presenter.Edit(a.waiting, c.place, m)

	b.mu.Lock()
	defer b.mu.Unlock()
	c.busy = false
	if err == nil {
		c.show(v)
	}
	b.considerHeld(a)
}

// moveDown sends a card anew, if that was asked for, and reports whether it arrived.
// From then on only the new copy takes answers.
func (b *Broker) moveDown(a *ask, c *card) bool {
	if !b.takeWish(&c.move) {
		return false
	}
	old := c.place
	v := b.beginDrawing(a, c)
	m := b.cardMessage(a, v)
	m.Awaited = true
	m.Patient = false
	place, err := b.Presenter.Send(a.waiting, Place{Chat: old.Chat}, m)
	if err != nil {
		return false
	}
	b.Journal.Posted(a.id.String(), place)
	b.delivered(a, c, place, v)

	moved := a.message(a.rendered.Status("Moved: this request has a newer card below"))
	moved.Closing = true
	moved.Patient = false
	if b.Presenter.Edit(a.waiting, old, moved) != nil {
		c.former = append(c.former, old)
	}
	return true
}

// takeWish reports whether something was asked for, and lets it be asked for again.
func (b *Broker) takeWish(state *delivery) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	wasWanted := *state == wanted
	*state = unasked
	return wasWanted
}

// sendPages delivers pages that were asked for. If one fails, its button works again.
func (b *Broker) sendPages(a *ask, c *card, state *delivery, pages func() []render.Text) {
	if !b.isWanted(state) {
		return
	}
	result := delivered
	for _, page := range pages() {
		m := a.message(page)
		m.Awaited = true
		if _, err := b.Presenter.Send(a.waiting, c.place, m); err != nil {
			result = unasked
			break
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	*state = result
}

func (b *Broker) isWanted(state *delivery) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return *state == wanted
}
