package guard

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"approvalbot/internal/client/loss"
	"approvalbot/internal/config/rules"
	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/ruling"
)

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
	e.applyToPushes()
	for i := range e.trace.Parts {
		part := &e.trace.Parts[i]
		part.Excused = e.applyCommandRules(*part) || lifted[i] || e.passesWhole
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
	if e.isLate() {
		return false
	}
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
			passes = e.apply(rules.OfCommand(args)) || passes
		}
	}
	for _, call := range risk.QuotedCalls(c) {
		match := rules.OfCommand(call.Args)
		e.apply(func(r rules.Rule) rules.Match { return min(match(r), rules.Maybe) })
	}
	return passes
}

// applyToPushes reads each push with its branches spelled out, so that "git push main" matches a bare push from main. That lifts nothing.
func (e *exam) applyToPushes() {
	context, _ := e.trace.Context.Get()
	current := context.Branch
	for _, part := range e.trace.Parts {
		c := part.Command
		if c == nil || c.Name != "git" || c.Dir.Elsewhere {
			continue
		}
		switch c.Call.Deletion() {
		case programs.GitCheckout, programs.GitSwitch:
			current = branchAfter(c.Call, current)
		case programs.GitPush:
			match := rules.OfCommand(spellPush(programs.Match(argumentsOf(part.Script, c.Args)), current))
			e.apply(func(r rules.Rule) rules.Match {
				if r.Then == ruling.Pass {
					return rules.No
				}
				return match(r)
			})
		}
	}
}

// branchAfter returns the branch that a checkout or a switch leaves current.
func branchAfter(call programs.Call, before string) string {
	for i, part := range call.Parts {
		if part.Role == programs.OptionValue && i > 0 && slices.Contains([]string{"-b", "-B", "-c", "--create"}, call.Parts[i-1].Text) && !strings.Contains(part.Text, "=") {
			return part.Text
		}
	}
	if operand, ok := call.FirstOperand(); ok && operand.Text != "." && !slices.Contains(call.Args, "--") {
		return operand.Text
	}
	return before
}

// spellPush returns a push's words with each refspec replaced by the branch that it goes to.
func spellPush(call programs.Call, current string) []string {
	args := slices.Clone(call.Args)
	operands := slices.DeleteFunc(slices.Clone(call.Parts), func(p programs.Part) bool { return p.Role != programs.Operand })
	switch {
	case len(operands) > 1:
	case slices.Contains(args, "--tags"):
		return args
	case len(operands) == 0:
		return append(args, "origin", current)
	default:
		return append(args, current)
	}
	for _, refspec := range operands[1:] {
		branch := strings.TrimPrefix(refspec.Text[strings.LastIndex(refspec.Text, ":")+1:], "+")
		if branch == "HEAD" || branch == "@" {
			branch = current
		}
		args[refspec.Arg] = strings.TrimPrefix(branch, "refs/heads/")
	}
	return args
}

// applyPathRules returns the parts, by index, of which a pass rule names every path.
func (e *exam) applyPathRules() (lifted map[int]bool) {
	lifted = map[int]bool{}
	if !e.rules.NamesPaths() {
		return lifted
	}
	for _, write := range e.writes() {
		if write.Unsure {
			continue
		}
		passes := false
		for _, name := range write.Names { // the last is where it leads
			passes = e.restrictPath(name)
		}
		if write.Tree {
			e.restrictTree(write.Names[0])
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
func (e *exam) restrictTree(folder string) {
	if !path.IsAbs(folder) {
		return
	}
	_ = filepath.WalkDir(folder, func(name string, entry fs.DirEntry, err error) error { // what cannot be listed cannot be removed
		switch {
		case e.isLate():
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
