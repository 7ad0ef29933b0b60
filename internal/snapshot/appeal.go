package snapshot

import (
	"strings"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/reach"
)

// An Appeal is what a card says of auto mode's refusal. The zero Appeal is that of any other request.
type Appeal struct {
	Stage  action.AppealStage
	Reason Text // auto mode's own, if the settings show it
}

// IsAppeal reports whether auto mode has refused the call.
func (s Snapshot) IsAppeal() bool { return s.Appeal.Stage != action.NoAppeal }

// Appealed returns s as auto mode's refusal leaves it. It waits in its hook, and no grant covers it.
func (s Snapshot) Appealed(a *action.Action, show Show) Snapshot {
	s.Appeal.Stage = a.Appeal
	if show.Reason {
		s.Appeal.Reason = s.maskedProse(strings.TrimSpace(a.AutoModesReason))
	}
	s.Hold.InHook = true
	s.Repeatable = false
	s.Reach = reach.Reach{}
	return s
}
