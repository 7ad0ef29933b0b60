package render

import "approvalbot/internal/snapshot"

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
		c.showsDiff = dropped == 0 && add(mark("diff")+"\n"+endVisibly(escape(diff, "\n")))
		if c.showsDiff {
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

func paragraphs(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "\n\n" + second
}
