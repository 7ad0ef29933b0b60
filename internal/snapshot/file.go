package snapshot

import (
	"path"
	"slices"
	"strings"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/mask"
	"approvalbot/internal/inspect/project"
)

// replace adds an edit, in its place in the file if that is known.
func (b *builder) replace(r action.Replacement) {
	c := change{Change: action.Change{Operation: action.Update, Path: r.Path}}
	if r.All {
		c.Operation = action.ReplaceAll
	}
	file, known := b.untouched(r.Path)
	body, _ := file.Body.Get()
	after, applies := apply(r, body)
	switch {
	case known && !file.Exists && r.Old == "":
		c.Operation = action.Create
		c.Hunks = action.Hunks("", r.New)
	case applies:
		c.Hunks = action.Hunks(body, after)
		c.before = body
	default:
		c.Hunks = action.Hunks(r.Old, r.New)
	}
	b.change(c)
}

// apply fails where the agent's own edit would, and where the result is too long to compare.
func apply(r action.Replacement, body string) (after string, applies bool) {
	matches := strings.Count(body, r.Old)
	if r.Old == "" || matches == 0 || matches > 1 && !r.All {
		return "", false
	}
	if len(body)+matches*(len(r.New)-len(r.Old)) > action.MaxCompared {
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
func (b *builder) untouched(name string) (file project.File, known bool) {
	file, known = b.files[name]
	if !known || b.touched[file.Real] {
		return project.File{}, false
	}
	return file, true
}

// touch records that the request changes a file.
func (b *builder) touch(name string) {
	if file, known := b.files[name]; known {
		b.touched[file.Real] = true
	}
}

// againstFile completes a change with what stands at its path.
func (b *builder) againstFile(c change) change {
	file, known := b.untouched(c.Path)
	body, wasRead := file.Body.Get()
	writesWhole := c.Operation == action.Add || c.Operation == action.Put
	switch {
	case !known:
		c.replacesUnread = c.Operation == action.Put
	case writesWhole && !file.Exists:
		c.Operation = action.Create
	case writesWhole && wasRead:
		c.Operation = action.Overwrite
		c.Hunks = action.Hunks(body, withoutPlusSigns(c.Hunks))
		c.before = body
	case writesWhole:
		c.Operation = action.Overwrite
		c.replacesUnread = true
	case c.Operation == action.Delete && wasRead:
		c.Hunks = action.Hunks(body, "")
	case c.Rewritten != nil && wasRead:
		c.Hunks = action.Hunks(body, *c.Rewritten)
		c.before = body
	default:
		c.before = body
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
func (b *builder) realPath(name string) {
	found := b.place.Context
	absolute := project.Absolute(name, b.place.Directory, found.Home)
	i := slices.IndexFunc(found.Paths, func(p project.Path) bool { return p.Name == absolute })
	if i < 0 {
		return
	}
	leads, known := found.Paths[i].Leads.Get()
	written := path.Clean(absolute)
	if !known || len(leads) == 0 || leads[0] == written {
		return
	}
	directory := path.Clean(b.place.Directory)
	if project.Within(written, directory) && leads[0] == path.Join(found.Directory, written[len(directory):]) {
		return
	}
	b.depth++
	b.add("Real path", leads[0], false, mask.Path)
	b.depth--
}
