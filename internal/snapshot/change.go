package snapshot

import (
	"fmt"
	"strconv"
	"strings"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/secrets"
)

// A change is one file's part of a request, with what the context adds to it.
type change struct {
	action.Change
	masks          []secrets.Span // in the body of a script
	before         string         // the file's body, if it is known
	replacesUnread bool           // it replaces a file, or may, whose lines are not in Hunks
}

// run is the operation of a script, whose Hunks are its plain body.
const run action.Operation = "Run"

// change adds a file change: its operation, its paths and the size of its body.
func (b *builder) change(c change) {
	c = b.againstFile(c)
	b.recordEdit(c)
	b.path(string(c.Operation), c.Path)
	b.touch(c.Path)
	b.depth++
	defer func() { b.depth-- }()
	if c.MoveTo != "" {
		b.move(c.MoveTo)
	}
	if c.Operation == action.Delete {
		b.hint(risk.Destructive)
	}
	if b.paths > MaxPaths {
		return
	}
	if c.Hunks != "" || c.replacesUnread || c.Operation == action.Overwrite {
		b.sizes(c.counts())
	}
	if c.replacesUnread && c.Operation == action.Overwrite {
		b.line("", "replaces "+Count(int(b.files[c.Path].Size), "byte")+", which were not read")
	}
	if c.Hunks != "" {
		b.note(action.HasDiff)
		b.s.Changes = append(b.s.Changes, c)
	}
}

func (b *builder) sizes(text string) {
	entry := len(b.s.Target)
	b.line("", text)
	if entry < len(b.s.Target) {
		b.s.Target[entry].Sizes = true
	}
}

func (b *builder) move(to string) {
	label := "Move to"
	if file, _ := b.untouched(to); file.Exists {
		label = "Move to, and overwrite"
	}
	b.path(label, to)
	b.touch(to)
}

// counts says how many lines a change adds and removes.
func (c change) counts() string {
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
