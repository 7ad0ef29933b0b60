package snapshot

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/secrets"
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

	run Operation = "Run" // a script, whose Hunks are its plain body
)

// A Change is one file's part of a request.
type Change struct {
	Operation Operation
	Path      string
	MoveTo    string
	Hunks     string // lines that start with +, -, a blank or @@

	masks          []secrets.Span // in the body of a script
	before         string         // the file's body, if it is known
	replacesUnread bool           // it replaces a file, or may, whose lines are not in Hunks
}

// maxCompared is the size of the longest text that is compared line by line.
const maxCompared = 2 * project.MaxFile

// Hunks returns the difference between two texts. Long ones are shown as one
// replacement, which keeps the cost linear.
func Hunks(before, after string) string {
	if before != "" && after != "" && max(len(before), len(after)) <= maxCompared {
		unified := udiff.Unified("", "", terminated(before), terminated(after))
		_, hunks, _ := strings.Cut(unified, "\n@@")
		return strings.TrimSuffix("@@"+hunks, "@@")
	}
	if before == after {
		return ""
	}
	var hunks strings.Builder
	fmt.Fprintf(&hunks, "@@ -%d,%d +%d,%d @@\n", min(1, len(before)), lines(before), min(1, len(after)), lines(after))
	writeSigned(&hunks, '-', before)
	writeSigned(&hunks, '+', after)
	return hunks.String()
}

func writeSigned(hunks *strings.Builder, sign byte, text string) {
	for line := range strings.Lines(terminated(text)) {
		hunks.WriteByte(sign)
		hunks.WriteString(line)
	}
}

func terminated(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

// Change adds a file change: its operation, its paths and the size of its body.
func (b *Builder) Change(c Change) {
	c = b.againstFile(c)
	b.recordEdit(c)
	b.Path(string(c.Operation), c.Path)
	b.touch(c.Path)
	b.depth++
	defer func() { b.depth-- }()
	if c.MoveTo != "" {
		b.move(c.MoveTo)
	}
	if c.Operation == Delete {
		b.Hint(risk.Destructive)
	}
	if b.paths > MaxPaths {
		return
	}
	if c.Hunks != "" || c.replacesUnread || c.Operation == Overwrite {
		b.sizes(c.counts())
	}
	if c.replacesUnread && c.Operation == Overwrite {
		b.Line("", "replaces "+Count(int(b.files[c.Path].Size), "byte")+", which were not read")
	}
	if c.Hunks != "" {
		b.Note(HasDiff)
		b.s.Changes = append(b.s.Changes, c)
	}
}

func (b *Builder) sizes(text string) {
	entry := len(b.s.Target)
	b.Line("", text)
	if entry < len(b.s.Target) {
		b.s.Target[entry].Sizes = true
	}
}

func (b *Builder) move(to string) {
	label := "Move to"
	if file, _ := b.untouched(to); file.Exists {
		label = "Move to, and overwrite"
	}
	b.Path(label, to)
	b.touch(to)
}

// counts says how many lines a change adds and removes.
func (c Change) counts() string {
	var added, removed, bytes int
	for line := range strings.Lines(c.Hunks) {
		switch line[0] {
		case '+':
			added++
			bytes += len(line) - 1
		case '-':
			removed++
		}
	}
	lost := strconv.Itoa(removed)
	if c.replacesUnread {
		lost = "?"
	}
	return fmt.Sprintf("+%d -%s lines, %s of new text", added, lost, Count(bytes, "byte"))
}
