package approval

import (
	"fmt"
	"maps"
	"slices"

	"approvalbot/internal/render"
	"approvalbot/internal/snapshot"
)

// revokePrefix starts the token of a button that revokes a grant.
const revokePrefix = "revoke:"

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

// Grants lists the session grants, each with a button that revokes it.
func (b *Broker) Grants() Message {
	const buttonsInARow = 3
	live := b.grants.List()
	if len(live) == 0 {
		return Message{Text: render.Say("There are no session grants.")}
	}
	items := make([]render.Text, len(live))
	for i, g := range live {
		items[i] = g.Summary
	}
	list, shown := render.List("Allowed for their session, newest first:", items)
	var buttons []Button
	for i, g := range live[:shown] {
		label := render.Label(fmt.Sprintf("Revoke %d", i+1), snapshot.Text{})
		buttons = append(buttons, Button{Label: label, Token: revokePrefix + g.ID})
	}
	return Message{Text: list, Buttons: slices.Collect(slices.Chunk(buttons, buttonsInARow))}
}

func (b *Broker) revoke(id string) Feedback {
	if b.grants.Revoke(id) {
		return taken("Revoked. The next repeat will ask again.")
	}
	return declined("That grant has already ended.")
}
