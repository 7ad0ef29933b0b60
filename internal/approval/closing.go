package approval

import (
	"context"
	"errors"
	"sync/atomic"

	"approvalbot/internal/approval/ask"
)

// closeCards has each card of a settled ask say what happened, and then calls done. A parked
// card keeps one button for as long as it is parked, and meanwhile holds no goroutine.
func (b *Broker) closeCards(e *entry, settled ask.Ask, done func()) {
	id := e.id().String()
	receipt := b.Journal.Receipt(id)
	current := func() (a ask.Ask) {
		b.locked(func() { a = e.ask })
		return a
	}
	b.closeEach(id, len(settled.Cards), done, func(i int, closed func(error)) {
		e.jobs[i].Wait() // only then is it known where the card stands
		copies := current().Cards[i].Places()
		if settled.Phase == ask.Parked {
			b.contained(nil, func() { b.desk.Park(e.lasting, e.face, settled, copies, receipt) })
		}
		context.AfterFunc(e.lasting, func() {
			var err error
			b.contained(nil, func() { err = b.desk.Close(e.face, current(), copies, receipt) })
			closed(err)
		})
	})
}

// closeEach closes the cards of a request side by side, since one chat may be slow. When the
// last is closed the request is forgotten, unless a stop cut that short, and done is called.
func (b *Broker) closeEach(id string, cards int, done func(), closeCard func(i int, closed func(error))) {
	var left atomic.Int64
	var cutShort atomic.Bool
	closed := func(err error) {
		if errors.Is(err, context.Canceled) {
			cutShort.Store(true)
		}
		if left.Add(-1) > 0 {
			return
		}
		if !cutShort.Load() {
			b.Journal.Done(id)
		}
		done()
	}
	left.Store(int64(cards) + 1)
	for i := range cards {
		go closeCard(i, closed)
	}
	go closed(nil)
}
