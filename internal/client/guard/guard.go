// Package guard judges a tool call on the agent's machine, with no daemon. It gathers
// what decide.Guard needs, and whatever fails on the way holds the call.
package guard

import (
	"slices"
	"strings"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/decide"
	"approvalbot/internal/client/copies"
	"approvalbot/internal/client/loss"
	"approvalbot/internal/client/survey"
	"approvalbot/internal/inspect/filenames"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/ruling"
	"approvalbot/internal/providers/agent"
)

// A Judgement is a ruling, with the loss that it rests on.
type Judgement struct {
	ruling.Ruling
	Loss loss.Loss
}

// Judge rules on a call. Its verdict is Copy only once the copy is whole.
func Judge(a *action.Action, keeper copies.Keeper) Judgement {
	return rule(a, keeper.DataDir, survey.Trace.Measure, func(l loss.Loss) bool {
		_, isKept := keeper.Keep(l).Get()
		return isKept
	})
}

// Weigh says how Judge would rule, and writes nothing.
func Weigh(a *action.Action, keeper copies.Keeper) Judgement {
	return rule(a, keeper.DataDir, survey.Trace.Measure, keeper.WouldKeep)
}

// WeighFound is Weigh for a call that has just been surveyed, whose loss it need not measure again.
func WeighFound(a *action.Action, found survey.Finding, keeper copies.Keeper) Judgement {
	return rule(a, keeper.DataDir, found.LossOf, keeper.WouldKeep)
}

func rule(a *action.Action, dataDir string, lossOf func(survey.Trace) loss.Loss, keep func(loss.Loss) bool) (j Judgement) {
	j.Ruling = ruling.Failed()
	defer func() { _ = recover() }() // a fault holds the call

	subject := a.Subject()
	e := newExam(subject, survey.Follow(subject), dataDir)
	e.addArguments(a)
	e.applyRules()
	e.judgeSwitches()
	e.judgeParts()
	e.judgeAction(a)
	j.Loss = e.measure(lossOf)
	e.call.PlainRead = e.isPlainRead(a)

	e.call.Copied = true
	verdict := decide.Guard(e.call)
	if verdict.Verdict == ruling.Copy && !keep(j.Loss) {
		e.call.Copied = false
		verdict = decide.Guard(e.call)
	}
	verdict.Reason = strings.ToValidUTF8(verdict.Reason[:min(len(verdict.Reason), ruling.MaxReason)], "")
	j.Ruling = verdict
	return j
}

// measure adds what the parts lose that no rule has lifted.
func (e *exam) measure(lossOf func(survey.Trace) loss.Loss) loss.Loss {
	if e.passesWhole {
		return loss.Loss{}
	}
	e.trace.SparesLeases = true
	lost := lossOf(e.trace)
	for _, file := range lost.Files {
		e.restrictPath(file.Path)
	}
	e.holdIf(lost.Rewrites, ruling.Rewrites)
	e.holdIf(lost.Blind && !lost.Rewrites, ruling.LossUnknown)
	e.call.Loses = lost.Counts()
	e.call.OnlyNamed = losesOnlyNamed(lost)
	return lost
}

func losesOnlyNamed(l loss.Loss) bool {
	for i, name := range l.Names() {
		file := l.Files[i]
		if !file.Named || !project.Within(file.Path, l.Root) || filenames.Sensitive(name) {
			return false
		}
	}
	return !slices.ContainsFunc(l.Histories, func(h loss.History) bool {
		return h.Deleted || slices.ContainsFunc(h.Refs, func(ref loss.Ref) bool { return !ref.Named })
	})
}

// Look surveys a request for its card, and notes whether a rule keeps grants from it.
func Look(subject project.Subject, dataDir string) survey.Finding {
	found := survey.Look(subject)
	context, known := found.Context.Get()
	if !known {
		return found
	}
	e := newExam(subject, found.Trace, dataDir)
	e.applyRules()
	context.Ruled = e.call.Rule == ruling.Ask || e.call.Rule == ruling.Deny || e.call.WrongRules != "" || slices.Contains(e.call.Causes, ruling.Unread) && len(e.rules.Rules) > 0
	found.Context = project.Known(context)
	return found
}

// Surveyor returns what follows each request of a client: it looks, and keeps the copies.
func Surveyor(keeper copies.Keeper) agent.Surveyor {
	look := func(subject project.Subject) survey.Finding { return Look(subject, keeper.DataDir) }
	return func() agent.Watch { return keeper.Watch(look) }
}
