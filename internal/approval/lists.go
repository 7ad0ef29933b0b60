package approval

import (
	"fmt"
	"slices"

	"approvalbot/internal/render"
	"approvalbot/internal/snapshot"
)

// fetchPrefix starts the token of a button that brings a card to the bottom of the chat.
const fetchPrefix = "fetch:"

// A listedAsk is an ask, and how it stood when the list was made.
type listedAsk struct {
	*ask
	state string
}

// Pending lists the open and the parked requests, oldest first, each with a button that fetches its card.
func (b *Broker) Pending() Message {
	const buttonsInARow = 3
	asks := b.listAsks()
	if len(asks) == 0 {
		return Message{Text: render.Say("Nothing is waiting.")}
	}
	slices.SortFunc(asks, func(x, y listedAsk) int { return x.askedAt.Compare(y.askedAt) })
	items := make([]render.Text, len(asks))
	for i, a := range asks[:min(len(asks), render.MaxListed)] {
		items[i] = a.summary().Line(a.state)
	}
	list, shown := render.List("Waiting for an answer, oldest first:", items)
	var buttons []Button
	for i, a := range asks[:shown] {
		label := render.Label(fmt.Sprintf("Show %d", i+1), snapshot.Text{})
		buttons = append(buttons, Button{Label: label, Token: fetchPrefix + a.id.String()})
	}
	return Message{Text: list, Buttons: slices.Collect(slices.Chunk(buttons, buttonsInARow))}
}

func (b *Broker) listAsks() (asks []listedAsk) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, a := range b.open {
		asks = append(asks, listedAsk{ask: a, state: "Open until " + render.Clock(a.deadline)})
	}
	for _, a := range b.parked {
		asks = append(asks, listedAsk{ask: a, state: "Parked: still waiting at the terminal"})
	}
	return asks
}

// fetch takes a tap on a button of the list. If that request is over, the list is redrawn.
func (b *Broker) fetch(id string, ans answer) Feedback {
	feedback, found := b.fetchCard(id, ans)
	if !found {
		feedback = declined("That request has ended, or has a newer card. The list is up to date again.")
		feedback.Redraw = new(b.Pending())
	}
	return feedback
}

func (b *Broker) fetchCard(id string, ans answer) (feedback Feedback, found bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if a := b.parked.withID(id); a != nil {
		return b.summon(a, ans), true
	}
	a := b.open.withID(id)
	if a == nil {
		return Feedback{}, false
	}
	cards := a.cards
	if c := a.cardIn(ans.place.Chat); c != nil {
		cards = []*card{c}
	}
	if !slices.ContainsFunc(cards, func(c *card) bool { return !c.failed }) {
		return declined("Its card could not be sent to this chat."), true
	}
	for _, c := range cards {
		if c.place.Message != 0 { // otherwise it is about to arrive there anyway
			c.move = wanted
			c.refresh()
		}
	}
	return taken("Its card is on its way to the bottom of the chat."), true
}

func (asks asksByID) withID(id string) *ask {
	for _, a := range asks {
		if a.id.String() == id {
			return a
		}
	}
	return nil
}

func (a *ask) summary() render.Text { return render.Summary(a.request.Snapshot, a.request.Origin.Host) }
