package daemon

import (
	"context"
	"slices"
	"sync"

	"approvalbot/internal/approval/cards"
	"approvalbot/internal/clock"
	"approvalbot/internal/render"
)

// maxUntold bounds the notices that wait for Telegram. The ledger has every change all the same.
const maxUntold = 20

// A notice is for the operators, and for those who have just ceased to be.
type notice struct {
	Words   string  `json:"words"`
	Removed []int64 `json:"removed"`
}

// tell queues a notice. The record's lock is held.
func (d *Daemon) tell(news string, removed ...int64) {
	words := "approvalbot on " + d.local.Host + ": " + news + ". To see when, run approvalbot audit log --changes there."
	if r := &d.record; len(r.Untold) < maxUntold {
		r.Untold = append(r.Untold, notice{Words: words, Removed: removed})
	}
}

// sendNotices tries each notice until it has arrived or is refused. One that a stop cuts off is sent after the next start.
func (d *Daemon) sendNotices(ctx context.Context) {
	for ; ctx.Err() == nil; clock.Sleep(ctx, lookEvery/4) {
		untold := d.takeUntold(0)
		if len(untold) == 0 {
			continue
		}
		var sends sync.WaitGroup
		for _, n := range untold {
			chats := d.operatorsChats()
			for _, chat := range slices.Concat(chats, without(n.Removed, chats)) {
				sends.Go(func() { // one that cannot be delivered is no fault
					_, _ = d.telegram.Send(ctx, cards.Place{Chat: chat}, cards.Message{Text: render.Say(n.Words), Patient: true, Optional: true})
				})
			}
			sends.Wait()
		}
		if ctx.Err() == nil {
			d.takeUntold(len(untold))
		}
	}
}

// takeUntold forgets the notices that are done with, and returns the rest.
func (d *Daemon) takeUntold(done int) []notice {
	r := &d.record
	r.mu.Lock()
	defer r.mu.Unlock()
	if done > 0 {
		r.Untold = r.Untold[done:]
		d.saveRecorded()
	}
	return slices.Clone(r.Untold)
}
