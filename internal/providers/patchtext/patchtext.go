// Package patchtext reads the patches that Codex and OpenCode take, which start with "*** Begin Patch".
package patchtext

import (
	"strings"

	"approvalbot/internal/action"
)

// Describe shows every file that a patch names. The agents are lenient about
// blanks around a header, so anything that could be one counts as one: a card
// may name a file too many, never one too few.
func Describe(b *action.Action, patch string) {
	var change action.Change
	var hunks strings.Builder
	files := 0
	flush := func() {
		if change.Operation != "" {
			change.Hunks = hunks.String()
			b.Add(change)
			files++
		}
		change = action.Change{}
		hunks.Reset()
	}
	for line := range strings.Lines(patch) {
		trimmed := strings.TrimSpace(line)
		name, path, isDirective := directiveOf(line)
		operation := operationOf(name)
		switch {
		case isDirective && operation != "":
			flush()
			change = action.Change{Operation: operation, Path: path}
		case isDirective && name == "Move to":
			if change.Operation == "" || change.MoveTo != "" {
				flush()
				b.AskAlways()
				b.Path("Move to", path)
			} else {
				change.MoveTo = path
			}
		case trimmed == "*** Begin Patch", trimmed == "*** End Patch", trimmed == "*** End of File":
		case change.Operation != "" && !strings.HasPrefix(line, "*** "):
			hunks.WriteString(line)
		case trimmed != "":
			b.AskAlways()
			b.Line("Other line", trimmed)
		}
	}
	flush()
	if files == 0 {
		b.Note(action.NoPaths)
	}
}

// directiveOf reads a line such as "*** Add File: a.txt".
func directiveOf(line string) (name, path string, isDirective bool) {
	directive, isDirective := strings.CutPrefix(strings.TrimSpace(line), "*** ")
	name, path, _ = strings.Cut(directive, ":")
	return name, strings.TrimPrefix(path, " "), isDirective
}

func operationOf(header string) action.Operation {
	switch header {
	case "Add File":
		return action.Add
	case "Update File":
		return action.Update
	case "Delete File":
		return action.Delete
	}
	return ""
}
