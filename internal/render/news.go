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
