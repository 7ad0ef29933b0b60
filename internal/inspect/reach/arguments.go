package reach

import (
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
	"approvalbot/internal/inspect/tasks"
)

// argumentsReachTools reports whether all that is added to package scripts ends up with a tool that tests, lints
// or formats. Another program, such as make, turbo or node, would take an argument for something more to run.
func (p *part) argumentsReachTools() bool {
	for _, task := range p.run.Tasks {
		for _, step := range task.Steps {
			hasArguments := path.Base(task.File) == "package.json" && step.Runs != step.Text
			if hasArguments && !p.takesArguments(step) {
				return false
			}
		}
	}
	return true
}

// takesArguments is true of a script that ends in a tool, or in a package manager that hands them on to another script.
func (p *part) takesArguments(step project.Step) bool {
	alone := lastTyped(step.Text)
	extended := lastTyped(step.Runs)
	if alone == nil || extended == nil || len(extended.Typed) <= len(alone.Typed) {
		return false
	}
	call := textsOf(alone.Typed)
	for len(call) > 1 && (call[0] == "cross-env" || strings.Contains(call[0], "=")) {
		call = call[1:]
	}
	_, asksForTask := tasks.Asks(alone)
	handsOn := asksForTask && programs.AnyMatches(call[:1], "npm", "pnpm", "yarn", "bun")
	return (handsOn || programs.StartsTool(call)) && p.namesOnlyTests(call)
}

// lastTyped returns the last command that a script spells out, or nil.
func lastTyped(text string) *shell.Command {
	script, err := shell.Read(text)
	if err != nil {
		return nil
	}
	for _, command := range slices.Backward(script.Commands) {
		if command.Typed != nil {
			return command
		}
	}
	return nil
}

// namesOnlyTests reports whether a tool would run none of the part's paths but tests. Each is judged by where it leads.
// A task's tool may take the value of an option for one.
func (p *part) namesOnlyTests(call []string) bool {
	for _, piece := range p.use.Paths {
		names := slices.Clone(p.leads(piece))
		if strings.ContainsAny(piece.Text, wildcards) && len(names) > 0 {
			names[0] = path.Clean(piece.Text) // in place of the folder that holds the matches
		}
		for _, name := range names {
			fromHere := path.Clean(strings.TrimPrefix(name+"/", p.site.Directory+"/"))
			mayBeOperand := slices.Contains(p.use.Globs, piece.Arg) || p.use.Has(programs.RunsTask)
			if mayBeOperand && !programs.TakesForTest(call, fromHere) {
				return false
			}
		}
	}
	return true
}
