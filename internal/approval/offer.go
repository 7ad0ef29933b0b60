package approval

import (
	"slices"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/ask"
	"approvalbot/internal/approval/cards"
	"approvalbot/internal/approval/decide"
	"approvalbot/internal/approval/grants"
	"approvalbot/internal/approval/questions"
	"approvalbot/internal/fingerprint"
	"approvalbot/internal/inspect/reach"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/render"
)

// Facts returns what the decision on r depends on, given its card. Sessions and repeats are named under key.
func (r *Request) Facts(card render.Card, key fingerprint.Key) decide.Facts {
	s := r.Snapshot
	f := decide.Facts{
		Subject:     r.Subject(),
		Need:        grants.Need{Session: sessionRef(r.Source, key)},
		Refusal:     r.Refusal,
		IsEdit:      r.Edited,
		IsQuestion:  s.Tool == action.Question,
		RuledOut:    r.ruledOut,
		Appeal:      r.Appeal,
		InHook:      s.Hold.InHook,
		HasTerminal: r.hasTerminal(),
	}
	f.FitsPhone = !r.TerminalOnly && (!f.IsQuestion || card.Allowable && questions.Fit(s.Questions))
	if r.Session == "" || !card.Allowable {
		return f
	}
	if r.deed != nil {
		f.Deed = decide.Deed{Doer: doerRef(r.Source, key), What: key.Sum("deed", []byte(r.Turn), r.deed)}
	}
	if r.deed != nil && s.IsAppeal() { // its yes is for the same input, and for nothing but a retry
		f.Deed.What = key.Sum("appeal", f.Deed.What[:], r.Repeat)
	}
	if r.Attempt != nil {
		f.Deed.Attempt = key.Sum("attempt", r.Attempt)
	}
	f.Need.Reach = s.Reach
	if s.Repeatable && r.Repeat != nil && !card.Cut() {
		f.Need.Repeat = key.Sum("repeat", r.Repeat, r.pins)
	}
	return f
}

// wouldOpenAll reports whether r's widest grant would join edits to a family that runs the project's code.
func (b *Broker) wouldOpenAll(r *Request) bool {
	runsCode := func(r reach.Reach) bool {
		return slices.ContainsFunc(r.Families, func(f reach.Family) bool { return f.RunsCode })
	}
	wanted := r.Snapshot.Reach
	return slices.ContainsFunc(b.Book.Of(b.factsOf(r, render.Card{Allowable: true}).Need), func(held grants.Grant) bool {
		given := held.For.Reach
		return held.Scope != grants.Exact && (wanted.Edits && runsCode(given) || given.Edits && runsCode(wanted))
	})
}

// offer returns what r's cards may offer. No button is offered whose label would be cut.
func (r *Request) offer(card render.Card, need grants.Need, showDiffs bool) ask.Offer {
	s := r.Snapshot
	o := ask.Offer{
		Allowable:   card.Allowable,
		Cut:         card.Cut(),
		HidesCode:   s.Hints.Has(risk.MaskedCode),
		Editing:     r.Editing,
		ForTurn:     s.Tool == action.Permissions,
		Grave:       s.Hints.AtLeast(risk.Publishes),
		Held:        s.IsHeld(),
		HasTurn:     r.Provider != action.Exec && !s.IsAppeal(),
		HasDiff:     showDiffs && len(s.Changes) > 0 && !card.ShowsDiff(),
		HasTerminal: r.hasTerminal(),
		Appeal:      s.IsAppeal(),
		Headless:    r.Headless,
	}
	if need.Repeat != (fingerprint.Keyed{}) {
		o.Grants = append(o.Grants, ask.AllowSession)
	}
	switch {
	case need.Reach.Edits:
		o.Grants = append(o.Grants, ask.AllowEdits)
	case len(need.Reach.Families) > 0 && render.FitsLabel(cards.SimilarLabel(need.Reach)):
		o.Grants = append(o.Grants, ask.AllowSimilar)
	}
	return o
}
