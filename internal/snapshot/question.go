package snapshot

import (
	"strconv"

	"approvalbot/internal/inspect/mask"
	"approvalbot/internal/inspect/strictjson"
)

// An Option is one answer that a question offers.
type Option struct {
	Label, Description string
	HasPreview         bool // a mock-up or a piece of code, which stays on the agent's machine
}

// Ask adds a question with its numbered options.
func (b *Builder) Ask(question string, options []Option, several bool) {
	b.Prose("Question "+strconv.Itoa(len(b.s.Questions)+1), question)
	choice := Choice{Several: several}
	b.depth++
	for i, o := range options {
		b.Line(strconv.Itoa(i+1), o.Label)
		if o.Description != "" {
			b.depth++
			b.Line("", o.Description)
			b.depth--
		}
		if o.HasPreview {
			b.Note(PreviewOmitted | BodyOmitted)
		}
		var scratch Builder // a button may shorten what the card shows whole
		choice.Options = append(choice.Options, scratch.bound(o.Label, mask.Data("", o.Label), MaxField))
	}
	b.depth--
	b.s.Questions = append(b.s.Questions, choice)
}

// Options reads an array of objects with a label and a description.
func Options(array strictjson.Value) (options []Option) {
	for item := range array.Items() {
		o := item.Members()
		options = append(options, Option{
			Label:       o.Get("label").Text(),
			Description: o.Get("description").Text(),
			HasPreview:  o.Get("preview").Text() != "",
		})
	}
	return options
}
