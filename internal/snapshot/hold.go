package snapshot

import (
	"cmp"
	"strings"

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
