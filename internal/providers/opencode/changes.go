package opencode

import (
	"cmp"
	"slices"
	"strings"

	"approvalbot/internal/inspect/strictjson"
	"approvalbot/internal/snapshot"
)

// describeChanges prefers OpenCode's own diff to an edit's arguments, because
// OpenCode also takes old text that only nearly matches.
func (a *ask) describeChanges(b *snapshot.Builder) {
	if a.hasCall {
		b.Arguments(a.input.Without("filePath", "path", "content", "oldString", "newString", "replaceAll", "patchText"))
	}
	changes := a.changes()
	for _, c := range changes {
		b.Change(c)
	}
	switch {
	case len(changes) == 0 && a.tool() == snapshot.Edit && a.path() != "":
		b.Replace(snapshot.Replacement{
			Path: a.path(),
			Old:  a.input.Get("oldString").Text(),
			New:  a.input.Get("newString").Text(),
			All:  a.input.Get("replaceAll").IsTrue(),
		})
	case len(changes) == 0, slices.ContainsFunc(changes, func(c snapshot.Change) bool { return c.Path == "" }):
		b.Note(snapshot.NoPaths)
	}
}

// changes returns none for an edit or a patch that asks for a further permission, before it has a diff.
func (a *ask) changes() (changes []snapshot.Change) {
	if content := a.input.Get("content"); a.tool() == snapshot.Write && content.IsString() {
		return []snapshot.Change{{Operation: snapshot.Put, Path: a.path(), Hunks: snapshot.Hunks("", content.Text())}}
	}
	for _, file := range a.files() {
		changes = append(changes, snapshot.Change{
			Operation: operationOf(either(file, "type", "status").Text()),
			Path:      a.resolve(either(file, "filePath", "file").Text()),
			MoveTo:    a.resolve(file.Get("movePath").Text()),
			Hunks:     hunksOf(file.Get("patch").Text()),
		})
	}
	if diff := a.metadata.Get("diff"); len(changes) == 0 && diff.IsString() {
		path := cmp.Or(a.resolve(a.metadata.Get("filepath").Text()), a.path())
		return []snapshot.Change{{Operation: snapshot.Update, Path: path, Hunks: hunksOf(diff.Text())}}
	}
	return changes
}

func (a *ask) files() (files []strictjson.Object) {
	for file := range a.metadata.Get("files").Items() {
		files = append(files, file.Members())
	}
	return files
}

func operationOf(status string) snapshot.Operation {
	switch status {
	case "add", "added":
		return snapshot.Add
	case "delete", "deleted":
		return snapshot.Delete
	}
	return snapshot.Update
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
