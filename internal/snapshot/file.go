package snapshot

import (
	"path"
	"strings"

	"approvalbot/internal/inspect/mask"
	"approvalbot/internal/inspect/project"
)

// A Replacement is an edit that names the text which it replaces.
type Replacement struct {
	Path     string
	Old, New string
	All      bool // every match, where otherwise there must be just one
}

// Replace adds an edit, in its place in the file if that is known.
func (b *Builder) Replace(r Replacement) {
	c := Change{Operation: Update, Path: r.Path}
	if r.All {
		c.Operation = ReplaceAll
	}
	file, known := b.untouched(r.Path)
	after, applies := r.apply(file.Body)
	switch {
	case known && !file.Exists && r.Old == "":
		c.Operation = Create
		c.Hunks = Hunks("", r.New)
	case applies:
		c.Hunks = Hunks(file.Body, after)
		c.before = file.Body
	default:
		c.Hunks = Hunks(r.Old, r.New)
	}
	b.Change(c)
}

// apply fails where the agent's own edit would, and where the result is too long to compare.
func (r Replacement) apply(body string) (after string, applies bool) {
	matches := strings.Count(body, r.Old)
	if r.Old == "" || matches == 0 || matches > 1 && !r.All {
		return "", false
	}
	if len(body)+matches*(len(r.New)-len(r.Old)) > maxCompared {
		return "", false
	}
	return strings.ReplaceAll(body, r.Old, r.New), true
}

func byName(files []project.File) map[string]project.File {
	named := make(map[string]project.File, len(files))
	for _, file := range files {
		named[file.Name] = file
	}
	return named
}

// untouched returns a file as the client found it, unless an earlier part of the request changes it.
func (b *Builder) untouched(name string) (file project.File, known bool) {
	file, known = b.files[name]
	if !known || b.touched[file.Real] {
		return project.File{}, false
	}
	return file, true
}

// touch records that the request changes a file.
func (b *Builder) touch(name string) {
	if file, known := b.files[name]; known {
		b.touched[file.Real] = true
	}
}

// againstFile completes a change with what stands at its path.
func (b *Builder) againstFile(c Change) Change {
	file, known := b.untouched(c.Path)
	writesWhole := c.Operation == Add || c.Operation == Put
	switch {
	case !known:
		c.replacesUnread = c.Operation == Put
	case writesWhole && !file.Exists:
		c.Operation = Create
	case writesWhole && file.Read:
		c.Operation = Overwrite
		c.Hunks = Hunks(file.Body, withoutPlusSigns(c.Hunks))
		c.before = file.Body
	case writesWhole:
		c.Operation = Overwrite
		c.replacesUnread = true
	case c.Operation == Delete && file.Read:
		c.Hunks = Hunks(file.Body, "")
	default:
		c.before = file.Body
	}
	return c
}

// withoutPlusSigns returns the text of a file from hunks that only add.
func withoutPlusSigns(hunks string) string {
	var text strings.Builder
	for line := range strings.Lines(hunks) {
		if !strings.HasPrefix(line, "@@") {
			text.WriteString(strings.TrimPrefix(line, "+"))
		}
	}
	return text.String()
}

// realPath adds where a path leads, if a link is in its way. A link above the
// request's own directory is in the way of every path, and is not worth a line.
func (b *Builder) realPath(name string) {
	file := b.files[name]
	found := b.place.Context
	written := path.Clean(project.Absolute(name, b.place.Directory, found.Home))
	if file.Real == "" || file.Real == written {
		return
	}
	directory := path.Clean(b.place.Directory)
	if project.Within(written, directory) && file.Real == path.Join(found.Directory, written[len(directory):]) {
		return
	}
	b.judgePath(file.Real)
	b.depth++
	b.add("Real path", file.Real, false, mask.Path)
	b.depth--
}
