package payload

import (
	"bytes"
	"path"
	"slices"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/strictjson"
)

type use int

const (
	reads use = iota
	deletes
	rewrites      // from before to after
	changesUnseen // the agent does not say how
)

// A file is one that a call would touch.
type file struct {
	use           use
	path          string
	before, after string
	everyMatch    bool // of before
}

// The members of an edit's input that name its file, and those that say what a diff says.
var (
	pathMembers = []string{"file_path", "filePath", "path", "absolute_path", "abs_path", "fileName"}
	bodyMembers = []string{
		"content", "file_text", "text", "diff", "patch", "edits", "changes", "replace_all",
		"old_string", "new_string", "old_str", "new_str", "oldString", "newString", "oldText", "newText",
	}
)

func (c *call) readEdit(content, locations strictjson.Value) {
	everyMatch := replacesAll(c.input)
	for item := range content.Items() {
		diff := item.Members()
		if diff.Get("type").Text() == "diff" {
			c.addDiff(diff, everyMatch)
		}
	}
	withDiffs := len(c.files)
	c.addFiles(changesUnseen, pathsOf(locations))
	if withDiffs == 0 { // beside a diff, the input's path stays an argument
		c.addFiles(changesUnseen, c.inputPaths())
	}
	if len(c.files) > withDiffs {
		c.notes |= action.PartlySent | action.BodyOmitted
	}
	c.tool = action.Edit
	switch {
	case len(c.files) == 0:
		c.notes = action.NoPaths
	case len(c.files) > 1:
		c.tool = action.Patch
	case c.files[0].use == rewrites && c.files[0].before == "":
		c.tool = action.Write
	}
	c.arguments = slices.DeleteFunc(c.input.Without(bodyMembers...), c.namesShownFile)
	c.withholdBodies()
}

func (c *call) addDiff(diff strictjson.Object, everyMatch bool) {
	f := file{use: rewrites, path: diff.Get("path").Text(), before: diff.Get("oldText").Text(), after: diff.Get("newText").Text()}
	f.everyMatch = everyMatch
	if f.path == "" {
		c.notes |= action.NoPaths
	}
	c.files = append(c.files, f)
}

// replacesAll reports whether an edit's input, or one of the edits that it lists, asks for more than one match to change.
func replacesAll(input strictjson.Object) bool {
	for edit := range input.Get("edits").Items() {
		if replacesAll(edit.Members()) {
			return true
		}
	}
	return input.Get("replace_all").IsTrue() || input.Get("replaceAll").IsTrue() || input.Get("allow_multiple").IsTrue()
}

// withholdBodies leaves out an unknown member of an edit that spans lines. It may be a
// file's body or something that runs, so it can neither be shown nor allowed unseen.
func (c *call) withholdBodies() {
	shown := len(c.arguments)
	c.arguments = slices.DeleteFunc(c.arguments, func(m strictjson.Member) bool { return bytes.Contains(m.Value.Raw(), []byte(`\n`)) })
	if len(c.arguments) < shown {
		c.notes |= action.BodyOmitted | action.Withheld
	}
}

func (c *call) readPaths(kind string, locations strictjson.Value) {
	how, tool := reads, action.Read
	if kind == "delete" {
		how, tool = deletes, action.Patch
	}
	c.addFiles(how, append(pathsOf(locations), c.inputPaths()...))
	if len(c.files) == 0 {
		c.readUnknown()
		return
	}
	c.tool = tool
	c.arguments = slices.DeleteFunc(slices.Clone(c.input), c.namesShownFile)
	if len(c.input) == 0 {
		c.notes |= action.PartlySent
	}
}

func pathsOf(locations strictjson.Value) (paths []string) {
	for location := range locations.Items() {
		paths = append(paths, location.Get("path").Text())
	}
	return paths
}

func (c *call) inputPaths() (paths []string) {
	for _, name := range pathMembers {
		paths = append(paths, c.input.Get(name).Text())
	}
	return paths
}

// addFiles adds each path that the call does not have yet.
func (c *call) addFiles(how use, paths []string) {
	known := map[string]bool{"": true}
	for _, f := range c.files {
		known[f.path] = true
	}
	for _, name := range paths {
		if !known[name] {
			known[name] = true
			c.files = append(c.files, file{use: how, path: name})
		}
	}
}

func (c *call) namesShownFile(m strictjson.Member) bool {
	if !slices.Contains(pathMembers, m.Name) {
		return false
	}
	named := m.Value.Text()
	return slices.ContainsFunc(c.files, func(f file) bool { return f.path == named })
}

func (f file) describe(b *action.Action) {
	if !path.IsAbs(f.path) { // the protocol does not say where such a path starts
		b.AskAlways()
	}
	switch {
	case f.use == reads:
		b.Path("Read", f.path)
	case f.use == deletes:
		b.Add(action.Change{Operation: action.Delete, Path: f.path})
	case f.use == changesUnseen:
		b.Path("Change", f.path)
	case f.before == "":
		b.Add(action.Change{Operation: action.Put, Path: f.path, Hunks: action.Hunks("", f.after)})
	default:
		b.Add(action.Replacement{Path: f.path, Old: f.before, New: f.after, All: f.everyMatch})
	}
}
