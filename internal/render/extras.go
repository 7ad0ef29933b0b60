package render

import (
	"slices"
	"strings"

	"approvalbot/internal/snapshot"
)

// maxReason is the room for a model's reason, in UTF-16 units.
const maxReason = 300

// ShowsDiff reports whether the whole diff is on the card itself.
func (c Card) ShowsDiff() bool { return c.showsDiff }

// withExtras adds the diff and the model's reason to a view, as far as they fit in room. Neither ever cuts a card.
func (c *Card) withExtras(s snapshot.Snapshot, view string, room int) string {
	add := func(paragraph string) (fits bool) {
		longer := paragraphs(view, paragraph)
		fits = units(longer) <= room
		if fits {
			view = longer
		}
		return fits
	}
	if s.DiffFirst && len(s.Changes) > 0 {
		diff, dropped := s.Diff()
		whole := paragraphs(viewAboveDiff(s), mark("diff")+"\n"+endVisibly(escape(diff, "\n")))
		c.showsDiff = dropped == 0 && units(whole) <= room
		if c.showsDiff {
			view = whole
			c.extras = c.extras.with(diff)
		} else {
			add(mark("the diff does not fit on the card"))
		}
	}
	if s.Reason.Raw != "" {
		claim := endVisibly(shorten(escape(s.Reason, " "), maxReason))
		if add(mark("the model's unverified claim") + "\n" + claim) {
			c.extras = c.extras.with(s.Reason)
		}
	}
	return view
}

func ruleReason(s snapshot.Snapshot) string { return quotedReason("from the rules", s.Hold.Reason) }

// quotedReason ends a line with someone else's words. They get no break or padding, so they cannot start a line of their own.
func quotedReason(source string, reason snapshot.Text) string {
	if reason.Raw == "" {
		return ""
	}
	words := strings.Join(strings.Fields(escape(reason, " ")), " ")
	return " " + mark(source) + " " + shorten(words, maxReason)
}

// viewAboveDiff returns a view that calls no body left out.
func viewAboveDiff(s snapshot.Snapshot) string {
	s.Target = slices.Clone(s.Target)
	for i := range s.Target {
		s.Target[i].Sizes = false
	}
	return viewOf(s)
}

func paragraphs(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "\n\n" + second
}
