package reach

import (
	"slices"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
)

// argumentsReachTools reports whether all that is added to a task's scripts ends up with a tool that tests, lints
// or formats. Another program, such as make, turbo or node, would take an argument for something more to run.
func argumentsReachTools(task project.Task) bool {
	for i, step := range task.Steps {
		if step.Arguments == "" {
			continue
		}
		args := receiverOf(step)
		if len(args) == 0 || !programs.StartsTool(args) && !handsOn(args, task.Steps[i+1:]) {
			return false
		}
	}
	return true
}

// receiverOf returns the words, as the script has them, of the command that a step's arguments are added to.
func receiverOf(step project.Step) (args []string) {
	alone, err := shell.Read(step.Text)
	if err != nil || len(alone.Commands) == 0 {
		return nil
	}
	extended, err := shell.Read(step.Text + " " + step.Arguments)
	if err != nil || len(extended.Commands) != len(alone.Commands) {
		return nil
	}
	for _, word := range alone.Commands[len(alone.Commands)-1].Args {
		args = append(args, word.S)
	}
	return args
}

// handsOn is true of a package manager that passes its arguments to one of the later steps.
func handsOn(args []string, later []project.Step) bool {
	isManager := slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, args[0])
	return isManager && slices.ContainsFunc(later, func(step project.Step) bool {
		return step.Arguments != "" && slices.Contains(args[1:], step.Name)
	})
}
