package snapshot

import (
	"slices"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/reach"
	"approvalbot/internal/inspect/risk"
)

// commandReach returns the families of a shell call that is shown whole. One that may leave its sandbox has families of its own.
func (b *builder) commandReach() reach.Reach {
	if b.s.Tool != action.Bash || len(b.commands) != 1 || !b.s.Allowable() || b.s.Notes.Has(action.LeavesSandbox|action.UnseenInput) {
		return reach.Reach{}
	}
	if slices.ContainsFunc(b.s.Texts(), func(t Text) bool { return len(t.Masks) > 0 }) {
		return reach.Reach{}
	}
	found := reach.OfCommand(b.commands[0], b.s.Hints, b.place)
	for i := range found.Families {
		found.Families[i].Unsandboxed = b.s.Notes.Has(action.MayLeaveSandbox)
	}
	return found
}

// repeatable reports whether a repeat of the request would do the same, and may be allowed unseen.
func (b *builder) repeatable() bool {
	switch b.s.Tool {
	case action.TerminalInput, action.Permissions, action.Plan, action.Question, action.Argv:
		return false
	}
	risky := b.s.Hints.Has(risk.MegaChain) || b.s.Hints.AtLeast(risk.Destructive)
	publishes := b.publishes || b.s.Hints.Has(risk.Publishes) && b.s.Tool != action.Bash
	unpinned := len(b.s.Behind.Unread) > 0 || slices.ContainsFunc(b.place.Context.Runs, func(run project.Run) bool { return run.Unpinned })
	failed := slices.ContainsFunc(b.s.Unread(), project.Why.IsFailure)
	return !risky && !publishes && !unpinned && !failed
}
