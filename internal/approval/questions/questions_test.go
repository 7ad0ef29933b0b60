package questions_test

import (
	"slices"
	"strings"
	"testing"

	"approvalbot/internal/approval/questions"
	"approvalbot/internal/snapshot"
	. "approvalbot/test/kit"
)

func choice(several bool, labels ...string) snapshot.Choice {
	c := snapshot.Choice{Several: several}
	for _, label := range labels {
		c.Options = append(c.Options, snapshot.Text{Raw: label})
	}
	return c
}

func labels(q questions.Questionnaire, choices []snapshot.Choice) string {
	var all []string
	for _, b := range q.Buttons() {
		all = append(all, questions.Label(choices, b, []string{"Deny"}).String())
	}
	return strings.Join(all, "|")
}

func TestQuestionsComeInTurn(t *testing.T) {
	choices := []snapshot.Choice{choice(false, "a", "b"), choice(true, "x", "y"), choice(false)}
	q := questions.New(choices)
	press := func(i int) questions.Progress { return q.Press(q.Buttons()[i]) }
	Equal(t, "a single choice", press(1), questions.Next)
	Contains(t, questions.Prompt(choices, len(q.Answers())+1), "question 2 of 3", "Confirm")
	Equal(t, "Confirm at once", press(2), questions.NothingChosen)
	Equal(t, "a toggle", press(0), questions.Toggled)
	Equal(t, "labels", labels(q, choices), "✓ x|y|Confirm")
	press(1)
	Equal(t, "Confirm", press(2), questions.Next)
	Equal(t, "free text", q.Type("mine"), questions.Done)
	Equal(t, "summary", q.Summary(), "option 2, then option 1+2, then a reply")
}

func TestAnOptionCannotPassForAnotherButton(t *testing.T) {
	choices := []snapshot.Choice{choice(false, "deny", "confirm", "twin", "twin", "✓ x", "", "plain")}
	q := questions.New(choices)
	Equal(t, "labels", labels(q, choices), "1. deny|2. confirm|3. twin|4. twin|5. ✓ x|6.|plain")
}

func TestWhatFitsAPhone(t *testing.T) {
	one := []snapshot.Choice{choice(false, "a")}
	Equal(t, "none", questions.Fit(nil), false)
	Equal(t, "ten questions", questions.Fit(slices.Repeat(one, 10)), true)
	Equal(t, "eleven questions", questions.Fit(slices.Repeat(one, 11)), false)
	Equal(t, "21 options", questions.Fit([]snapshot.Choice{choice(false, make([]string, 21)...)}), false)
}
