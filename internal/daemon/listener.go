package daemon

import (
	"context"
	"sync/atomic"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	"approvalbot/internal/wire"
)

// A listener reads what a client sends while its request is open or parked.
type listener struct {
	client       *client
	round        atomic.Int64
	confirmed    chan int // the newest round that the client has confirmed
	wantsContext atomic.Bool
	contexts     chan []byte
}

func newListener(c *client) *listener {
	return &listener{client: c, confirmed: make(chan int, 1), contexts: make(chan []byte, 1)}
}

// confirm has the client check its pins. It ignores an earlier round's word, which may be stale by now.
func (l *listener) confirm(ctx context.Context) bool {
	asked := int(l.round.Add(1))
	l.client.answer(wire.Answer{Waiting: true, Confirm: asked})
	for {
		select {
		case <-ctx.Done():
			return false
		case round := <-l.confirmed:
			if round == asked {
				return true
			}
		}
	}
}

// awaitRecall returns the client's context as it is once a parked request is
// wanted again, or else why that request is over.
func (l *listener) awaitRecall(parked *approval.Parking) (found []byte, over action.Ending) {
	if over := parked.Wait(); over != 0 {
		return nil, over
	}
	l.wantsContext.Store(true)
	l.client.answer(wire.Answer{Waiting: true, WantsContext: true})
	select {
	case found := <-l.contexts:
		return found, 0
	case <-parked.Over():
		return nil, parked.Wait()
	}
}

// listen passes on confirmations, and a context that was asked for. Anything else that
// comes, or the end of the connection, withdraws the request, and listen returns why.
func (l *listener) listen() action.Ending {
	for {
		update, err := wire.Read[wire.Update](l.client.in)
		switch {
		case err != nil || update.Withdraw != "":
			return action.Withdrawal(update.Withdraw)
		case update.Confirmed != 0:
			select {
			case <-l.confirmed:
			default:
			}
			l.confirmed <- update.Confirmed
		case l.wantsContext.Swap(false):
			found, err := update.ReadContext(l.client.in)
			if err != nil {
				return action.Cancelled
			}
			l.contexts <- found
		default:
			return action.Cancelled
		}
	}
}
