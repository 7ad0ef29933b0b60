package ask

import (
	"fmt"
	"slices"

	"approvalbot/internal/approval/questions"
	"approvalbot/internal/fingerprint"
)

// A Verb is what a button does.
type Verb int

// The verbs.
const (
	none Verb = iota
	AllowOnce
	AllowSession
	AllowSimilar
	AllowEdits
	AllowTurn
	Deny
	DenyAndStop
	UseTerminal
	ShowAll
	ShowDiff
	AskAgain
	edit   // only a reply does it
	Choose // a button of a question
)

// A Button is one that a card may have.
type Button struct {
	Verb   Verb
	Choice questions.Button // for Choose
}

// An Offer is what a request lets its cards offer.
type Offer struct {
	Allowable bool // it can be shown whole
	Cut       bool // but not on the card alone
	HidesCode bool
	ForTurn   bool   // an allow lasts for the agent's turn
	Grants    []Verb // the buttons that would give one, narrowest first
	Grave     bool   // so Deny comes first
	Editing   Editing
	HasDiff   bool
	Held      bool // the guard has stopped it
	HasTurn   bool // it is an agent's, whose turn a stop may end

	Appeal      bool // auto mode has refused the call
	HasTerminal bool // it is an agent's, which has a prompt of its own
	Headless    bool // but nobody is there to see that
}

// A View is how one card looks, apart from the request's own text.
type View struct {
	Rows     [][]Button
	Question int // the number of the question that it asks, from 1
	Quorum   int
	Yeses    []Actor
}

func (v View) offers(button Button) bool {
	return slices.ContainsFunc(v.Rows, func(row []Button) bool { return slices.Contains(row, button) })
}

func (v *View) addRow(verbs ...Verb) {
	var row []Button
	for _, verb := range verbs {
		row = append(row, Button{Verb: verb})
	}
	if len(row) > 0 {
		v.Rows = append(v.Rows, row)
	}
}

// due returns how a card should look now. Nothing that allows is offered until the
// whole request has reached that chat. Under a quorum, nor is a grant or the terminal.
func (a Ask) due(c *Card) View {
	v := View{Quorum: a.Route.Quorum, Yeses: a.Yeses}
	alone := a.Route.Quorum == 1
	shownWhole := !a.Offer.Cut || c.Rest == Delivered

	var first, second, wider []Verb
	switch {
	case a.Offer.HidesCode:
	case !shownWhole && c.Rest == Unasked:
		first = []Verb{ShowAll}
	case !shownWhole, !a.Offer.Allowable:
	case a.Questions.Any() && !alone: // the quorum was raised while it waited
	case a.Questions.Any():
		v.Question = len(a.Questions.Answers()) + 1
		for _, choice := range a.Questions.Buttons() {
			v.Rows = append(v.Rows, []Button{{Verb: Choose, Choice: choice}})
		}
	case a.Offer.ForTurn:
		first = []Verb{AllowTurn}
	case !alone:
		first = []Verb{AllowOnce}
	default:
		first = []Verb{AllowOnce}
		wider = a.Offer.Grants
		if slices.Contains(wider, AllowSession) {
			second, wider = []Verb{AllowSession}, wider[1:]
		}
	}

	if a.Offer.Grave {
		first = slices.Insert(first, 0, Deny)
	} else {
		first = append(first, Deny)
	}
	if a.Offer.HasTerminal && !a.Offer.Headless && alone {
		first = append(first, UseTerminal)
	}
	if a.Offer.HasDiff && c.Diff == Unasked && !a.Offer.HidesCode {
		second = append(second, ShowDiff)
	}
	v.addRow(first...)
	v.addRow(second...)
	v.addRow(wider...)
	if a.Offer.HasTurn && (a.Offer.Grave || a.Offer.Held) {
		v.addRow(DenyAndStop)
	}
	return v
}

// A Signer makes the tokens of one ask. Each is a keyed hash of the ask, all of its request,
// the text of its card and one button, so it is good for nothing else.
type Signer struct {
	Key     fingerprint.Key
	ID      fingerprint.ID
	Request fingerprint.Keyed
	Display fingerprint.Display
}

func (s Signer) sign(what string) string { return s.Key.Token(s.ID, s.Request, s.Display, what) }

// Token returns the token of a button.
func (s Signer) Token(button Button) string { return s.sign(fmt.Sprint(button)) }

// Signs reports whether a token is that of a button.
func (s Signer) Signs(button Button, token string) bool {
	return fingerprint.SameToken(token, s.Token(button))
}

// Find returns the button of a view that has a token.
func (s Signer) Find(v View, token string) (Button, bool) {
	for _, button := range slices.Concat(v.Rows...) {
		if s.Signs(button, token) {
			return button, true
		}
	}
	return Button{}, false
}
