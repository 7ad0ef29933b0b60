package secrets

import (
	"slices"
	"strings"
)

func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isUpper(c byte) bool  { return c >= 'A' && c <= 'Z' }
func isLower(c byte) bool  { return c >= 'a' && c <= 'z' }
func isLetter(c byte) bool { return isUpper(c) || isLower(c) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isQuote(c byte) bool  { return c == '"' || c == '\'' }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }

// inRun is the class of the bytes that make up a name or a token.
func inRun(c byte) bool { return isAlnum(c) || c == '_' || c == '-' || c == '.' }

func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// alnumOr is the class of letters, digits and the extra bytes.
func alnumOr(extra string) func(byte) bool {
	return func(c byte) bool { return isAlnum(c) || isOneOf(c, extra) }
}

// visibleExcept is the class of all but blanks, control characters and the stops.
func visibleExcept(stops string) func(byte) bool {
	return func(c byte) bool { return c > ' ' && !isOneOf(c, stops) }
}

// skip returns the first offset from i on whose byte is not in the class.
func skip(s string, i int, in func(byte) bool) int {
	for i < len(s) && in(s[i]) {
		i++
	}
	return i
}

// skipPrefix returns the offset after prefix if that stands at i, and else i.
func skipPrefix(s string, i int, prefix string) int {
	if strings.HasPrefix(s[i:], prefix) {
		return i + len(prefix)
	}
	return i
}

// consistsOf reports whether every byte of s is in the class.
func consistsOf(s string, in func(byte) bool) bool { return skip(s, 0, in) == len(s) }

// byteAt returns s[i], or 0 if i is outside s.
func byteAt(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

func hasAnySuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}

// lowerASCII keeps every offset, which strings.ToLower does not.
func lowerASCII(s string) string {
	var lower []byte
	for i := range len(s) {
		if isUpper(s[i]) {
			if lower == nil {
				lower = []byte(s)
			}
			lower[i] |= 0x20
		}
	}
	if lower == nil {
		return s
	}
	return string(lower)
}
