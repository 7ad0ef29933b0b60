// Package cards keeps an ask's messages in step with Telegram. It puts views into words and
// makes the calls that the state machine asks for. It decides nothing.
package cards

import (
	"strings"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/ask"
	"approvalbot/internal/approval/questions"
	"approvalbot/internal/fingerprint"
	"approvalbot/internal/inspect/reach"
	"approvalbot/internal/render"
	"approvalbot/internal/snapshot"
)

// A Face is all that an ask's messages are made from. It never changes.
type Face struct {
	Signer   ask.Signer
	Card     render.Card
	Snapshot *snapshot.Snapshot
	Origin   action.Origin
	Session  fingerprint.Keyed
	Topic    int
	Live     bool // a person can answer at the terminal meanwhile
	EndsTurn bool // a stop would end the agent's turn
}

var labels = []string{
	ask.AllowOnce:    "Allow once",
	ask.AllowSession: "Allow for session",
	ask.AllowSimilar: "Allow similar",
	ask.AllowEdits:   "Allow project edits",
	ask.AllowTurn:    "Allow for this turn",
	ask.Deny:         "Deny",
	ask.DenyAndStop:  "Deny and stop",
	ask.UseTerminal:  "Use terminal",
	ask.ShowAll:      "Show all",
	ask.ShowDiff:     "Show diff",
	ask.AskAgain:     "Ask again",
}

// SimilarLabel spells out the families that Allow similar would grant.
func SimilarLabel(r reach.Reach) string { return labels[ask.AllowSimilar] + ": " + familyNames(r) }

func familyNames(r reach.Reach) string {
	var names []string
	for _, family := range r.Families {
		names = append(names, family.Name)
	}
	if len(names) > 0 && r.Families[0].Unsandboxed {
		return strings.Join(names, ", ") + " (may leave the sandbox)"
	}
	return strings.Join(names, ", ")
}

// Text returns a card's text in a view.
func (f *Face) Text(v ask.View) render.Text {
	switch {
	case v.Question > 0:
		return f.Card.Status(questions.Prompt(f.Snapshot.Questions, v.Question))
	case v.Quorum > 1:
		return f.Card.Tally(v.Quorum, namesOf(v.Yeses))
	}
	return f.Card.Text
}

func namesOf(actors []Actor) (names []string) {
	for _, actor := range actors {
		names = append(names, actor.Name)
	}
	return names
}

// button leaves those that give a grant plain, so that the eye goes to the narrowest yes.
func (f *Face) button(b ask.Button) Button {
	button := Button{Token: f.Signer.Token(b)}
	switch b.Verb {
	case ask.Choose:
		button.Label = questions.Label(f.Snapshot.Questions, b.Choice, labels)
		return button
	case ask.AllowSimilar:
		button.Label = Label(SimilarLabel(f.Snapshot.Reach))
		return button
	case ask.AllowOnce, ask.AllowTurn:
		button.Tone = Allowing
	case ask.Deny, ask.DenyAndStop:
		button.Tone = Denying
	}
	button.Label = Label(labels[b.Verb])
	return button
}

// Label makes a button's label of our own words.
func Label(words string) render.Text { return render.Label(words, snapshot.Text{}) }

// card returns a view as a message, with a token on each button.
func (f *Face) card(v ask.View) Message {
	m := f.message(f.Text(v))
	for _, row := range v.Rows {
		var buttons []Button
		for _, b := range row {
			buttons = append(buttons, f.button(b))
		}
		m.Buttons = append(m.Buttons, buttons)
	}
	return m
}

// message returns a message that the ask waits on.
func (f *Face) message(text render.Text) Message {
	return Message{Text: text, Topic: f.Topic, Urgent: true, Patient: f.Live, Origin: f.Origin, Session: f.Session}
}
