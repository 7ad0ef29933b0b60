package approval

import (
	"context"
	"errors"
	"sync"

	"approvalbot/internal/ledger"
	"approvalbot/internal/ledger/journal"
	"approvalbot/internal/render"
)

// closeCards has each card of a settled ask say what happened. None waits for
// another, whose chat may be slow. A parked card keeps one button for as long as it is parked.
func (b *Broker) closeCards(a *ask, places []<-chan []Place) {
	receipt := b.Journal.Receipt(a.id.String())
	b.closeEach(a.id.String(), len(places), func(i int) error {
		copies := <-places[i]
		outcome := a.outcome()
		if p := a.verdict.Parked; p != nil {
			parked := a.closingMessage(outcome + ". " + stillWaiting)
			parked.Buttons = [][]Button{{b.button(a, press{verb: askAgain})}}
			b.showParked(p, copies, parked, receipt)
			outcome += ". " + p.sequel()
		}
		return b.showClosing(copies, a.closingMessage(outcome), receipt)
	})
}

// showParked shows m and its receipt, and returns when the request is parked no more.
func (b *Broker) showParked(p *Parking, copies []Place, m Message, receipt *ledger.Receipt) {
	shown := receipt.String()
	_ = b.editAll(p.lasting, copies, withReceipt(m, shown)) // the presenter logs its failures
	if shown == ledger.PendingReceipt {
		b.fillInReceipt(p.lasting, copies, m, receipt)
	}
	<-p.Over()
}

// sequel says what became of a request that was parked.
func (p *Parking) sequel() string {
	if p.ending == 0 {
		return askedAgain
	}
	return p.ending.Error()
}

func (a *ask) settledText(outcome string) render.Text {
	return a.rendered.Settled(outcome, a.decidersNames(), a.settledAt)
}

func (a *ask) closingMessage(outcome string) Message {
	m := a.message(a.settledText(outcome))
	m.Urgent = false
	m.Closing = true
	m.Awaited = a.settledBy.ID != 0
	m.Patient = true
	return m
}

func (b *Broker) editAll(ctx context.Context, copies []Place, m Message) error {
	var errs []error
	for _, at := range copies {
		errs = append(errs, b.Presenter.Edit(ctx, at, m))
	}
	return errors.Join(errs...)
}

// closeLeftover closes the cards of an earlier run. Their text was not kept, so
// a reply says what happened.
func (b *Broker) closeLeftover(left journal.Leftover) {
	words := "approvalbot stopped and has restarted, so this card is closed with no decision. An agent that is still waiting asks again."
	if e := endingOf(left.Ending); e != 0 && e != Stopped {
		words = "approvalbot restarted before it could update this card. " + e.Error() + "."
		if e.leavesPromptUp() {
			words += " An agent that is still waiting asks again."
		}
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
	for i := 1; i < cards; i++ {
		calls.Go(func() { errs[i] = closeCard(i) })
	}
	if cards > 0 { // on this goroutine, so that a parked request holds no more of them than an open one
		errs[0] = closeCard(0)
	}
	calls.Wait()
	if !errors.Is(errors.Join(errs...), context.Canceled) {
		b.Journal.Done(id)
	}
}
