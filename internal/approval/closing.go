package approval

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"approvalbot/internal/ledger/journal"
	"approvalbot/internal/render"
)

// A closing is all that is kept of a settled ask while its cards are closed.
type closing struct {
	id     string
	places []Place
	last   Message
}

func (a *ask) closing() closing {
	last := a.message(a.rendered.Settled(a.outcome(), a.settledBy.Name, a.settledAt))
	last.Urgent = false
	last.Closing = true
	last.Awaited = a.settledBy.ID != 0
	last.Patient = true
	c := closing{id: a.id.String(), last: last}
	for _, card := range a.cards {
		c.places = append(c.places, card.places()...)
	}
	return c
}

func (b *Broker) closeCards(c closing) {
	b.closeEach(c.id, c.places, func(at Place) error { return b.Presenter.Edit(b.life, at, c.last) })
}

// closeLeftover closes the cards of an earlier run. Their text was not kept, so
// a reply says what happened.
func (b *Broker) closeLeftover(left journal.Leftover) {
	words := "approvalbot stopped and has restarted, so this card is closed with no decision. An agent that is still waiting asks again."
	if e := endingOf(left.Ending); e != 0 && e != Stopped {
		words = fmt.Sprintf("approvalbot restarted before it could update this card. It was settled: %s (%s).", left.Ending.Outcome, e.Reason())
	}
	b.closeEach(left.ID, left.Cards, func(at Place) error {
		if err := b.Presenter.Disarm(b.life, at); err != nil {
			return err
		}
		_, err := b.Presenter.Send(b.life, at, Message{Text: render.Say(words), Patient: true})
		return err
	})
}

// closeEach closes every card of a request. Unless a stop cut that short, the
// request is then forgotten.
func (b *Broker) closeEach(id string, places []Place, closeCard func(Place) error) {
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
