// Package secrets finds credentials in text. It only finds: what may be hidden
// without hiding code is for its callers to decide. Finding is best effort.
package secrets

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/acarl005/stripansi"

	"approvalbot/internal/inspect/glyph"
)

// A Kind names what a span holds. It never contains any of the text.
type Kind string

// The kinds found by context. Vendor tokens are named for their vendor.
const (
	Password      Kind = "password"
	Token         Kind = "token"
	Key           Kind = "key"
	Secret        Kind = "secret"
	Authorization Kind = "authorization"
	Cookie        Kind = "cookie"
	Signature     Kind = "signature"
	PrivateKey    Kind = "private key"
)

// A Span is the byte range of a credential.
type Span struct {
	Start, End int
	Kind       Kind
}

// Shifted returns a span that was found in text[by:] as a span of text.
func (s Span) Shifted(by int) Span { return Span{Start: s.Start + by, End: s.End + by, Kind: s.Kind} }

// Tokens finds the credentials that can be recognised with no context: vendor
// tokens, JWTs and bot tokens. They hold no blanks or shell syntax.
func Tokens(text string) []Span { return throughNoise(text, tokens) }

// Contextual finds the credentials that the text around them gives away.
func Contextual(text string) []Span { return throughNoise(text, contextual) }

// Find finds every credential in free text, in order and without overlap.
func Find(text string) []Span { return Merge(append(Tokens(text), Contextual(text)...)) }

// Merge sorts spans and joins those that touch. The earlier kind wins a tie.
func Merge(spans []Span) []Span {
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	merged := spans[:0]
	for _, s := range spans {
		if last := len(merged) - 1; last >= 0 && s.Start <= merged[last].End {
			merged[last].End = max(merged[last].End, s.End)
		} else if s.Start < s.End {
			merged = append(merged, s)
		}
	}
	return merged
}

// Within returns what is left of spans, which it overwrites, in a text that is cut to a size.
func Within(spans []Span, size int) []Span {
	kept := slices.DeleteFunc(spans, func(s Span) bool { return s.Start >= size })
	for i := range kept {
		kept[i].End = min(kept[i].End, size)
	}
	return kept
}

// throughNoise runs find on text as it is, and again without colour codes and
// hidden characters. What the second run finds is reported around that noise,
// so the noise stays visible.
func throughNoise(text string, find func(string) []Span) []Span {
	spans := find(text)
	if !glyph.AnyHidden(text) {
		return spans
	}
	clean, offsets := denoise(text)
	for _, s := range find(clean) {
		start := s.Start
		for i := s.Start + 1; i <= s.End; i++ {
			if i == s.End || offsets[i] != offsets[i-1]+1 {
				spans = append(spans, Span{Start: offsets[start], End: offsets[i-1] + 1, Kind: s.Kind})
				start = i
			}
		}
	}
	return spans
}

// denoise returns text without its noise, and the offset of each byte kept.
func denoise(text string) (string, []int) {
	const longestCode = 48
	clean := make([]byte, 0, len(text))
	offsets := make([]int, 0, len(text))
	keep := func(start, end int) {
		for i := start; i < end; i++ {
			clean = append(clean, text[i])
			offsets = append(offsets, i)
		}
	}
	next := 0
	for i, r := range glyph.Hidden(text) {
		if i < next {
			continue
		}
		keep(next, i)
		next = i + utf8.RuneLen(r)
		if startsColourCode := r == 0x1B || r == 0x9B; startsColourCode {
			tail := text[next:min(len(text), next+longestCode)]
			if end := strings.IndexAny(tail, "\x1b\u009b"); end >= 0 {
				tail = tail[:end]
			}
			code := text[i : next+len(tail)]
			next = max(next, i+len(code)-len(stripansi.Strip(code)))
		}
	}
	keep(next, len(text))
	return string(clean), offsets
}

// looksRandom tells generated text from words: it is at least least bytes
// long, and keeps switching between digits and letters or between cases.
func looksRandom(s string, least int) bool { return len(s) >= least && alternations(s) >= 2 }

// Generated is true of one word that could be a password, and is no path, URL or file name.
func Generated(word string) bool {
	return looksGenerated(word) && !IsPath(word) && !isReference(word) && !strings.Contains(word, "://")
}

// Opaque is true of a run of token characters too long and too random to be a name.
func Opaque(word string) bool {
	return len(word) >= 20 && alternations(word) >= 6 && consistsOf(word, alnumOr("_-+/=")) && !IsPath(word)
}

// alternations counts the camel humps, and the changes between digits and letters, near the start of s.
func alternations(s string) (count int) {
	for i := 1; i < min(len(s), 64); i++ {
		a, b := s[i-1], s[i]
		switch {
		case isDigit(a) && isLetter(b), isLetter(a) && isDigit(b), isLower(a) && isUpper(b):
			count++
		}
	}
	return count
}
