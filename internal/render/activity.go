package render

import (
	"fmt"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/snapshot"
)

// Counts say what a turn or a session did. An edit is a call of a tool that changes files.
type Counts struct{ Calls, Edits, Cards, Copies int }

// Plus returns the sum.
func (c Counts) Plus(more Counts) Counts {
	return Counts{c.Calls + more.Calls, c.Edits + more.Edits, c.Cards + more.Cards, c.Copies + more.Copies}
}

func (c Counts) words() string {
	copies := fmt.Sprint(c.Copies, " copies")
	if c.Copies == 1 {
		copies = "1 copy"
	}
	return snapshot.Count(c.Calls, "call") + ", " + snapshot.Count(c.Edits, "edit") + ", " + snapshot.Count(c.Cards, "card") + ", " + copies
}

// A State is what a session is doing.
type State string

// The states.
const (
	Working    State = "Working"
	Idle       State = "Waits for a prompt"
	OnCard     State = "Waits for an answer to a card"
	AtTerminal State = "Waits for an answer at the terminal"
)

// An Activity is what is known of a live session. It holds no request's text.
type Activity struct {
	action.Source
	Counts
	Directory string
	Mode      string // the agent's own word, if it has said
	Guarded   bool   // its last call came through the guard
	State     State
	Silence   time.Duration
}

// Text returns the session as an item of a list.
func (a Activity) Text() Text {
	manner := "No guard seen"
	if a.Guarded {
		manner = "Guarded"
	}
	if a.Mode != "" {
		manner += " · mode " + a.Mode
	}
	heading := Text{text: a.Provider.Title + " · " + place(a.Origin.Host, a.Directory) + session(a.Session)}
	return heading.Line(manner).Line(string(a.State) + " · last heard " + Span(a.Silence) + " ago").Line(a.words())
}

// Then returns t with one more paragraph of our own words, in the room that a full text leaves.
func (t Text) Then(words string) Text { return t.plain("\n\n" + prose(words, " ", maxStatus)) }
