package snapshot

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/project"
)

// Deed digests what the action behind s would do, and to what. A tool call and the agent's own prompt for it
// share their deed, unless the prompt asks for more or the context has changed. It is nil if the context is
// not known, and for a command's network access.
func (s Snapshot) Deed(a *action.Action, found project.Fact[project.Context]) []byte {
	context, known := found.Get()
	if !known {
		return nil
	}
	files := byName(context.Files)
	var items, changes []string
	for _, part := range a.Parts {
		switch part := part.(type) {
		case action.Change:
			changes = append(changes, fmt.Sprintf("%s %q %q", part.Operation, files[part.Path].Real, files[part.MoveTo].Real))
		case action.Replacement:
			changes = append(changes, fmt.Sprintf("%s %q %q", action.Update, files[part.Path].Real, ""))
		case action.Arguments:
			items = append(items, string(part.Members.Canonical()))
		default:
			if _, isAddress := part.(action.Address); isAddress && a.Tool != action.Fetch {
				return nil
			}
			items = append(items, fmt.Sprintf("%#v", part))
		}
	}
	if len(changes) > 0 {
		items = append(items, string(a.Call)) // where the agent gives it, it tells all of the change
	}
	for _, c := range s.Changes {
		if c.Operation != action.Delete {
			changes = append(changes, fmt.Sprintf("%q %x", files[c.Path].Real, c.digestOfLines()))
		}
	}
	slices.Sort(changes)
	return action.Digest(fmt.Appendf(nil, "%s %q %q %t %d %d %q %q %s",
		a.Tool, a.Directory, a.SSH, a.Misplaced, a.Notes&^action.Subagent, a.Hints, items, changes, asFound(context)))
}

// digestOfLines leaves out the context and the indentation of hunks, which an agent writes anew for its prompt.
func (c change) digestOfLines() []byte {
	var removed, added bytes.Buffer
	for line := range strings.Lines(c.Hunks) {
		switch line[0] {
		case '-':
			fmt.Fprintln(&removed, "-", strings.TrimSpace(line[1:]))
		case '+':
			fmt.Fprintln(&added, "+", strings.TrimSpace(line[1:]))
		}
	}
	return action.Digest(append(removed.Bytes(), added.Bytes()...))
}

// asFound encodes a context without what depends on who looked: how files and the tool are spelled, and the name of a copy.
func asFound(c project.Context) project.Report {
	c.Ruled = false
	c.Files = slices.Clone(c.Files)
	for i := range c.Files {
		c.Files[i].Name = ""
	}
	slices.SortFunc(c.Files, func(x, y project.File) int { return strings.Compare(x.Real, y.Real) })
	c.Paths = slices.Clone(c.Paths)
	for i := range c.Paths {
		c.Paths[i].Name = path.Clean(c.Paths[i].Name)
	}
	slices.SortFunc(c.Paths, func(x, y project.Path) int { return strings.Compare(x.Name, y.Name) })
	if c.Loss != nil {
		loss := *c.Loss
		if _, isKept := loss.Copy.Get(); isKept {
			loss.Copy = project.Known(project.Copy{})
		}
		c.Loss = &loss
	}
	return project.NewReport(project.Known(c))
}
