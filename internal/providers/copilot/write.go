package copilot

import (
	"errors"
	"slices"
	"strings"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/strictjson"
)

// A version is a file before or after an edit. Its path is empty where there is no such file.
type version struct{ path, content string }

// An edit is one file's part of a write.
type edit struct{ before, after version }

// edits returns Copilot's preview of a write. There is none for a file that is not UTF-8.
func (a *ask) edits() (edits []edit, err error) {
	for item := range a.action.Get("fileEdits").Items() {
		before, beforeErr := versionOf(item.Get("before"))
		after, afterErr := versionOf(item.Get("after"))
		if beforeErr != nil || afterErr != nil || before.path == "" && after.path == "" {
			return nil, errors.New(`an entry of "fileEdits" lacks its path or its content`)
		}
		edits = append(edits, edit{before: before, after: after})
	}
	return edits, nil
}

func versionOf(v strictjson.Value) (version, error) {
	if v.IsNull() {
		return version{}, nil
	}
	values, err := v.Members().Strings("path", "content")
	if err != nil {
		return version{}, err
	}
	return version{path: values[0], content: values[1]}, nil
}

func (a *ask) writeTool() action.Tool {
	edits, _ := a.edits() // describeWrite reports the fault
	switch {
	case len(edits) == 0:
		return action.Edit
	case len(edits) == 1 && edits[0].before.path == "":
		return action.Write
	case len(edits) == 1 && edits[0].before.path == edits[0].after.path:
		return action.Edit
	}
	return action.Patch
}

func pathsOf(edits []edit) (paths []string) {
	for _, e := range edits {
		paths = append(paths, e.before.path, e.after.path)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

func (a *ask) describeWrite(b *action.Action) error {
	target, err := a.action.Text("fileName")
	if err != nil {
		return err
	}
	edits, err := a.edits()
	if err != nil {
		return err
	}
	a.describeRest(b, "fileName", "resolvedPath", "diff", "newFileContents", "fileEdits")
	if !slices.Contains(pathsOf(edits), target) {
		// Only the preview tells an edit from a deletion, and names the source of a move.
		b.Note(action.NoPaths)
		b.Path("Change, with no preview from Copilot", target)
	}
	for _, e := range edits {
		change := e.change()
		if len(edits) == 1 && change.Operation == action.Update && e.isLarge() {
			change.Hunks = a.ownHunks(change.Hunks)
		}
		b.Add(change)
	}
	return nil
}

// change returns what the edit does. If the file has changed since Copilot made its
// preview, the card compares the new text with the file as it stands.
func (e edit) change() action.Change {
	before := e.before
	after := e.after
	switch {
	case before.path == "":
		return action.Change{Operation: action.Add, Path: after.path, Hunks: action.Hunks("", after.content)}
	case after.path == "":
		return action.Change{Operation: action.Delete, Path: before.path, Hunks: action.Hunks(before.content, "")}
	}
	change := action.Change{Operation: action.Update, Path: before.path, Hunks: action.Hunks(before.content, after.content)}
	change.Rewritten = &after.content
	if after.path != before.path {
		change.MoveTo = after.path
	}
	return change
}

// isLarge reports whether the old file is one that the client does not read. Such a file
// may also be too long for action.Hunks, which would then show every line as changed.
func (e edit) isLarge() bool { return len(e.before.content) > project.MaxFile }

// ownHunks returns the hunks of Copilot's diff, or the fallback if it has none.
func (a *ask) ownHunks(fallback string) string {
	_, hunks, found := strings.Cut(a.action.Get("diff").Text(), "\n@@ ")
	if !found {
		return fallback
	}
	return "@@ " + hunks
}
