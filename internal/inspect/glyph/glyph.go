// Package glyph says which characters a reader of a Telegram message cannot
// see or cannot tell from others. Everything it does not call hidden reaches
// the screen as it was sent.
package glyph

import (
	"iter"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/bidi"
	"golang.org/x/text/unicode/norm"
)

const (
	joiner       = '\u200D'
	textStyle    = '\uFE0E'
	emojiStyle   = '\uFE0F'
	keycap       = '\u20E3'
	maxMarkStack = 4 // more marks than any script puts on one letter; a taller pile covers its neighbours
)

// Hidden yields the offset and value of each hidden character in s. Line feeds,
// tabs and plain spaces are layout, and are not yielded.
func Hidden(s string) iter.Seq2[int, rune] {
	return func(yield func(int, rune) bool) {
		var base, previous rune // the last character that is not a mark, and the last of any kind
		marks := 0
		for i, r := range s {
			hidden := false
			switch {
			case r < utf8.RuneSelf:
				hidden = isControl(r)
				base = r
				marks = 0
			case r == textStyle || r == emojiStyle:
				hasStyles := pictograph(base) || after(s, i) == keycap
				hidden = previous != base || !hasStyles
			case r == joiner:
				joinsEmoji := pictograph(base) && pictograph(after(s, i))
				hidden = previous == joiner || !joinsEmoji
			case unicode.IsMark(r):
				marks++
				hasBase := unicode.IsLetter(base) || r == keycap
				hidden = blank(r) || marks > maxMarkStack || !hasBase
			default:
				hidden = blank(r) || posesAsASCII(s[i:], r)
				base = r
				marks = 0
			}
			if hidden && !yield(i, r) {
				return
			}
			previous = r
		}
	}
}

// AnyHidden reports whether s holds a hidden character.
func AnyHidden(s string) bool {
	for range Hidden(s) {
		return true
	}
	return false
}

// RightToLeft reports whether s holds a letter that reorders its line.
func RightToLeft(s string) bool {
	for _, r := range s {
		if r < utf8.RuneSelf {
			continue
		}
		if p, _ := bidi.LookupRune(r); p.Class() == bidi.R || p.Class() == bidi.AL {
			return true
		}
	}
	return false
}

// isControl is true of the ASCII controls that are not layout.
func isControl(r rune) bool {
	if r < ' ' {
		return r != '\n' && r != '\t'
	}
	return r == 0x7F
}

func blank(r rune) bool {
	switch r {
	case 0x2800, 0xFFFC, 0x13441, 0x13442, 0x16FE4, 0x1D159: // printable, yet drawn as nothing
		return true
	case 0x030A, 0x0333, 0x033F: // Telegram deletes these
		return true
	}
	return !unicode.IsPrint(r) || unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

// posesAsASCII is true of characters that fonts must draw exactly like an
// ASCII one, such as the Greek question mark and the semicolon.
func posesAsASCII(s string, r rune) bool {
	d := norm.NFD.PropertiesString(s[:min(len(s), utf8.RuneLen(r))]).Decomposition()
	return len(d) == 1
}

func pictograph(r rune) bool {
	switch r {
	case '©', '®', '‼', '⁉', 'ℹ':
		return true
	}
	return r >= 0x2000 && unicode.IsSymbol(r)
}

// after returns the character that follows the one at i, or 0.
func after(s string, i int) rune {
	_, size := utf8.DecodeRuneInString(s[i:])
	r, n := utf8.DecodeRuneInString(s[i+size:])
	if n == 0 {
		return 0
	}
	return r
}
