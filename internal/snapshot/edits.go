package snapshot

import (
	"slices"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/reach"
)

// recordEdit keeps a change for withEdits. A move deletes its source.
func (b *builder) recordEdit(c change) {
	wasNotCompared := c.replacesUnread || c.Operation == action.Add || c.Rewritten != nil && c.before == "" && b.files[c.Path].Size > 0
	if c.Operation == action.Delete || c.MoveTo != "" || wasNotCompared {
		b.unknown = true
	}
	b.edits = append(b.edits, reach.Edit{File: b.files[c.Path], Hunks: c.Hunks})
}

// withEdits returns the reach of the whole request, given that of its command.
func (b *builder) withEdits(ofCommand reach.Reach) reach.Reach {
	if b.unknown || b.s.IsUnread() {
		return reach.Reach{}
	}
	if len(b.edits) == 0 {
		return ofCommand
	}
	leavesSandbox := b.s.Notes.Has(action.LeavesSandbox | action.MayLeaveSandbox)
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

func addsCredential(edit reach.Edit) bool { return len(data(action.Added(edit.Hunks)).Spans) > 0 }
