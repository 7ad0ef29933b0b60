package approval

import (
	"fmt"
	"slices"

	"approvalbot/internal/approval/grants"
	"approvalbot/internal/render"
	"approvalbot/internal/snapshot"
)

const (
	// revokePrefix starts the token of a button that revokes a grant.
	revokePrefix = "revoke:"
	everyGrant   = "all"
)

// Grants lists the session grants that an audience may see, each with a button that revokes it.
func (b *Broker) Grants(to Audience) Message {
	const buttonsInARow = 3
	live := b.grantsSeenBy(to)
	if len(live) == 0 {
		return Message{Text: render.Say("There are no session grants.")}
	}
	items := make([]render.Text, len(live))
	for i, g := range live {
		items[i] = g.Where.Line(describeGrant(g))
	}
	list, shown := render.List("Allowed for their session, newest first:", items)
	var buttons []Button
	for i, g := range live[:shown] {
		buttons = append(buttons, revokeButton(fmt.Sprintf("Revoke %d", i+1), g.ID))
	}
	rows := slices.Collect(slices.Chunk(buttons, buttonsInARow))
	return Message{Text: list, Buttons: append(rows, []Button{revokeButton("Revoke all", everyGrant)})}
}

func (b *Broker) grantsSeenBy(to Audience) []grants.Grant {
	operators := b.Operators()
	return slices.DeleteFunc(b.grants.List(), func(g grants.Grant) bool { return !to.sees(b.Route(g.Subject, operators)) })
}

func revokeButton(label, id string) Button {
	return Button{Label: render.Label(label, snapshot.Text{}), Token: revokePrefix + id}
}

func describeGrant(g grants.Grant) string {
	return "Covers " + reachOf(g.Scope, g.For.Reach, g.Until) + " · used " + snapshot.Count(g.Uses, "time")
}

// revoke ends one grant or all that an audience sees, and has the list that was tapped show what is left.
func (b *Broker) revoke(id string, to Audience) Feedback {
	feedback := declined("That grant has already ended.")
	for _, g := range b.grantsSeenBy(to) {
		if (id == g.ID || id == everyGrant) && b.grants.Revoke(g.ID) {
			feedback = taken("Revoked. Such requests will ask again.")
		}
	}
	feedback.Redraw = new(b.Grants(to))
	return feedback
}
