package approval

import (
	"approvalbot/internal/approval/ask"
	"approvalbot/internal/approval/cards"
	"approvalbot/internal/ledger/journal"
)

// Stops returns which hosts are stopped.
func (b *Broker) Stops() (stops journal.Stops) {
	b.locked(func() { stops = b.stops })
	return stops
}

// ChangeStops changes which hosts are stopped, and denies what waits on those that are.
// An error means that the change holds only until a restart.
func (b *Broker) ChangeStops(by cards.Actor, change func(journal.Stops) journal.Stops) error {
	b.stopsOrder.Lock()
	defer b.stopsOrder.Unlock()
	stops := change(b.Stops())
	b.locked(func() {
		b.stops = stops
		for _, e := range b.entries {
			if stops.Has(e.face.Origin.Host) {
				b.step(e, ask.Halted{By: by})
			}
		}
	})
	if b.OnStops != nil {
		b.OnStops(stops)
	}
	return b.Journal.SetStops(stops)
}
