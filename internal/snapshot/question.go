package snapshot

import (
	"strconv"

	"approvalbot/internal/action"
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
		choice.Options = append(choice.Options, cut(o.Label, data(o.Label).Spans, MaxField)) // a button may shorten what the card shows whole
	}
	b.depth--
	b.s.Questions = append(b.s.Questions, choice)
}
