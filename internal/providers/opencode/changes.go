package opencode

import (
	"cmp"
	"slices"
	"strings"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/strictjson"
	"approvalbot/internal/providers/patchtext"
)

// describeChanges prefers OpenCode's own diff to an edit's arguments, because
// OpenCode also takes old text that only nearly matches.
func (a *ask) describeChanges(b *action.Action) {
	if a.hasCall {
		b.Arguments(a.input.Without(a.pathArgument(), "content", "oldString", "newString", "replaceAll", "patchText"))
	}
	changes := a.changes()
	for _, c := range changes {
		b.Add(c)
	}
	switch {
	case a.hasCall && a.tool() != action.Patch && !a.knowsPath():
		b.Note(action.NoPaths)
	case len(changes) == 0 && a.tool() == action.Edit && a.path() != "":
		b.Add(action.Replacement{
			Path: a.path(),
			Old:  a.input.Get("oldString").Text(),
			New:  a.input.Get("newString").Text(),
			All:  a.input.Get("replaceAll").IsTrue(),
		})
	case !a.namesEveryFile(changes):
		b.Note(action.NoPaths)
	}
}

// changes returns none for an edit or a patch that asks for a further permission, before it has a diff.
func (a *ask) changes() (changes []action.Change) {
	if content := a.input.Get("content"); a.tool() == action.Write && content.IsString() {
		return []action.Change{{Operation: action.Put, Path: a.path(), Hunks: action.Hunks("", content.Text())}}
	}
	for _, file := range a.files() {
		changes = append(changes, action.Change{
			Operation: operationOf(either(file, "type", "status").Text()),
			Path:      a.absolute(either(file, "filePath", "file").Text()),
			MoveTo:    a.absolute(file.Get("movePath").Text()),
			Hunks:     hunksOf(file.Get("patch").Text()),
		})
	}
	if diff := a.metadata.Get("diff"); len(changes) == 0 && diff.IsString() {
		path := cmp.Or(a.absolute(a.metadata.Get("filepath").Text()), a.path())
		return []action.Change{{Operation: action.Update, Path: path, Hunks: hunksOf(diff.Text())}}
	}
	if a.isLine2() && a.tool() == action.Patch {
		return a.withMoves(changes)
	}
	return changes
}

// withMoves reads moves from the patch, since OpenCode 2 lists one as a mere change to its target.
func (a *ask) withMoves(changes []action.Change) []action.Change {
	file := -1
	var source string
	for header, name := range patchtext.Files(a.input.Get("patchText").Text(), patchtext.OfOpenCode(a.resolve)) {
		switch {
		case header != patchtext.MoveTo:
			file++
			source = name
		case file < 0 || file >= len(changes) || changes[file].Path != name:
			return nil // OpenCode has read the patch in another way, so no path is certain
		default:
			changes[file].Path = source
			changes[file].MoveTo = name
		}
	}
	return changes
}

// namesEveryFile reports whether each change has a path, and each file that OpenCode 2 asks about a change.
func (a *ask) namesEveryFile(changes []action.Change) bool {
	named := map[string]bool{}
	for _, c := range changes {
		if c.Path == "" {
			return false
		}
		named[c.Path] = true
		named[c.MoveTo] = true
	}
	isMissing := func(pattern string) bool { return !named[a.absolute(pattern)] }
	if a.isLine2() && a.isToolsOwn() && slices.ContainsFunc(a.patterns, isMissing) {
		return false
	}
	return len(changes) > 0
}

func (a *ask) files() (files []strictjson.Object) {
	for file := range a.metadata.Get("files").Items() {
		files = append(files, file.Members())
	}
	return files
}

func operationOf(status string) action.Operation {
	switch status {
	case "add", "added":
		return action.Add
	case "delete", "deleted":
		return action.Delete
	}
	return action.Update
}

// hunksOf drops the heading of a unified diff, and its remarks on a missing last line break.
func hunksOf(diff string) string {
	var hunks strings.Builder
	for line := range strings.Lines(diff) {
		inHunks := hunks.Len() > 0 || strings.HasPrefix(line, "@@")
		if inHunks && !strings.HasPrefix(line, `\`) {
			hunks.WriteString(line)
		}
	}
	return hunks.String()
}
