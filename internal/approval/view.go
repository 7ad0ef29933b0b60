package approval

import (
	"fmt"
	"slices"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/questions"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/render"
	"approvalbot/internal/snapshot"
)

type verb int

const (
	allowOnce verb = iota + 1
	allowSession
	allowSimilar
	allowEdits
	allowTurn
	deny
	useTerminal
	showAll
	showDiff
	askAgain
	choose // a button of a question, which has its own label
)

var verbLabels = []string{
	allowOnce:    "Allow once",
	allowSession: "Allow for session",
	allowSimilar: "Allow similar",
	allowEdits:   "Allow project edits",
	allowTurn:    "Allow for this turn",
	deny:         "Deny",
	useTerminal:  "Use terminal",
	showAll:      "Show all",
	showDiff:     "Show diff",
	askAgain:     "Ask again",
}

// tone leaves the buttons that give a grant plain, so that the eye goes to the narrowest yes.
func (v verb) tone() Tone {
	switch v {
	case allowOnce, allowTurn:
		return Allowing
	case deny:
		return Denying
	}
	return Plain
}

// A press is what one button does.
type press struct {
	verb   verb
	choice questions.Button // for choose
}

// A view is how one card looks.
type view struct {
	text     render.Text
	tally    render.Text // if set, it is drawn in place of the text, which it only adds to
	rows     [][]press
	question int // the number of the question that it asks, from 1
}

func (v view) offers(act press) bool {
	return slices.ContainsFunc(v.rows, func(row []press) bool { return slices.Contains(row, act) })
}

func (v *view) addRow(verbs []verb) {
	var row []press
	for _, verb := range verbs {
		row = append(row, press{verb: verb})
	}
	if len(row) > 0 {
		v.rows = append(v.rows, row)
	}
}

// view returns how c should look now. Nothing that allows is offered until the
// whole request has reached that chat. Under a quorum, nor is a grant or the terminal.
func (b *Broker) view(a *ask, c *card) view {
	v := view{text: a.rendered.Text, tally: a.tally}
	s := a.request.Snapshot
	hidesCode := s.Hints.Has(risk.MaskedCode)
	shownWhole := !a.rendered.Cut() || c.rest == delivered

	var first, second, wider []verb
	switch {
	case hidesCode:
	case !shownWhole && c.rest == unasked:
		first = append(first, showAll)
	case !shownWhole || !a.rendered.Allowable:
	case a.questionnaire != nil && a.needsSeveral(): // the quorum was raised while it waited
	case a.questionnaire != nil:
		v = a.questionView()
	case s.Tool == action.Permissions:
		first = append(first, allowTurn)
	case a.needsSeveral():
		first = append(first, allowOnce)
	default:
		first = append(first, allowOnce)
		wider = a.widerVerbs()
		if a.repeatable() {
			second = append(second, allowSession)
		}
	}
	if s.Hints.AtLeast(risk.Publishes) {
		first = slices.Insert(first, 0, deny)
	} else {
		first = append(first, deny)
	}
	if a.hasTerminal() && !a.request.Headless && !a.needsSeveral() {
		first = append(first, useTerminal)
	}
	hasDiff := b.ShowDiffs && len(s.Changes) > 0 && !a.rendered.ShowsDiff()
	if hasDiff && c.diff == unasked && !hidesCode {
		second = append(second, showDiff)
	}
	v.addRow(first)
	v.addRow(second)
	v.addRow(wider)
	return v
}

func (a *ask) questionView() view {
	v := view{text: a.rendered.Status(a.questionnaire.Prompt()), question: len(a.questionnaire.Answers()) + 1}
	for _, button := range a.questionnaire.Buttons() {
		v.rows = append(v.rows, []press{{verb: choose, choice: button}})
	}
	return v
}

func (b *Broker) token(a *ask, act press) string {
	return b.key.Token(a.id, a.fingerprint, a.display, fmt.Sprint(act))
}

func (a *ask) label(act press) render.Text {
	switch act.verb {
	case choose:
		return a.questionnaire.Label(act.choice, verbLabels)
	case allowSimilar:
		return render.Label(similarLabel(a.request.Snapshot.Reach), snapshot.Text{})
	}
	return render.Label(verbLabels[act.verb], snapshot.Text{})
}

func (b *Broker) button(a *ask, act press) Button {
	return Button{Label: a.label(act), Token: b.token(a, act), Tone: act.verb.tone()}
}

// cardMessage returns a view as a message, with a token on each button.
func (b *Broker) cardMessage(a *ask, v view) Message {
	m := a.message(v.text)
	if v.tally.String() != "" {
		m.Text = v.tally
	}
	for _, row := range v.rows {
		var buttons []Button
		for _, act := range row {
			buttons = append(buttons, b.button(a, act))
		}
		m.Buttons = append(m.Buttons, buttons)
	}
	return m
}

// message returns a message that a waits on.
func (a *ask) message(text render.Text) Message {
	return Message{Text: text, Topic: a.topic, Urgent: true, Patient: a.request.Live, Origin: a.request.Origin, Session: a.session.ref}
}
