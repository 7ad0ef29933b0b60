package guard

import (
	"path"
	"slices"

	"approvalbot/internal/action"
	"approvalbot/internal/client/loss"
	"approvalbot/internal/inspect/filenames"
	"approvalbot/internal/inspect/mask"
	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/ruling"
	"approvalbot/internal/inspect/shell"
)

// judgeParts holds a call for what its commands do, in its tasks and scripts too, and for what could not be read.
func (e *exam) judgeParts() {
	if e.passesWhole {
		return
	}
	for _, part := range e.trace.Parts {
		switch {
		case e.isLate():
			return
		case part.Command != nil && !part.Excused:
			e.judgeCommand(part)
		case part.Command == nil && part.Redirect == nil:
			e.judgeScript(part.Script)
		}
	}
	e.holdIf(slices.ContainsFunc(e.writes(), e.harmsMachine), ruling.LossUnknown)
	context, known := e.trace.Context.Get()
	e.holdIf(!known || slices.ContainsFunc(context.Failures, project.Why.IsFailure), ruling.Unread)
	if !known || e.subject.Command == "" {
		return
	}
	own := e.trace.Parts[0].Script
	e.holdIf(slices.ContainsFunc(context.Runs, failedToRead), ruling.Unread)
	e.holdIf(slices.ContainsFunc(own.Commands, e.isUnexcused) && masksCode(e.subject.Command, own), ruling.MaskedCode)
}

func (e *exam) isUnexcused(c *shell.Command) bool { return !e.excused[c] }

// masksCode reports whether a card would hide a part of what runs. Literal words that only reach a local program hide none.
func masksCode(text string, s *shell.Script) bool {
	takesMoreThanData := func(c *shell.Command) bool {
		return len(c.Foreign) > 0 || c.Call.Program.Names == nil || c.Call.Program.Runs != programs.Nothing || c.Call.Effects()&programs.Network != 0
	}
	return (!s.Plain || slices.ContainsFunc(s.Commands, takesMoreThanData)) && mask.Command(text, s).HidesCode
}

// harmsMachine is true of a write to a disk or to the list of users, and of new modes or owners for a tree outside the project.
func (e *exam) harmsMachine(w loss.Write) bool {
	name := w.Names[len(w.Names)-1]
	if w.Part == loss.NoPart || w.Unsure || w.Temporary || project.Within(name, e.trace.Root) || e.trace.Parts[w.Part].Excused {
		return false
	}
	c := e.trace.Parts[w.Part].Command
	changesTree := c != nil && programs.AnyMatches([]string{c.Name}, "chmod", "chown", "chgrp") && c.Call.Lasting()&programs.Destructive != 0
	return changesTree && path.IsAbs(name) || filenames.IsVitalToMachine(name)
}

func failedToRead(run project.Run) bool {
	return slices.ContainsFunc(run.Tasks, func(t project.Task) bool { return slices.ContainsFunc(t.Unread, project.Why.IsFailure) }) ||
		slices.ContainsFunc(run.Scripts, func(s project.Script) bool { return s.Body.Why().IsFailure() })
}

// judgeScript holds a call for what several of a script's commands do together.
func (e *exam) judgeScript(s *shell.Script) {
	e.holdIf(len(s.Unparsed) > 0, ruling.Unparsed)
	e.holdIf(slices.ContainsFunc(s.Unread, project.Why.IsFailure), ruling.Unread)
	e.holdIf(s.Multiplies, ruling.LossUnknown)
	e.holdIf(slices.ContainsFunc(risk.RunDownloads(s), e.isUnexcused), ruling.RemoteCode)
	e.holdIf(slices.ContainsFunc(risk.SecretSenders(s), e.isUnexcused), ruling.SendsSecret)
}

func (e *exam) judgeCommand(part loss.Part) {
	c := part.Command
	e.judgeEffects(c.Call.Lasting() &^ programs.Destructive) // what it destroys is measured
	for _, call := range risk.QuotedCalls(c) {
		e.judgeEffects(call.Lasting())
	}
	e.holdIf(risk.MigratesElsewhere(part.Script, c), ruling.Migrates)
	e.holdIf(c.Call.BreaksMachine(), ruling.LossUnknown)
	e.holdIf(hidesWhatItDoes(part.Script, c), ruling.Computed)
}

// hidesWhatItDoes is true where an expansion makes a command graver than it reads, or stands for a verb that could.
func hidesWhatItDoes(script *shell.Script, c *shell.Command) bool {
	if !slices.ContainsFunc(c.Args, shell.Word.IsComputed) {
		return false
	}
	args := argumentsOf(script, c.Args)
	if len(args) == 0 {
		return false
	}
	filled := programs.Match(args)
	looksLikeRemoval := programs.HasHole(path.Base(args[0])) && programs.AnyMatches(args[1:], "-rf", "-fr", "-Rf", "--hard")
	return looksLikeRemoval || filled.Lasting()&^c.Call.Lasting() != 0 || filled.VerbIsComputed()
}

func (e *exam) judgeEffects(effects programs.Effects) {
	e.holdIf(effects&programs.Privileged != 0, ruling.Privileged)
	e.holdIf(effects&programs.Publishes != 0, ruling.Publishes)
	e.holdIf(effects&programs.Destructive != 0, ruling.LossUnknown)
}

// isPlainRead reports whether a call is known to change nothing.
func (e *exam) isPlainRead(a *action.Action) bool {
	if e.subject.Command == "" {
		return a.OnlyReads || slices.Contains([]action.Tool{action.Read, action.Question, action.Plan}, a.Tool)
	}
	return len(e.trace.Parts) > 0 && len(e.writes()) == 0 && !slices.ContainsFunc(e.trace.Parts, func(part loss.Part) bool {
		if part.Command == nil {
			return len(part.Script.Unread)+len(part.Script.Unparsed) > 0
		}
		return !part.Command.Call.OnlyReads() && !part.Command.Call.Has(programs.TakesText|programs.ChangesDir)
	})
}
