package action

import (
	"strconv"
	"strings"
)

// A Verdict is what an agent is to be told. The zero Verdict is no decision.
type Verdict struct {
	Ending    Ending
	Denial    string // for the model; empty unless the agent is to be told no
	HasReason bool   // the denial says more than no
	Stops     bool   // the denial is to end the turn, where the agent has a way

	allows  bool
	answers []Answer
}

// What a model is told when an operator stops it.
const (
	HostStopped = "This machine was stopped from Telegram, until someone sends /go."
	StopNow     = "Stop now: make no further tool call, and end your turn."
)

// Allow returns the verdict that lets a request run. Only a spent approval.Grant may lead to it.
func Allow(answers []Answer) Verdict {
	return Verdict{Ending: AllowedOnce, allows: true, answers: answers}
}

// Allows reports whether the request may run.
func (v Verdict) Allows() bool { return v.allows }

// Denies reports whether the agent is to be told no.
func (v Verdict) Denies() bool { return v.Denial != "" }

// Answers returns one answer for each question of a request that is allowed.
func (v Verdict) Answers() []Answer { return v.answers }

// An Answer is the chosen options of a question, by index, or free text.
type Answer struct {
	Options []int
	Text    string
}

// Labels returns the answer in the agent's own words.
func (a Answer) Labels(options []Option) []string {
	if a.Text != "" {
		return []string{a.Text}
	}
	labels := make([]string, len(a.Options))
	for i, option := range a.Options {
		labels[i] = options[option].Label
	}
	return labels
}

// String gives the answer by the numbers on the card, and quotes no text.
func (a Answer) String() string {
	if a.Text != "" {
		return "a reply"
	}
	numbers := make([]string, len(a.Options))
	for i, option := range a.Options {
		numbers[i] = strconv.Itoa(option + 1)
	}
	return "option " + strings.Join(numbers, "+")
}
