package snapshot

import (
	"slices"
	"strings"

	"approvalbot/internal/inspect/reach"
	"approvalbot/internal/inspect/strictjson"
)

// AskAlways keeps the wider grants from a request that does something which they do not name.
func (b *Builder) AskAlways() { b.unknown = true }

// Options is like Arguments, but the members that it names are known to leave a request within a grant.
func (b *Builder) Options(members strictjson.Object, harmless ...string) {
	unknown := b.unknown || len(members.Without(harmless...)) > 0
	b.Arguments(members)
	b.unknown = unknown
}

// recordEdit keeps a change for withEdits. A move deletes its source.
func (b *Builder) recordEdit(c Change) {
	if c.Operation == Delete || c.MoveTo != "" {
		b.AskAlways()
	}
	b.edits = append(b.edits, reach.Edit{File: b.files[c.Path], Hunks: c.Hunks})
}

// withEdits returns the reach of the whole request, given that of its command.
func (b *Builder) withEdits(ofCommand reach.Reach) reach.Reach {
	if b.unknown {
		return reach.Reach{}
	}
	if len(b.edits) == 0 {
		return ofCommand
	}
	leavesSandbox := b.s.Notes.Has(LeavesSandbox | MayLeaveSandbox)
	masked := slices.ContainsFunc(b.s.Texts(), func(t Text) bool { return len(t.Masks) > 0 })
	if leavesSandbox || masked || b.s.Hints != 0 || !b.s.Allowable() {
		return reach.Reach{}
	}
	found := reach.OfEdits(b.edits, b.place.Directory, b.place.Context)
	if found.Edits && slices.ContainsFunc(b.edits, addsCredential) {
		return reach.Reach{}
	}
	return found
}

func addsCredential(edit reach.Edit) bool {
	var added strings.Builder
	for line := range strings.Lines(edit.Hunks) {
		if text, isAdded := strings.CutPrefix(line, "+"); isAdded {
			added.WriteString(text)
		}
	}
	return len(data(added.String()).Spans) > 0
}
