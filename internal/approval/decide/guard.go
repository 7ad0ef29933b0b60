package decide

import (
	"slices"

	"approvalbot/internal/inspect/ruling"
)

// A Call is what the guard's verdict depends on. A part that a pass rule lifts adds only SwitchesOff to it.
type Call struct {
	Rule       ruling.Verdict // of the strictest rule that matches; empty if none does
	RuleReason string
	WrongRules string // what is wrong with a rules file, if anything is
	PlainRead  bool

	Causes []ruling.Cause // for holding it, whatever it is measured to lose

	Loses     bool
	OnlyNamed bool // it loses only ordinary project files, branches and stashes that it names one by one
	Copied    bool
}

// Guard says what happens to a tool call. No verdict approves one: a pass leaves it to the agent's own mode.
func Guard(c Call) ruling.Ruling {
	if c.Rule == ruling.Deny {
		return ruling.Ruling{Verdict: ruling.Deny, Causes: []ruling.Cause{ruling.Rule}, Reason: c.RuleReason}
	}
	held := ruling.Ruling{Verdict: ruling.Ask, Causes: slices.Clone(c.Causes)}
	if c.Rule == ruling.Ask {
		held.Causes = append(held.Causes, ruling.Rule)
		held.Reason = c.RuleReason
	}
	if c.WrongRules != "" && !c.PlainRead {
		held.Causes = append(held.Causes, ruling.WrongRules)
		held.Reason = c.WrongRules
	}
	switch {
	case c.Loses && (len(held.Causes) > 0 || !c.OnlyNamed):
		held.Causes = append(held.Causes, ruling.Loses)
	case c.Loses && !c.Copied:
		held.Causes = append(held.Causes, ruling.Loses, ruling.NoCopy)
	case c.Loses:
		return ruling.Ruling{Verdict: ruling.Copy}
	}
	switch {
	case len(held.Causes) > 0:
		return held
	case c.Rule == ruling.Pass:
		return ruling.Ruling{Verdict: ruling.Pass, Causes: []ruling.Cause{ruling.Rule}, Reason: c.RuleReason}
	}
	return ruling.Ruling{Verdict: ruling.Pass}
}
