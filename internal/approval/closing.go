package approval

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"approvalbot/internal/ledger/journal"
	"approvalbot/internal/render"
)

// closeCards has each card of a settled ask say what happened. None waits for
// another, whose chat may be slow.
func (b *Broker) closeCards(a *ask, places []<-chan []Place) {
	last := a.message(a.rendered.Settled(a.outcome(), a.settledBy.Name, a.settledAt))
	last.Urgent = false
	last.Closing = true
	last.Awaited = a.settledBy.ID != 0
	last.Patient = true
	b.closeEach(a.id.String(), len(places), func(i int) error {
		var errs []error
		for _, at := range <-places[i] {
			errs = append(errs, b.Presenter.Edit(b.life, at, last))
		}
		return errors.Join(errs...)
	})
}

// closeLeftover closes the cards of an earlier run. Their text was not kept, so
// a reply says what happened.
func (b *Broker) closeLeftover(left journal.Leftover) {
	words := "approvalbot stopped and has restarted, so this card is closed with no decision. An agent that is still waiting asks again."
	if e := endingOf(left.Ending); e != 0 && e != Stopped {
		words = fmt.Sprintf("approvalbot restarted before it could update this card. It was settled: %s (%s).", left.Ending.Outcome, e.Reason())
	}
	b.closeEach(left.ID, len(left.Cards), func(i int) error {
		at := left.Cards[i]
		if err := b.Presenter.Disarm(b.life, at); err != nil {
			return err
		}
		_, err := b.Presenter.Send(b.life, at, Message{Text: render.Say(words), Patient: true})
		return err
	})
}

// closeEach closes every card of a request. Unless a stop cut that short, the
// request is then forgotten.
func (b *Broker) closeEach(id string, cards int, closeCard func(i int) error) {
	errs := make([]error, cards)
	var calls sync.WaitGroup
	for i := range cards {
		calls.Go(func() { errs[i] = closeCard(i) })
	}
	calls.Wait()
	if !errors.Is(errors.Join(errs...), context.Canceled) {
		b.Journal.Done(id)
	}
}
