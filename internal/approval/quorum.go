package approval

import (
	"fmt"
	"slices"
	"strings"

	"approvalbot/internal/render"
)

// A ballot is the allows that an ask has had on its way to a quorum.
type ballot struct {
	allowedBy []Actor     // different approvers, in order; never the one whose allow settles the ask
	tally     render.Text // the card's text with who has allowed; empty while one approver is enough
	tallies   []string    // every such text so far, since a tap may come from an earlier one
}

func (a *ask) needsSeveral() bool { return a.route.Quorum > 1 }

// vote notes an allow that leaves the quorum short, and says so. It reports
// whether this allow completes the quorum instead.
func (a *ask) vote(by Actor) (feedback Feedback, completes bool) {
	if slices.ContainsFunc(a.allowedBy, func(earlier Actor) bool { return earlier.ID == by.ID }) {
		return declined("You have already allowed this. It needs another approver."), false
	}
	if len(a.allowedBy)+1 >= a.route.Quorum {
		return Feedback{}, true
	}
	a.allowedBy = append(a.allowedBy, by)
	a.updateTally()
	return taken(fmt.Sprintf("Counted: %d of %d approvals. Nothing runs yet.", len(a.allowedBy), a.route.Quorum)), false
}

// updateTally has the cards show how far the quorum has come.
func (a *ask) updateTally() {
	if !a.needsSeveral() {
		return
	}
	tally := a.rendered.Tally(a.route.Quorum, namesOf(a.allowedBy))
	if tally.String() == a.tally.String() {
		return
	}
	a.tally = tally
	a.tallies = append(a.tallies, tally.String())
	a.refreshCards()
}

// withoutTally returns a card's text as it reads with no count of approvals.
// Two approvers who tap at the same moment have then seen the same card.
func (a *ask) withoutTally(seen string) string {
	if slices.Contains(a.tallies, seen) {
		return a.rendered.Text.String()
	}
	return seen
}

// deciders returns everyone whose answer counted towards a's ending.
func (a *ask) deciders() []Actor {
	switch {
	case a.settledBy.ID == 0:
		return nil
	case a.verdict.Ending.allows():
		return append(slices.Clone(a.allowedBy), a.settledBy)
	}
	return []Actor{a.settledBy}
}

func (a *ask) decidersNames() string { return strings.Join(namesOf(a.deciders()), ", ") }

func namesOf(actors []Actor) (names []string) {
	for _, actor := range actors {
		names = append(names, actor.Name)
	}
	return names
}
