package approval

import (
	"maps"
	"slices"

	"approvalbot/internal/render"
)

// Pending lists the open requests, oldest first.
func (b *Broker) Pending() render.Text {
	asks := b.openAsks()
	if len(asks) == 0 {
		return render.Say("Nothing is waiting.")
	}
	slices.SortFunc(asks, func(x, y *ask) int { return x.askedAt.Compare(y.askedAt) })
	items := make([]render.Text, len(asks))
	for i, a := range asks[:min(len(asks), render.MaxListed)] {
		items[i] = a.summary()
	}
	list, _ := render.List("Waiting for an answer on their cards:", items)
	return list
}

func (b *Broker) openAsks() []*ask {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Collect(maps.Values(b.open))
}

func (a *ask) summary() render.Text { return render.Summary(a.request.Snapshot, a.request.Origin.Host) }
