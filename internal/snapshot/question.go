package snapshot

import (
	"strconv"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/mask"
)

// question adds a question with its numbered options.
func (b *builder) question(q action.Query) {
	b.prose("Question "+strconv.Itoa(len(b.s.Questions)+1), q.Text)
	choice := Choice{Several: q.Several}
	b.depth++
	for i, o := range q.Options {
		b.line(strconv.Itoa(i+1), o.Label)
		if o.Description != "" {
			b.depth++
			b.line("", o.Description)
			b.depth--
		}
		if o.HasPreview {
			b.note(action.PreviewOmitted | action.BodyOmitted)
		}
		var scratch builder // a button may shorten what the card shows whole
		choice.Options = append(choice.Options, scratch.bound(o.Label, mask.Data("", o.Label), MaxField))
	}
	b.depth--
	b.s.Questions = append(b.s.Questions, choice)
}
