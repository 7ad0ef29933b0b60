package render

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"approvalbot/internal/inspect/glyph"
	"approvalbot/internal/snapshot"
)

// Marks use characters that are no shell syntax, and that are themselves marked
// when a request holds them, so that no request can pass code off as a mask.
const (
	openMark  = "⟦"
	closeMark = "⟧"
	tabMark   = "⇥"
	gutter    = "│ " // starts the later lines of a labelled value

	maxBlanks     = 32
	maxEmptyLines = 3
	maxRepeats    = 3  // of one hidden character
	maxNamed      = 64 // hidden characters in one value; more would push code off the card
)

func mark(what string) string { return openMark + what + closeMark }

// escaper writes request text so that all of it can be seen.
type escaper struct {
	strings.Builder
	newline string // what a line break becomes; if empty, a mark
	named   int    // hidden characters met so far
}

func escape(t snapshot.Text, newline string) string {
	e := escaper{newline: newline}
	e.Grow(len(t.Raw))
	at := 0
	for _, m := range t.Masks {
		e.visible(t.Raw[at:m.Start])
		e.WriteString(mark("masked " + string(m.Kind)))
		at = m.End
	}
	e.visible(t.Raw[at:])
	return e.String()
}

// visible writes s with a mark for each hidden character, or for each run of them.
func (e *escaper) visible(s string) {
	s = strings.ToValidUTF8(s, "\uFFFD")
	at := 0      // how much of s is dealt with
	unnamed := 0 // hidden characters in a row that are only counted
	for i, r := range glyph.Hidden(s) {
		if i < at {
			continue
		}
		if i > at {
			e.unnamed(unnamed)
			unnamed = 0
			e.layout(s[at:i])
		}
		e.named++
		if e.named > maxNamed {
			at = i + utf8.RuneLen(r)
			unnamed++
			continue
		}
		at = len(s) - len(strings.TrimLeft(s[i:], string(r)))
		e.repeated(r, (at-i)/utf8.RuneLen(r))
	}
	e.unnamed(unnamed)
	e.layout(s[at:])
}

func (e *escaper) unnamed(count int) {
	switch {
	case count == 1:
		e.WriteString(mark("?"))
	case count > 1:
		e.WriteString(mark(fmt.Sprintf("%d hidden", count)))
	}
}

func (e *escaper) repeated(r rune, count int) {
	if count > maxRepeats {
		e.codePoint(r)
		e.WriteString(mark(fmt.Sprintf("×%d", count)))
		return
	}
	for range count {
		e.codePoint(r)
	}
}

func (e *escaper) codePoint(r rune) { fmt.Fprintf(&e.Builder, "<U+%04X>", r) }

// layout writes text that has no hidden characters.
func (e *escaper) layout(s string) {
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == ' ' || r == '\t' || r == '\n':
			size = len(s) - len(strings.TrimLeft(s, " \t\n"))
			e.space(s[:size])
		case r == '\\' && strings.HasPrefix(s, "\\\n"):
			size = e.continuations(s)
		case r == '⟦', r == '⟧', r == '⇥', strings.HasPrefix(s, "<U+"): // would pass for a mark of ours
			e.codePoint(r)
		case r == '·' && startsLikeFoot(s[size:]):
			e.codePoint(r)
		default:
			e.WriteString(s[:size])
		}
		s = s[size:]
	}
}

// startsLikeFoot reports whether text after a dot would pass for a card's deadline or code.
func startsLikeFoot(s string) bool {
	s = strings.TrimLeft(s, " ")
	return strings.HasPrefix(s, "until ") || strings.HasPrefix(s, "request ")
}

// continuations writes the backslash that starts s, with a count of the lines
// after it that hold only another. It returns how much of s that stands for.
func (e *escaper) continuations(s string) (size int) {
	e.WriteByte('\\')
	lines := 0
	end := 1
	for line := range strings.Lines(s[2:]) {
		if strings.TrimLeft(line, " \t") != "\\\n" {
			break
		}
		lines++
		end += len(line)
	}
	if lines <= maxEmptyLines {
		return 1
	}
	e.lineBreak()
	e.WriteString(mark(fmt.Sprintf(`%d lines of only \`, lines)))
	return end
}

// space writes a run of blanks and line breaks, as a count where it is padding.
func (e *escaper) space(run string) {
	breaks := strings.Count(run, "\n")
	if breaks > maxEmptyLines+1 {
		e.blanks(run[:strings.IndexByte(run, '\n')])
		e.lineBreak()
		e.WriteString(mark(fmt.Sprintf("%d empty lines", breaks-1)))
		run = run[strings.LastIndexByte(run, '\n'):]
		breaks = 1
	}
	for range breaks {
		var line string
		line, run, _ = strings.Cut(run, "\n")
		e.blanks(line)
		e.lineBreak()
	}
	e.blanks(run)
}

func (e *escaper) blanks(run string) {
	if len(run) > maxBlanks {
		e.WriteString(mark(fmt.Sprintf("%d blanks", len(run))))
		return
	}
	e.WriteString(strings.ReplaceAll(run, "\t", tabMark))
}

func (e *escaper) lineBreak() {
	if e.newline == "" {
		e.codePoint('\n')
	}
	e.WriteString(e.newline)
}
