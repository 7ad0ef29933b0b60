package snapshot

import (
	"fmt"
	"strings"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/mask"
	"approvalbot/internal/inspect/secrets"
)

// Diff returns the masked unified diff of s, and how many bytes of it did not fit.
func (s Snapshot) Diff() (diff Text, dropped int) {
	var text strings.Builder
	var spans []secrets.Span
	for _, c := range s.Changes {
		text.WriteString(c.header())
		spans = append(spans, shifted(c.masks, text.Len())...)
		if text.Len() < MaxTarget {
			spans = append(spans, shifted(c.secretsOfFile(), text.Len())...)
		}
		text.WriteString(action.Terminated(c.Hunks))
	}
	raw := strings.TrimSuffix(text.String(), "\n")
	spans = append(secrets.Within(spans, len(raw)), secretsInDiff(raw)...)
	diff = cut(raw, secrets.Merge(spans), MaxTarget)
	return diff, len(raw) - len(diff.Raw)
}

func (c change) header() string {
	from := strings.ReplaceAll(c.Path, "\n", `\n`)
	to := from
	switch {
	case c.Operation == run:
		return fmt.Sprintf("=== %s\n", from)
	case c.MoveTo != "":
		to = strings.ReplaceAll(c.MoveTo, "\n", `\n`)
	case c.Operation == action.Add, c.Operation == action.Create:
		from = "/dev/null"
	case c.Operation == action.Delete:
		to = "/dev/null"
	}
	return fmt.Sprintf("--- %s\n+++ %s\n", from, to)
}

// secretsOfFile finds the credentials in the hunks' old lines by reading the whole
// file, since what gives one away may stand on a line that the hunks leave out.
func (c change) secretsOfFile() (spans []secrets.Span) {
	inLine := secretsByLine(c.before)
	at := 0
	for line := range strings.Lines(c.Hunks) {
		if line[0] == ' ' || line[0] == '-' {
			spans = append(spans, shifted(inLine[strings.TrimSuffix(line[1:], "\n")], at+1)...)
		}
		at += len(line)
	}
	return spans
}

// secretsByLine maps the text of each line that holds a credential to the parts to hide.
func secretsByLine(body string) map[string][]secrets.Span {
	inLine := map[string][]secrets.Span{}
	found := secrets.Find(body)
	start := 0
	for line := range strings.SplitSeq(body, "\n") {
		end := start + len(line)
		for len(found) > 0 && found[0].End <= start {
			found = found[1:]
		}
		var parts []secrets.Span
		for _, s := range found {
			if s.Start >= end || line == "" {
				break
			}
			parts = append(parts, secrets.Span{Start: max(s.Start, start) - start, End: min(s.End, end) - start, Kind: s.Kind})
		}
		if len(parts) > 0 {
			inLine[line] = parts
		}
		start = end + 1
	}
	return inLine
}

func shifted(spans []secrets.Span, by int) (moved []secrets.Span) {
	for _, s := range spans {
		moved = append(moved, s.Shifted(by))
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
