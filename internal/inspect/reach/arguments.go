package reach

import (
	"path"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
	"approvalbot/internal/inspect/tasks"
)

// argumentsReachTools reports whether all that is added to package scripts ends up with a tool that tests, lints
// or formats. Another program, such as make, turbo or node, would take an argument for something more to run.
func argumentsReachTools(all []project.Task) bool {
	for _, task := range all {
		for _, step := range task.Steps {
			hasArguments := path.Base(task.File) == "package.json" && step.Runs != step.Text
			if hasArguments && !takesArguments(step) {
				return false
			}
		}
	}
	return true
}

// takesArguments is true of a script that ends in a tool, or in a package manager that hands them on to another script.
func takesArguments(step project.Step) bool {
	alone, err := shell.Read(step.Text)
	if err != nil || len(alone.Commands) == 0 {
		return false
	}
	extended, err := shell.Read(step.Runs)
	if err != nil || len(extended.Commands) != len(alone.Commands) {
		return false
	}
	receiver := alone.Commands[len(alone.Commands)-1]
	_, asksForTask := tasks.Asks(receiver)
	handsOn := asksForTask && programs.AnyMatches([]string{receiver.Name}, "npm", "pnpm", "yarn", "bun")
	return handsOn || programs.StartsTool(receiver.Call.Args)
}
