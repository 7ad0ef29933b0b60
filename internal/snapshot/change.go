package snapshot

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"approvalbot/internal/inspect/mask"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/secrets"
)

// An Operation is what a Change does to its file.
type Operation string

// The operations.
const (
	Add        Operation = "Add"
	Overwrite  Operation = "Write"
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

	masks []secrets.Span // in the body of a script
}

// Hunks returns the difference between two texts. Long ones are shown as one
// replacement, which keeps the cost linear.
func Hunks(before, after string) string {
	if before != "" && after != "" && len(before)+len(after) <= MaxTarget {
		unified := udiff.Unified("", "", terminated(before), terminated(after))
		_, hunks, _ := strings.Cut(unified, "\n@@")
		return strings.TrimSuffix("@@"+hunks, "@@")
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
	b.Path(string(c.Operation), c.Path)
	b.depth++
	defer func() { b.depth-- }()
	if c.MoveTo != "" {
		b.Path("Move to", c.MoveTo)
	}
	if c.Operation == Delete {
		b.Hint(risk.Destructive)
	}
	if c.Hunks == "" || b.paths > MaxPaths {
		return
	}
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
	b.Note(HasDiff)
	b.Line("", fmt.Sprintf("+%d -%d lines, %s of new text left out", added, removed, Count(bytes, "byte")))
	b.s.Changes = append(b.s.Changes, c)
}

// Diff returns the masked unified diff of s, and how many bytes of it did not fit.
func (s Snapshot) Diff() (diff Text, dropped int) {
	var text strings.Builder
	var spans []secrets.Span
	oneLine := strings.NewReplacer("\n", `\n`)
	for _, c := range s.Changes {
		if c.Operation == run {
			fmt.Fprintf(&text, "=== %s\n", oneLine.Replace(c.Path))
			spans = append(spans, shifted(c.masks, text.Len())...)
			text.WriteString(terminated(c.Hunks))
			continue
		}
		from, to := c.Path, c.Path
		switch {
		case c.MoveTo != "":
			to = c.MoveTo
		case c.Operation == Add:
			from = "/dev/null"
		case c.Operation == Delete:
			to = "/dev/null"
		}
		fmt.Fprintf(&text, "--- %s\n+++ %s\n%s", oneLine.Replace(from), oneLine.Replace(to), terminated(c.Hunks))
	}
	raw := strings.TrimSuffix(text.String(), "\n")
	for i := range spans {
		spans[i].End = min(spans[i].End, len(raw))
	}

	var b Builder
	diff = b.bound(raw, mask.Masks{Spans: secrets.Merge(append(spans, secretsInDiff(raw)...))}, MaxTarget)
	return diff, b.s.Dropped
}

func shifted(spans []secrets.Span, by int) (moved []secrets.Span) {
	for _, s := range spans {
		s.Start += by
		s.End += by
		moved = append(moved, s)
	}
	return moved
}

// secretsInDiff looks with the signs blanked, as the lines stand in their files.
func secretsInDiff(raw string) []secrets.Span {
	bare := []byte(raw[:min(len(raw), mask.Window)])
	var keyLines []secrets.Span
	at := 0
	for line := range strings.Lines(string(bare)) {
		if line[0] == '+' || line[0] == '-' {
			bare[at] = ' '
		}
		if body := strings.TrimRight(line[1:], "\r\n"); secrets.IsKeyLine(body) {
			keyLines = append(keyLines, secrets.Span{Start: at + 1, End: at + 1 + len(body), Kind: secrets.Key})
		}
		at += len(line)
	}
	return secrets.Merge(append(secrets.Find(string(bare)), keyLines...))
}
