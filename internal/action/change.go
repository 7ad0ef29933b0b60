package action

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"approvalbot/internal/inspect/project"
)

// An Operation is what a Change does to its file.
type Operation string

// The operations. An Add or a Put becomes a Create or an Overwrite where the context tells which it is.
const (
	Add        Operation = "Add"
	Put        Operation = "Write"
	Create     Operation = "Create"
	Overwrite  Operation = "Overwrite"
	Update     Operation = "Update"
	ReplaceAll Operation = "Update every match in"
	Delete     Operation = "Delete"
)

// A Change is one file's part of a request.
type Change struct {
	Operation Operation
	Path      string
	MoveTo    string
	Hunks     string // lines that start with +, -, a blank or @@

	// Rewritten, if set, is the whole text that the file would hold. The agent made Hunks from
	// the file as it once stood, so they give way to a comparison with the file as it stands.
	Rewritten *string
}

// addLosses tells a subject what c may destroy.
func (c Change) addLosses(s *project.Subject) {
	whole := c.Operation != Update && c.Operation != ReplaceAll
	addsNothing := strings.TrimSpace(Added(c.Hunks)) == ""
	if c.Rewritten != nil {
		whole = true
		addsNothing = strings.TrimSpace(*c.Rewritten) == ""
	}
	switch {
	case c.Operation == Delete:
		s.Deleted = append(s.Deleted, c.Path)
	case c.MoveTo != "" && c.MoveTo != c.Path:
		s.Cuts = append(s.Cuts, project.Cut{Name: c.MoveTo, Whole: true})
	case addsNothing:
		s.Cuts = append(s.Cuts, project.Cut{Name: c.Path, Whole: whole, Text: Removed(c.Hunks)})
	case whole:
		s.Replaced = append(s.Replaced, c.Path)
	}
}

// Added returns the lines that hunks add, without their signs.
func Added(hunks string) string { return signed(hunks, '+') }

// Removed returns the lines that hunks remove, without their signs.
func Removed(hunks string) string { return signed(hunks, '-') }

func signed(hunks string, sign byte) string {
	var text strings.Builder
	for line := range strings.Lines(hunks) {
		if line[0] == sign {
			text.WriteString(line[1:])
		}
	}
	return text.String()
}

// A Replacement is an edit that names the text which it replaces.
type Replacement struct {
	Path     string
	Old, New string
	All      bool // every match, where otherwise there must be just one
}

// MaxCompared is the size of the longest text that is compared line by line.
const MaxCompared = 2 * project.MaxFile

// Hunks returns the difference between two texts. Long ones are shown as one
// replacement, which keeps the cost linear.
func Hunks(before, after string) string {
	if before != "" && after != "" && max(len(before), len(after)) <= MaxCompared {
		unified := udiff.Unified("", "", Terminated(before), Terminated(after))
		_, hunks, _ := strings.Cut(unified, "\n@@")
		return strings.TrimSuffix("@@"+hunks, "@@")
	}
	if before == after {
		return ""
	}
	var hunks strings.Builder
	fmt.Fprintf(&hunks, "@@ -%d,%d +%d,%d @@\n", min(1, len(before)), Lines(before), min(1, len(after)), Lines(after))
	writeSigned(&hunks, '-', before)
	writeSigned(&hunks, '+', after)
	return hunks.String()
}

func writeSigned(hunks *strings.Builder, sign byte, text string) {
	for line := range strings.Lines(Terminated(text)) {
		hunks.WriteByte(sign)
		hunks.WriteString(line)
	}
}

// Terminated returns text with a line break at its end, unless it is empty.
func Terminated(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

// Lines counts the lines of a text.
func Lines(body string) int {
	if body == "" {
		return 0
	}
	return strings.Count(strings.TrimSuffix(body, "\n"), "\n") + 1
}
