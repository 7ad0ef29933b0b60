package render

import (
	"fmt"
	"strings"
)

// Tally returns the card's text with a line that says how many approvals it needs, and who has allowed so far.
func (c Card) Tally(needed int, allowedBy []string) Text {
	if len(allowedBy) == 0 {
		return c.Status(fmt.Sprintf("Needs %d approvals from different people", needed))
	}
	t := c.Status(fmt.Sprintf("%d of %d approvals so far", len(allowedBy), needed))
	who := strings.TrimSpace(strings.Join(allowedBy, ", "))
	if who == "" {
		return t
	}
	return t.plain(" · ").inert(name(who), false)
}
