package snapshot

import (
	"slices"

	"approvalbot/internal/inspect/reach"
)

// commandReach returns the families of a shell call that is shown whole and stays in its sandbox.
func (b *Builder) commandReach() reach.Reach {
	if b.s.Tool != Bash || len(b.commands) != 1 || !b.s.Allowable() || b.s.Notes.Has(LeavesSandbox|MayLeaveSandbox|UnseenInput) {
		return reach.Reach{}
	}
	if slices.ContainsFunc(b.s.Texts(), func(t Text) bool { return len(t.Masks) > 0 }) {
		return reach.Reach{}
	}
	return reach.OfCommand(b.commands[0], b.s.Hints, b.place)
}
