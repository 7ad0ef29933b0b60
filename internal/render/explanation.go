package render

import (
	"cmp"
	"strings"

	"approvalbot/internal/inspect/ruling"
	"approvalbot/internal/snapshot"
)

// Explanation returns what a card would say of a command, for a terminal, with all of the lost files.
func Explanation(s snapshot.Snapshot, r ruling.Ruling, lostFiles []string) string {
	lost := "nothing"
	switch doubts := s.Doubts(); {
	case s.Loss.Deletes:
		lost = loses(s.Loss)
	case len(doubts) > 0:
		lost = notKnown(doubts)
	}
	lines := []string{"Risk: " + cmp.Or(strings.Join(s.Hints.Shown().Labels(), ", "), "none found"), "Loses: " + lost}
	lines = append(lines, "Guard: "+string(r.Verdict)+", since "+escape(snapshot.Text{Raw: r.Why()}, ""))
	text := paragraphs(strings.Join(append(lines, unreadLines(s)...), "\n"), strings.Join(behind(s.Behind), "\n\n"))
	if len(lostFiles) == 0 {
		return text
	}
	names := []string{mark(lostTitle(s.Loss))}
	for _, file := range lostFiles {
		names = append(names, endVisibly(escape(snapshot.NameOf(file), "")))
	}
	return paragraphs(text, strings.Join(names, "\n"))
}
