// Package questions leads an operator through an agent's questions, one at a time.
package questions

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"approvalbot/internal/action"
	"approvalbot/internal/render"
	"approvalbot/internal/snapshot"
)

// More than this is not usable on a phone.
const (
	maxQuestions = 10
	maxOptions   = 20
)

const tick = "✓"

// Fit reports whether the questions can be answered on a phone.
func Fit(all []snapshot.Choice) bool {
	tooMany := func(c snapshot.Choice) bool { return len(c.Options) > maxOptions }
	return len(all) > 0 && len(all) <= maxQuestions && !slices.ContainsFunc(all, tooMany)
}

// A Button is an option of a question, or its Confirm.
type Button struct {
	Question int
	Option   int
	Taps     int // on this option so far, which makes each tap's button a new one
	Confirm  bool
}

// Progress is what an answer did.
type Progress int

// The kinds of progress.
const (
	NothingChosen Progress = iota
	Toggled
	Next
	Done
)

// A Questionnaire is the way through questions that Fit. A copy goes its own way.
type Questionnaire struct {
	all     []snapshot.Choice
	answers []action.Answer
	taps    [maxOptions]int // on each option of the current question; an odd count selects it
}

// New starts at the first question.
func New(all []snapshot.Choice) Questionnaire { return Questionnaire{all: all} }

// Any reports whether there is a question at all.
func (q *Questionnaire) Any() bool { return len(q.all) > 0 }

func (q *Questionnaire) current() (int, snapshot.Choice) {
	i := min(len(q.answers), len(q.all)-1)
	return i, q.all[i]
}

// Prompt says how to answer the question with a number, counted from 1.
func Prompt(all []snapshot.Choice, number int) string {
	choice := all[number-1]
	how := "Tap an option, or reply with your own answer."
	switch {
	case len(choice.Options) == 0:
		how = "Reply with your answer."
	case choice.Several:
		how = "Tap all that apply and then Confirm, or reply with your own answer."
	}
	if len(all) == 1 {
		return how
	}
	return fmt.Sprintf("Now question %d of %d. %s", number, len(all), how)
}

// Buttons returns the buttons of the current question.
func (q *Questionnaire) Buttons() (buttons []Button) {
	i, choice := q.current()
	for option := range choice.Options {
		buttons = append(buttons, Button{Question: i, Option: option, Taps: q.taps[option]})
	}
	if choice.Several && len(choice.Options) > 0 {
		buttons = append(buttons, Button{Question: i, Confirm: true})
	}
	return buttons
}

// Label returns a button's label. An option gets its number where its label
// would not tell it from another option, or from one of the reserved labels.
func Label(all []snapshot.Choice, b Button, reserved []string) render.Text {
	const confirm = "Confirm"
	if b.Confirm {
		return render.Label(confirm, snapshot.Text{})
	}
	options := all[b.Question].Options
	rivals := append(slices.Clone(reserved), confirm)
	lead := ""
	if b.Taps%2 == 1 {
		lead = tick + " "
	}
	if ambiguous(options, b.Option, rivals) {
		lead += strconv.Itoa(b.Option+1) + ". "
	}
	return render.Label(lead, options[b.Option])
}

func ambiguous(options []snapshot.Text, option int, reserved []string) bool {
	label := render.Label("", options[option]).String()
	if label == "" || strings.HasPrefix(label, tick) {
		return true
	}
	for i, other := range options {
		if i != option && render.Label("", other).String() == label {
			return true
		}
	}
	return slices.ContainsFunc(reserved, func(ours string) bool { return strings.EqualFold(ours, label) })
}

// Press takes a tap on one of the current Buttons.
func (q *Questionnaire) Press(b Button) Progress {
	switch {
	case b.Confirm:
		return q.confirm()
	case q.all[b.Question].Several:
		q.taps[b.Option]++
		return Toggled
	}
	return q.advance(action.Answer{Options: []int{b.Option}})
}

// Type takes the operator's own words for the current question.
func (q *Questionnaire) Type(text string) Progress { return q.advance(action.Answer{Text: text}) }

func (q *Questionnaire) confirm() Progress {
	var chosen []int
	for option, taps := range q.taps {
		if taps%2 == 1 {
			chosen = append(chosen, option)
		}
	}
	if len(chosen) == 0 {
		return NothingChosen
	}
	return q.advance(action.Answer{Options: chosen})
}

func (q *Questionnaire) advance(answer action.Answer) Progress {
	q.answers = append(slices.Clip(q.answers), answer)
	clear(q.taps[:])
	if len(q.answers) < len(q.all) {
		return Next
	}
	return Done
}

// Answers returns the answers so far.
func (q *Questionnaire) Answers() []action.Answer { return q.answers }

// Summary gives the answers by the numbers on the card.
func (q *Questionnaire) Summary() string {
	parts := make([]string, len(q.answers))
	for i, answer := range q.answers {
		parts[i] = answer.String()
	}
	return strings.Join(parts, ", then ")
}
