package project

// A Task is a script in package.json, or a rule of a Makefile, that the command runs.
type Task struct {
	Name      string `json:"name"`
	Command   int    `json:"command"`            // the index of the command that asks for it, among the parsed script's
	File      string `json:"file,omitzero"`      // that defines it, from the root; empty if that is not known
	Digest    string `json:"digest,omitzero"`    // of all of that file
	Directory string `json:"directory,omitzero"` // where its steps run
	Steps     []Step `json:"steps,omitzero"`     // none if it cannot be told what runs
	Gaps      []Gap  `json:"gaps,omitzero"`
}

// TasksOf returns the tasks that one command asks for.
func TasksOf(tasks []Task, command int) (asked []Task) {
	for _, task := range tasks {
		if task.Command == command {
			asked = append(asked, task)
		}
	}
	return asked
}

// A Step is one script or recipe: the task's own, or one that runs with it.
type Step struct {
	Name      string `json:"name"`
	Text      string `json:"text"` // as its file has it
	Syntax    Syntax `json:"syntax,omitzero"`
	Arguments string `json:"arguments,omitzero"` // shell text that its caller adds to it
}

// A Syntax is the language of a step's text. The zero Syntax is the shell's.
type Syntax string

// The syntaxes.
const (
	Recipe         Syntax = "recipe"           // make's, with a shell for each line
	OneShellRecipe Syntax = "one-shell-recipe" // make's, with one shell for all lines
)

// A Gap is a reason why a task's steps are not all that it runs. A newer client may name others.
type Gap string

// The gaps.
const (
	Undetermined  Gap = "undetermined"  // it cannot be told which file or which task is meant
	Unreadable    Gap = "unreadable"    // its file is too large, is no regular file, or does not parse
	Undefined     Gap = "undefined"     // its file does not define it
	Variables     Gap = "variables"     // they are not expanded
	Prerequisites Gap = "prerequisites" // they run first, and are not shown
	Includes      Gap = "includes"      // other files can add to it or replace it
	Calls         Gap = "calls"         // it calls tasks that are not shown
	Changeable    Gap = "changeable"    // an earlier part of the command may change its file
	Settings      Gap = "settings"      // a settings file, such as .npmrc, may change what runs
	Evaluates     Gap = "evaluates"     // make runs other commands while it reads the file
)
