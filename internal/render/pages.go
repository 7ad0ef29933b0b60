package render

import (
	"fmt"

	"approvalbot/internal/snapshot"
)

// Pages returns the whole view of a cut card, as messages.
func (c Card) Pages() []Text { return c.paginate("Full view "+digest(c.view), c.view) }

// DiffPages returns the masked diff of the card's snapshot, as messages.
func (c Card) DiffPages(s snapshot.Snapshot) []Text {
	diff, dropped := s.Diff()
	view := escape(diff, "\n")
	if dropped > 0 {
		view += "\n" + mark(fmt.Sprintf("%d more bytes not shown", dropped))
	}
	return c.paginate("Diff", view)
}

func (c Card) paginate(title, view string) []Text {
	var parts []string
	for view != "" {
		part, rest := split(view, maxBody)
		if rest != "" {
			part += mark("continues")
		}
		parts = append(parts, endVisibly(part))
		view = rest
	}
	pages := make([]Text, len(parts))
	for i, part := range parts {
		pages[i] = boxes(fmt.Sprintf("%s · request %s · part %d of %d", title, c.Code, i+1, len(parts)), part)
	}
	return pages
}
