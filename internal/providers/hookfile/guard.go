package hookfile

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/hookjson"
	"approvalbot/internal/providers/userfile"
)

const (
	guardEvent   = hookjson.PreToolUse
	guardStatus  = "approvalbot is checking this call; if it takes long, see Telegram"
	appealStatus = "Auto mode refused this call; you can overrule that in Telegram"
	// refuseCall is the onFailure without which a call runs when its hook dies.
	refuseCall = "block"
)

// HasGuard reports whether the guard is among some entries, sound or not.
func (f File) HasGuard(entries Entries) bool { return entries[guardEvent].invocation(f.Agent).guards }

// Guarded reports whether the file has the guard, sound or not.
func (f File) Guarded() bool {
	entries, _ := f.Entries() // the agent cannot read them either
	return f.HasGuard(entries)
}

// GuardFault says why the guard among entries would miss a call or let a held one run,
// given how many seconds a hold may last. It is nil for a sound guard.
func (f File) GuardFault(entries Entries, holdSecs float64) error {
	h := entries[guardEvent]
	fault := f.hindered(h)
	missing := slices.DeleteFunc(slices.Clone(f.GuardEvents), entries.Has)
	switch {
	case !f.HasGuard(entries) || userfile.Locate(h.invocation(f.Agent).program) == "":
		fault = "is missing, or its program is"
	case fault != "":
	case h.OnFailure != refuseCall:
		fault = `lacks "onFailure":"block", so a call runs if the hook dies`
	case cmp.Or(h.Timeout, defaultTimeout) <= holdSecs:
		fault = fmt.Sprintf("is ended after %gs, before our timeout of %gs", cmp.Or(h.Timeout, defaultTimeout), holdSecs)
	case len(missing) > 0:
		fault = "lacks its hook on " + missing[0]
	default:
		return nil
	}
	return f.guardError(fault)
}

func (f File) guardError(fault string) error {
	return fmt.Errorf("the guard in %s %s%s", f.Path, fault, f.reinstall("--guard"))
}

// examineGuard returns what is wrong with the guard in particular, if it is among entries.
func (f File) examineGuard(ctx context.Context, exam agent.Exam, entries Entries) []agent.Finding {
	if !f.HasGuard(entries) {
		return nil
	}
	return failing(cmp.Or(f.checkAge(f.askVersion(ctx)), f.GuardFault(entries, exam.TimeoutSecs)))
}

// ExamineGuardAlone is Examine for entries that have the guard, and need no other.
func (f File) ExamineGuardAlone(ctx context.Context, exam agent.Exam, entries Entries) []agent.Finding {
	if fault := f.astray(entries[guardEvent], exam.Machine); fault != "" {
		return failing(f.guardError(fault))
	}
	return f.examineGuard(ctx, exam, entries)
}

// ExamineAge finds an agent that is too old for the guard which a plugin brings.
func (f File) ExamineAge(ctx context.Context) []agent.Finding {
	return failing(f.checkAge(f.askVersion(ctx)))
}

func failing(err error) []agent.Finding {
	if err == nil {
		return nil
	}
	return []agent.Finding{agent.GuardCheck.Finds(agent.Fail, err.Error())}
}

// checkAge fails for a version from before Since, which may not know the guard's entry.
func (f File) checkAge(versionText string) error {
	version, named := findVersion(versionText)
	if named && slices.Compare(version[:], f.Since[:]) < 0 {
		return fmt.Errorf("the guard needs %s %d.%d.%d or later; upgrade it", f.Title, f.Since[0], f.Since[1], f.Since[2])
	}
	return nil
}
