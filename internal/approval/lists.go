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

// Pending lists the open and the parked requests that an audience may see, oldest first,
// each with a button that fetches its card.
func (b *Broker) Pending(to Audience) Message {
	const buttonsInARow = 3
	asks := b.listAsks(to, b.Operators())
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

func (b *Broker) listAsks(to Audience, operators []int64) (asks []listedAsk) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, a := range b.open {
		asks = append(asks, listedAsk{ask: a, state: a.openState()})
	}
	for _, a := range b.parked {
		asks = append(asks, listedAsk{ask: a, state: "Parked: still waiting at the terminal"})
	}
	return slices.DeleteFunc(asks, func(a listedAsk) bool { return !b.isListed(a.ask, to, operators) })
}

func (b *Broker) isListed(a *ask, to Audience, operators []int64) bool {
	b.narrow(a, operators)
	return to.sees(a.route)
}

func (a *ask) openState() string {
	state := "Open until " + render.Clock(a.deadline)
	if a.needsSeveral() {
		state += fmt.Sprintf(" · %d of %d approvals", len(a.allowedBy), a.route.Quorum)
	}
	return state
}

// fetch takes a tap on a button of the list. If that request is over, the list is redrawn.
func (b *Broker) fetch(id string, ans answer, to Audience) Feedback {
	feedback, found := b.fetchCard(id, ans, to)
	if !found {
		feedback = declined("That request has ended, or has a newer card. The list is up to date again.")
		feedback.Redraw = new(b.Pending(to))
	}
	return feedback
}

func (b *Broker) fetchCard(id string, ans answer, to Audience) (feedback Feedback, found bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if a := b.parked.withID(id); a != nil {
		return b.summon(a, ans), true
	}
	a := b.open.withID(id)
	if a == nil || !b.isListed(a, to, ans.operators) {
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
