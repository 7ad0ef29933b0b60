package approval

import (
	"fmt"
	"slices"

	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/render"
	"approvalbot/internal/snapshot"
)

type verb int

const (
	allowOnce verb = iota + 1
	allowSession
	allowTurn
	deny
	useTerminal
	showAll
	showDiff
	choose
	confirm
)

var verbLabels = [...]string{allowOnce: "Allow once", allowSession: "Allow for session", allowTurn: "Allow for this turn", deny: "Deny",
	useTerminal: "Use terminal", showAll: "Show all", showDiff: "Show diff", confirm: "Confirm"}

// An action is what one button does. Round counts the taps on an option, so
// that each of its tokens works once.
type action struct {
	verb                    verb
	question, option, round int
}

// A view is how one copy of a card looks.
type view struct {
	text render.Text
	rows [][]action
}

func (v view) offers(act action) bool {
	return slices.ContainsFunc(v.rows, func(row []action) bool { return slices.Contains(row, act) })
}

// A delivery is the state of the extra messages that a button asks for.
type delivery int

const (
	unasked delivery = iota
	wanted
	delivered
)

// view returns how c should look now. Nothing that allows is offered until the
// whole request has reached that chat.
func (b *Broker) view(a *ask, c *copyOf) view {
	v := view{text: a.card.Text}
	s := a.request.Snapshot
	var first, second []action
	switch {
	case s.Hints.Has(risk.MaskedCode):
	case a.card.Cut() && c.rest == unasked:
		first = append(first, action{verb: showAll})
	case a.card.Cut() && c.rest != delivered || !a.card.Allowable:
	case s.Tool == snapshot.Question:
		v.text, v.rows = a.card.Status(a.quiz.prompt(s.Questions)), a.quiz.rows(s.Questions)
	case s.Tool == snapshot.Permissions:
		first = append(first, action{verb: allowTurn})
	default:
		first = append(first, action{verb: allowOnce})
		if a.grantable() {
			second = append(second, action{verb: allowSession})
		}
	}
	first = append(first, action{verb: deny})
	if a.hasTerminal() {
		first = append(first, action{verb: useTerminal})
	}
	if b.ShowDiffs && len(s.Changes) > 0 && c.diff == unasked && !s.Hints.Has(risk.MaskedCode) {
		second = append(second, action{verb: showDiff})
	}
	if v.rows = append(v.rows, first); len(second) > 0 {
		v.rows = append(v.rows, second)
	}
	return v
}

func (b *Broker) token(a *ask, act action) string {
	return b.key.Token(a.id, a.fingerprint, a.display, fmt.Sprint(int(act.verb), act.question, act.option, act.round))
}

func (b *Broker) message(a *ask, v view) Message {
	m := a.post(v.text)
	for _, row := range v.rows {
		var buttons []Button
		for _, act := range row {
			label := render.Label(verbLabels[act.verb], snapshot.Text{})
			if act.verb == choose {
				label = optionLabel(a.request.Snapshot.Questions[act.question], act)
			}
			buttons = append(buttons, Button{label, b.token(a, act)})
		}
		m.Buttons = append(m.Buttons, buttons)
	}
	return m
}

func (a *ask) post(text render.Text) Message {
	return Message{Text: text, Urgent: true, Patient: a.request.Live, Origin: a.request.Origin, Session: a.session.ref}
}
