package approval

import (
	"errors"
	"slices"
	"strconv"

	"approvalbot/internal/approval/cards"
	"approvalbot/internal/approval/decide"
	"approvalbot/internal/approval/grants"
	"approvalbot/internal/config/admission"
	"approvalbot/internal/config/operators"
	"approvalbot/internal/ledger"
	"approvalbot/internal/render"
)

// factsOf is r.Facts, with a name for r's repository on its host that is alike in every run.
func (b *Broker) factsOf(r *Request, card render.Card) decide.Facts {
	facts := r.Facts(card, b.key)
	if repository := facts.Need.Reach.Repository; repository != "" {
		facts.Need.Repository = b.StoredKey.Ref("repository", strconv.FormatBool(r.Origin.Remote), r.Origin.Host, repository)
	}
	return facts
}

// keep answers an operator's tap on Keep for 30 days.
func (b *Broker) keep(t cards.Tap, policy decide.Policy) cards.Feedback {
	kept, err := b.Book.Keep(t.Token, t.Actor.ID, func(g grants.Grant) bool {
		route := policy.Route(g.Subject)
		return route.Unmet() == "" && route.DecidesAlone(t.Actor.ID)
	})
	if err != nil {
		feedback := cards.Declined("Nothing was kept: " + err.Error() + ".")
		feedback.Orphan = errors.Is(err, grants.ErrEnded) && b.hasNoCardAt(t.On)
		return feedback
	}
	b.RecordChange(t.Actor, ledger.Change{What: ledger.Grants, How: "kept", Host: kept.Subject.Host, YesRef: kept.YesRef})
	words := "Kept: " + cards.Reach(kept.Scope, kept.For.Reach, kept.Until) + ". /grants revokes it."
	return cards.Feedback{Text: render.Say(words), Taken: true, Orphan: b.hasNoCardAt(t.On)}
}

func (b *Broker) hasNoCardAt(at cards.Place) (none bool) {
	b.locked(func() { none = b.entryAt(at) == nil })
	return none
}

// endLapsed ends for good the grants whose giver has been no operator at some time since,
// or whose host is dropped. If that cannot be told, they end too.
func (b *Broker) endLapsed(current []int64) {
	if b.Book.IsEmpty() {
		return
	}
	left, leftErr := operators.Roster{DataDir: b.DataDir}.Left()
	dropped, droppedErr := admission.Dropped(b.DataDir)
	_ = b.Book.End(func(g *grants.Grant) bool { // status reports a failed write
		giverLeft := leftErr != nil || !slices.Contains(current, g.Giver) || !left[g.Giver].Before(g.GivenAt())
		hostLeft := g.Remote && (droppedErr != nil || slices.Contains(dropped, g.Subject.Host))
		return giverLeft || hostLeft
	})
}
