package chat

import (
	"fmt"
	"slices"
	"strings"

	"approvalbot/internal/approval/ask"
	"approvalbot/internal/approval/cards"
	"approvalbot/internal/approval/grants"
	"approvalbot/internal/approval/routing"
	"approvalbot/internal/ledger"
	"approvalbot/internal/render"
	"approvalbot/internal/snapshot"
)

// The tokens of the lists' buttons start with these.
const (
	fetchPrefix  = "fetch:"
	revokePrefix = "revoke:"
	everyGrant   = "all"
)

const buttonsInARow = 3

// Tap takes a pressed button, of a list or of a card. It never blocks on the network:
// respond is called once, perhaps later, and must not block either.
func (c *Chat) Tap(t cards.Tap, respond func(cards.Feedback)) {
	in := routing.Audience{Chat: t.On.Chat, Topic: t.Topic}
	if t.On.Message == 0 { // a stub, which names no topic
		in = routing.Audience{Chat: t.Actor.ID}
	}
	grant, revokes := strings.CutPrefix(t.Token, revokePrefix)
	request, fetches := strings.CutPrefix(t.Token, fetchPrefix)
	switch {
	case !revokes && !fetches, !c.Broker.IsOperator(t.Actor.ID):
		c.Broker.Tap(t, respond)
	case revokes:
		respond(c.revoke(grant, in, t.Actor))
	case !c.Broker.Fetch(request, t, in, respond):
		gone := cards.Declined("That request has ended, or has a newer card. The list is up to date again.")
		gone.Redraw = new(c.Pending(in))
		respond(gone)
	}
}

// Pending lists the open and the parked requests that an audience may see, oldest first,
// each with a button that fetches its card.
func (c *Chat) Pending(to routing.Audience) cards.Message {
	waiting := c.Broker.Waiting(to)
	if len(waiting) == 0 {
		return cards.Message{Text: render.Say("Nothing is waiting.")}
	}
	items := make([]render.Text, len(waiting))
	for i, w := range waiting[:min(len(waiting), render.MaxListed)] {
		items[i] = render.Summary(*w.Face.Snapshot, w.Face.Origin.Host).Line(stateOf(w.Ask))
	}
	list, shown := render.List("Waiting for an answer, oldest first:", items)
	var buttons []cards.Button
	for i, w := range waiting[:shown] {
		buttons = append(buttons, cards.Button{Label: cards.Label(fmt.Sprint("Show ", i+1)), Token: fetchPrefix + w.Ask.Signer.ID.String()})
	}
	return cards.Message{Text: list, Buttons: slices.Collect(slices.Chunk(buttons, buttonsInARow))}
}

func stateOf(a ask.Ask) string {
	if a.Phase == ask.Parked {
		return "Parked: still waiting at the terminal"
	}
	state := "Open until " + render.Clock(a.Deadline)
	if a.Route.Quorum > 1 {
		state += fmt.Sprintf(" · %d of %d approvals", len(a.Yeses), a.Route.Quorum)
	}
	return state
}

// Grants lists the grants that an audience may see, each with a button that revokes it.
func (c *Chat) Grants(to routing.Audience) cards.Message {
	live := c.grantsSeenBy(to)
	if len(live) == 0 {
		return cards.Message{Text: render.Say("There are no session grants, and none are kept.")}
	}
	items := make([]render.Text, len(live))
	for i, g := range live {
		items[i] = g.Where.Line("Covers " + cards.Reach(g.Scope, g.For.Reach, g.Until) + " · used " + snapshot.Count(g.Uses, "time"))
	}
	list, shown := render.List("Allowed for their session or kept, newest first:", items)
	var buttons []cards.Button
	for i, g := range live[:shown] {
		buttons = append(buttons, cards.Button{Label: cards.Label(fmt.Sprint("Revoke ", i+1)), Token: revokePrefix + g.ID})
	}
	all := cards.Button{Label: cards.Label("Revoke all"), Token: revokePrefix + everyGrant}
	return cards.Message{Text: list, Buttons: append(slices.Collect(slices.Chunk(buttons, buttonsInARow)), []cards.Button{all})}
}

func (c *Chat) grantsSeenBy(to routing.Audience) []grants.Grant {
	policy := c.Broker.Policy()
	return slices.DeleteFunc(c.Broker.Book.List(), func(g grants.Grant) bool {
		isOwn := g.Scope == grants.Kept && g.Giver == to.Chat // after a restart, its route is known only by its host
		return !isOwn && !to.Sees(policy.Route(g.Subject))
	})
}

// revoke ends one grant or all that an audience sees, and has the list that was tapped show what is left.
func (c *Chat) revoke(id string, to routing.Audience, by cards.Actor) cards.Feedback {
	feedback := cards.Declined("That grant has already ended.")
	chosen := map[string]bool{}
	for _, g := range c.grantsSeenBy(to) {
		if id == g.ID || id == everyGrant {
			chosen[g.ID] = true
			c.Broker.RecordChange(by, ledger.Change{What: ledger.Grants, How: "revoked", Host: g.Subject.Host, YesRef: g.YesRef})
			feedback = cards.Feedback{Text: render.Say("Revoked. Such requests will ask again."), Taken: true}
		}
	}
	if err := c.Broker.Book.End(func(g *grants.Grant) bool { return chosen[g.ID] }); err != nil {
		feedback = cards.Declined("Revoked for now, but that could not be stored, so a restart may bring kept grants back. See /status.")
	}
	feedback.Redraw = new(c.Grants(to))
	return feedback
}
