// Package snapshot is the provider-neutral view of a request: a fixed set of
// bounded fields. Credentials and risks are found in the whole request before
// it is bounded, so a bound never splits a secret or drops a hint.
package snapshot

import (
	"approvalbot/internal/action"
	"approvalbot/internal/inspect/reach"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/secrets"
)

// The bounds of a Snapshot. A request past one of them cannot be allowed.
const (
	MaxTarget = 64 << 10 // bytes
	MaxPaths  = 256
	MaxField  = 512 // characters
)

// A Snapshot is all that may be shown of a request.
type Snapshot struct {
	Provider  action.Provider
	Tool      action.Tool
	Directory Text
	Site      Site
	Target    []Entry
	Behind    Behind
	Loss      Loss
	Hold      Hold
	Appeal    Appeal
	Reason    Text // the model's own, if the settings show it
	Purpose   Text // the reason that exec's caller gives
	Notes     action.Notes
	Hints     risk.Hints
	Segments  int
	Dropped   int // bytes that did not fit the bounds

	// What routes match. A star stands for what is not known, as in risk.Findings.
	Folders []string
	Targets []string

	// What grants may cover.
	Reach      reach.Reach
	Repeatable bool
	Ruled      bool // an ask or deny rule matches, so none does

	Changes   []change // file bodies, which only a diff shows
	DiffFirst bool     // a diff that fits goes on the card
	Questions []Choice
}

// A Text is text from a request, with the parts to hide.
type Text struct {
	Raw   string
	Masks []secrets.Span
}

// An Entry is one item of a target.
type Entry struct {
	Depth int
	Label Text
	Value Text
	Block bool // line breaks in Value are shown as such
	Sizes bool // Value is the size of a body that only the diff holds
}

// A Choice holds the options of one question.
type Choice struct {
	Options []Text
	Several bool
}

// Texts returns all that a card must show of s, which excludes its diff and the model's reason.
func (s Snapshot) Texts() []Text {
	texts := []Text{s.Directory, s.Site.Project, s.Site.Branch, s.Site.Subagent, s.Purpose}
	for _, e := range s.Target {
		texts = append(texts, e.Label, e.Value)
	}
	for _, task := range s.Behind.Tasks {
		texts = append(texts, task.Name, task.File)
		for _, step := range task.Steps {
			texts = append(texts, step.Name, step.Text)
		}
	}
	for _, script := range s.Behind.Scripts {
		texts = append(texts, script.Name)
	}
	return texts
}

// Allowable reports whether s shows enough of its request to approve it.
func (s Snapshot) Allowable() bool {
	partlyHidden := s.Dropped > 0 || s.Hints.Has(risk.MaskedCode) || s.Notes.Has(action.Withheld)
	targetUnknown := s.Notes.Has(action.NoPlan | action.NoPaths | action.NoTarget)
	return !partlyHidden && !targetUnknown
}
