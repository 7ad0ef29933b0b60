// Package patchtext reads the patches that Codex and OpenCode take, which start with "*** Begin Patch".
package patchtext

import (
	"iter"
	"strings"

	"approvalbot/internal/action"
)

// The headers that name a file.
const (
	AddFile    = "Add File"
	UpdateFile = "Update File"
	DeleteFile = "Delete File"
	MoveTo     = "Move to"
)

// Describe shows every file that a patch names. The agents are lenient about
// blanks around a header, so anything that could be one counts as one: a card
// may name a file too many, never one too few.
func Describe(b *action.Action, patch string, fileOf Naming) {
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
		header, written := headerOf(line)
		operation := operationOf(header)
		switch {
		case operation != "":
			flush()
			change = action.Change{Operation: operation, Path: fileOf(written)}
		case header == MoveTo:
			if change.Operation == "" || change.MoveTo != "" {
				flush()
				b.AskAlways()
				b.Path("Move to", fileOf(written))
			} else {
				change.MoveTo = fileOf(written)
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

// Files yields each header of a patch that names a file, with that file.
func Files(patch string, fileOf Naming) iter.Seq2[string, string] {
	return func(yield func(header, file string) bool) {
		for line := range strings.Lines(patch) {
			header, written := headerOf(line)
			namesFile := operationOf(header) != "" || header == MoveTo
			if namesFile && !yield(header, fileOf(written)) {
				return
			}
		}
	}
}

// headerOf splits a line such as "*** Add File: a.txt" at its colon. Any other line has no header.
func headerOf(line string) (header, written string) {
	directive, isDirective := strings.CutPrefix(strings.TrimLeftFunc(line, isBlank), "*** ")
	if !isDirective {
		return "", ""
	}
	header, written, _ = strings.Cut(directive, ":")
	return header, written
}

func operationOf(header string) action.Operation {
	switch header {
	case AddFile:
		return action.Add
	case UpdateFile:
		return action.Update
	case DeleteFile:
		return action.Delete
	}
	return ""
}
