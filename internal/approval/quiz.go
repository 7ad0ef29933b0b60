package approval

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"approvalbot/internal/render"
	"approvalbot/internal/snapshot"
)

// More than this is no longer usable on a phone, and is handed back.
const (
	maxQuestions = 10
	maxOptions   = 20
)

// A quiz is the progress through a request's questions.
type quiz struct {
	answers []Answer
	taps    [maxOptions]int // on each option of the current question; an odd count selects it
}

func (a *ask) answerable() bool {
	s := a.request.Snapshot
	return s.Tool != snapshot.Question || a.card.Allowable && len(s.Questions) > 0 && len(s.Questions) <= maxQuestions &&
		!slices.ContainsFunc(s.Questions, func(c snapshot.Choice) bool { return len(c.Options) > maxOptions })
}

func (q *quiz) current(questions []snapshot.Choice) (int, snapshot.Choice) {
	i := min(len(q.answers), len(questions)-1)
	return i, questions[i]
}

func (q *quiz) prompt(questions []snapshot.Choice) string {
	i, choice := q.current(questions)
	how := "Tap an option, or reply with your own answer."
	if len(choice.Options) == 0 {
		how = "Reply with your answer."
	} else if choice.Several {
		how = "Tap all that apply and then Confirm, or reply with your own answer."
	}
	if len(questions) == 1 {
		return how
	}
	return fmt.Sprintf("Now question %d of %d. %s", i+1, len(questions), how)
}

func (q *quiz) rows(questions []snapshot.Choice) (rows [][]action) {
	i, choice := q.current(questions)
	for option := range choice.Options {
		rows = append(rows, []action{{choose, i, option, q.taps[option]}})
	}
	if choice.Several && len(choice.Options) > 0 {
		rows = append(rows, []action{{verb: confirm, question: i}})
	}
	return rows
}

// optionLabel adds the option's number where its label would not tell it from
// another option or from one of our own buttons.
func optionLabel(choice snapshot.Choice, act action) render.Text {
	bare := render.Label("", choice.Options[act.option]).String()
	ambiguous := bare == "" || strings.HasPrefix(bare, "✓") || slices.ContainsFunc(verbLabels[:], func(own string) bool { return strings.EqualFold(own, bare) })
	for i, other := range choice.Options {
		ambiguous = ambiguous || i != act.option && render.Label("", other).String() == bare
	}
	lead := ""
	if act.round%2 == 1 {
		lead = "✓ "
	}
	if ambiguous {
		lead += strconv.Itoa(act.option+1) + ". "
	}
	return render.Label(lead, choice.Options[act.option])
}

func (b *Broker) pick(a *ask, act action, by Actor) Feedback {
	switch {
	case act.verb == confirm:
		var chosen Answer
		for option, taps := range a.quiz.taps {
			if taps%2 == 1 {
				chosen.Options = append(chosen.Options, option)
			}
		}
		if len(chosen.Options) == 0 {
			return taken("Choose at least one option first.")
		}
		return b.nextQuestion(a, chosen, by)
	case a.request.Snapshot.Questions[act.question].Several:
		a.quiz.taps[act.option]++
		a.refresh()
		return taken("Tap Confirm when you are done.")
	default:
		return b.nextQuestion(a, Answer{Options: []int{act.option}}, by)
	}
}

func (b *Broker) nextQuestion(a *ask, answer Answer, by Actor) Feedback {
	a.quiz = quiz{answers: append(a.quiz.answers, answer)}
	if len(a.quiz.answers) < len(a.request.Snapshot.Questions) {
		a.refresh()
		return taken("Noted. On to the next question.")
	}
	a.verdict.Answers = a.quiz.answers
	b.settle(a, Answered, by)
	return taken(a.words())
}

func (a *ask) refresh() {
	for _, c := range a.copies {
		c.refresh()
	}
}

// summary gives the answers by the numbers on the card.
func (q *quiz) summary() string {
	parts := make([]string, len(q.answers))
	for i, answer := range q.answers {
		numbers := make([]string, len(answer.Options))
		for j, option := range answer.Options {
			numbers[j] = strconv.Itoa(option + 1)
		}
		if parts[i] = "option " + strings.Join(numbers, "+"); answer.Text != "" {
			parts[i] = "a reply"
		}
	}
	return " with " + strings.Join(parts, ", then ")
}
