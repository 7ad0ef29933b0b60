package snapshot

import (
	"cmp"
	"strings"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/reach"
	"approvalbot/internal/inspect/ruling"
)

// A Hold says why the guard stopped a call. The zero Hold is that of any other request.
type Hold struct {
	Grounds string // in our words
	Reason  Text   // from a rules file, which an agent may have written
	InHook  bool   // the call waits in its hook, with no prompt behind it
}

// IsHeld reports whether the guard stopped the call.
func (s Snapshot) IsHeld() bool { return s.Hold.Grounds != "" }

// Held returns s as the guard's ruling leaves it. No wider grant covers it, and under a rule none does.
func (s Snapshot) Held(r ruling.Ruling, inHook bool) Snapshot {
	r.Verdict = ruling.Ask
	s.Hold = Hold{
		Grounds: cmp.Or(r.Grounds(), "the guard gave no known reason"),
		Reason:  s.maskedProse(strings.TrimSpace(r.Reason)),
		InHook:  inHook,
	}
	s.Ruled = s.Ruled || r.ByRule()
	s.Repeatable = s.Repeatable && !s.Ruled
	s.Reach = reach.Reach{}
	return s
}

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
