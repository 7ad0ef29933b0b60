package render

import (
	"fmt"
	"strings"
	"time"

	"github.com/acarl005/stripansi"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/mask"
	"approvalbot/internal/snapshot"
)

// News is something about a session that needs no answer.
type News struct {
	Provider  action.Provider
	Host      string
	Directory string
	Session   string
	What      string // in our words, such as "has finished"

	Said      string        // the agent's last message, if it may be shown
	Took      time.Duration // the turn, if it has ended
	Grants    int           // given in this session
	GrantUses int           // requests that they allowed
	Counts                  // of the turn

	Denied *snapshot.Snapshot // the call, if a rule has denied one
}

// Text returns the notice.
func (n News) Text() Text {
	const longestQuote = 1500
	lines := []string{n.Provider.Title + " " + n.What + " · " + place(n.Host, n.Directory) + session(n.Session)}
	if n.Took > 0 {
		lines = append(lines, "The turn took "+Span(n.Took)+".")
	}
	if n.Counts != (Counts{}) {
		lines = append(lines, "It had "+n.words()+".")
	}
	if n.Grants > 0 {
		lines = append(lines, fmt.Sprintf("In this session, %s allowed %s.", snapshot.Count(n.Grants, "grant"), snapshot.Count(n.GrantUses, "request")))
	}
	if n.Copies > 0 {
		lines = append(lines, "The guard kept a copy before "+snapshot.Count(n.Copies, "call")+" that lost work. To get it back, run there: approvalbot restore")
	}
	if n.Denied != nil {
		return boxes(strings.Join(lines, "\n")+ruleReason(*n.Denied), endVisibly(shorten(target(n.Denied.Target), longestQuote)))
	}
	said := stripansi.Strip(n.Said[:min(len(n.Said), mask.Window)])
	return boxes(strings.Join(lines, "\n"), prose(said, "\n", longestQuote))
}

// Span tells a length of time in its two largest units.
func Span(d time.Duration) string {
	hours, minutes, seconds := int(d.Hours()), int(d.Minutes())%60, int(d.Seconds())%60
	switch {
	case hours > 0:
		return fmt.Sprintf("%d h %d min", hours, minutes)
	case minutes > 0:
		return fmt.Sprintf("%d min %d s", minutes, seconds)
	}
	return fmt.Sprintf("%d s", seconds)
}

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
