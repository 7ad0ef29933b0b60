package payload

import (
	"bytes"
	"path"
	"slices"

	"approvalbot/internal/inspect/strictjson"
	"approvalbot/internal/snapshot"
)

type action int

const (
	reads action = iota
	deletes
	rewrites      // from before to after
	changesUnseen // the agent does not say how
)

// A file is one that a call would touch.
type file struct {
	action        action
	path          string
	before, after string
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
	for item := range content.Items() {
		diff := item.Members()
		if diff.Get("type").Text() == "diff" {
			c.addDiff(diff)
		}
	}
	withDiffs := len(c.files)
	c.addFiles(changesUnseen, pathsOf(locations))
	if withDiffs == 0 { // beside a diff, the input's path stays an argument
		c.addFiles(changesUnseen, c.inputPaths())
	}
	if len(c.files) > withDiffs {
		c.notes |= snapshot.PartlySent | snapshot.BodyOmitted
	}
	c.tool = snapshot.Edit
	switch {
	case len(c.files) == 0:
		c.notes = snapshot.NoPaths
	case len(c.files) > 1:
		c.tool = snapshot.Patch
	case c.files[0].action == rewrites && c.files[0].before == "":
		c.tool = snapshot.Write
	}
	c.arguments = slices.DeleteFunc(c.input.Without(bodyMembers...), c.namesShownFile)
	c.withholdBodies()
}

func (c *call) addDiff(diff strictjson.Object) {
	f := file{action: rewrites, path: diff.Get("path").Text(), before: diff.Get("oldText").Text(), after: diff.Get("newText").Text()}
	if f.path == "" {
		c.notes |= snapshot.NoPaths
	}
	c.files = append(c.files, f)
}

// withholdBodies leaves out an unknown member of an edit that spans lines. It may be a
// file's body or something that runs, so it can neither be shown nor allowed unseen.
func (c *call) withholdBodies() {
	shown := len(c.arguments)
	c.arguments = slices.DeleteFunc(c.arguments, func(m strictjson.Member) bool { return bytes.Contains(m.Value.Raw(), []byte(`\n`)) })
	if len(c.arguments) < shown {
		c.notes |= snapshot.BodyOmitted | snapshot.Withheld
	}
}

func (c *call) readPaths(kind string, locations strictjson.Value) {
	how, tool := reads, snapshot.Read
	if kind == "delete" {
		how, tool = deletes, snapshot.Patch
	}
	c.addFiles(how, append(pathsOf(locations), c.inputPaths()...))
	if len(c.files) == 0 {
		c.readUnknown()
		return
	}
	c.tool = tool
	c.arguments = slices.DeleteFunc(slices.Clone(c.input), c.namesShownFile)
	if len(c.input) == 0 {
		c.notes |= snapshot.PartlySent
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
func (c *call) addFiles(how action, paths []string) {
	known := map[string]bool{"": true}
	for _, f := range c.files {
		known[f.path] = true
	}
	for _, name := range paths {
		if !known[name] {
			known[name] = true
			c.files = append(c.files, file{action: how, path: name})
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

func (f file) describe(b *snapshot.Builder) {
	if !path.IsAbs(f.path) { // the protocol does not say where such a path starts
		b.AskAlways()
	}
	switch {
	case f.action == reads:
		b.Path("Read", f.path)
	case f.action == deletes:
		b.Change(snapshot.Change{Operation: snapshot.Delete, Path: f.path})
	case f.action == changesUnseen:
		b.Path("Change", f.path)
	case f.before == "":
		b.Change(snapshot.Change{Operation: snapshot.Put, Path: f.path, Hunks: snapshot.Hunks("", f.after)})
	default:
		b.Replace(snapshot.Replacement{Path: f.path, Old: f.before, New: f.after})
	}
}
