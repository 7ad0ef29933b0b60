package guard

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"time"

	"approvalbot/internal/client/loss"
	"approvalbot/internal/config/rules"
	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/ruling"
)

// walkTime is how long the folders that a call removes are searched for the paths of rules.
const walkTime = time.Second

// applyRules finds the strictest rule that matches, and excuses the parts that a pass rule lifts.
func (e *exam) applyRules() {
	e.loadRules()
	if len(e.rules.Wrong) > 0 {
		e.call.WrongRules = e.rules.Wrong[0].Error()
	}
	if len(e.rules.Rules) == 0 {
		return
	}
	e.passesWhole = e.apply(func(r rules.Rule) rules.Match { return r.OfTool(e.subject.Tool) })
	lifted := e.applyPathRules()
	for i := range e.trace.Parts {
		part := &e.trace.Parts[i]
		part.Excused = e.applyCommandRules(*part) || lifted[i] || e.excused[part.Runner] || e.passesWhole
		if part.Command != nil {
			e.excused[part.Command] = part.Excused
		}
	}
	e.excuseStatements()
	if lifted[loss.NoPart] {
		e.trace.Deleted = nil
		e.trace.Emptied = nil
	}
}

// loadRules reads the files of every project that the call runs in or writes to.
func (e *exam) loadRules() {
	e.rules = rules.Load(e.dataDir, e.subject.Directory)
	context, _ := e.trace.Context.Get()
	e.rules.AddProjects(context.Directory)
	for _, part := range e.trace.Parts {
		e.rules.AddProjects(part.Directory)
	}
	for _, write := range e.writes() {
		if !write.Unsure {
			e.rules.AddProjects(path.Dir(write.Names[0]))
		}
	}
}

// apply takes each rule that matches. It reports whether a pass rule surely does.
func (e *exam) apply(match func(rules.Rule) rules.Match) (passes bool) {
	strictness := []ruling.Verdict{"", ruling.Pass, ruling.Ask, ruling.Deny}
	for _, r := range e.rules.Rules {
		then := r.Then
		switch found := match(r); {
		case found == rules.No, found == rules.Maybe && then == ruling.Pass:
			continue
		case found == rules.Maybe:
			then = ruling.Ask
		}
		passes = passes || then == ruling.Pass
		if slices.Index(strictness, then) > slices.Index(strictness, e.call.Rule) {
			e.call.Rule = then
			e.call.RuleReason = cmp.Or(r.Reason, fmt.Sprintf("%s line %d", filepath.Base(r.File), r.Line))
		}
	}
	return passes
}

func (e *exam) applyCommandRules(part loss.Part) (passes bool) {
	c := part.Command
	if c == nil {
		return false
	}
	readings := [][]string{argumentsOf(part.Script, c.Args), argumentsOf(part.Script, c.Typed)}
	if c.Script != nil { // bash deploy.sh runs deploy.sh
		readings = append(readings, c.Call.Args[max(0, slices.Index(c.Call.Args, c.Script.S)):])
	}
	for _, args := range readings {
		if len(args) > 0 {
			passes = e.apply(func(r rules.Rule) rules.Match { return r.OfCommand(args) }) || passes
		}
	}
	for _, call := range risk.QuotedCalls(c) {
		e.apply(func(r rules.Rule) rules.Match { return min(r.OfCommand(call.Args), rules.Maybe) })
	}
	return passes
}

// applyPathRules returns the parts, by index, of which a pass rule names every path.
func (e *exam) applyPathRules() (lifted map[int]bool) {
	lifted = map[int]bool{}
	if !e.rules.NamesPaths() {
		return lifted
	}
	giveUp := time.Now().Add(walkTime)
	for _, write := range e.writes() {
		if write.Unsure {
			continue
		}
		passes := false
		for _, name := range write.Names { // the last is where it leads
			passes = e.restrictPath(name)
		}
		if write.Tree {
			e.restrictTree(write.Names[0], giveUp)
		}
		before, seen := lifted[write.Part]
		lifted[write.Part] = passes && (before || !seen)
	}
	return lifted
}

// restrictPath applies the rules about one path, and reports whether one lets it pass.
func (e *exam) restrictPath(name string) (passes bool) {
	place := rules.Place{Root: e.trace.Root, Home: e.trace.Home}
	return e.apply(func(r rules.Rule) rules.Match { return r.OfPath(name, place) })
}

// restrictTree applies the rules about all that lies in a folder.
func (e *exam) restrictTree(folder string, giveUp time.Time) {
	if !path.IsAbs(folder) {
		return
	}
	_ = filepath.WalkDir(folder, func(name string, entry fs.DirEntry, err error) error { // what cannot be listed cannot be removed
		switch {
		case time.Now().After(giveUp):
			e.holdIf(true, ruling.Unread)
			return fs.SkipAll
		case err == nil && entry.IsDir() && (entry.Name() == "node_modules" || entry.Name() == ".git"):
			return fs.SkipDir
		}
		e.restrictPath(name)
		return nil
	})
}

// excuseStatements lifts what a script writes to a database client's input, if each such client is lifted.
func (e *exam) excuseStatements() {
	for i := range e.trace.Parts {
		part := &e.trace.Parts[i]
		if part.Command != nil || part.Redirect != nil || part.Excused || len(part.Script.Unparsed) > 0 {
			continue
		}
		part.Excused = true
		for _, c := range part.Script.Commands {
			part.Excused = part.Excused && (e.excused[c] || !c.Call.Has(programs.Queries))
		}
	}
}
