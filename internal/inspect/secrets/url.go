package secrets

import (
	"strings"
	"unicode/utf8"
)

// userInfo finds the password in the URL whose authority starts at start, and
// returns the offset of the authority's last byte.
func userInfo(spans []Span, text string, start int) ([]Span, int) {
	end := skip(text, start, visibleExcept("/?#\\\"'`"))
	if at := strings.IndexByte(text[start:end], ';'); at >= 0 && anotherField(text[start+at:end]) {
		end = start + at // JDBC's properties follow the host
	}
	user, afterColon, hasColon := strings.Cut(text[start:end], ":")
	noPort := afterColon != "" && !isDigit(afterColon[0])
	if noPort && !strings.ContainsAny(text[start:end], "@[") && utf8.ValidString(text[start:end]) {
		// This may be a password with an unescaped / or #.
		const longestRest = 128
		at := skip(text[:min(len(text), end+longestRest)], end, visibleExcept("@\\\"'`"))
		if byteAt(text, at) == '@' {
			end = at + 1
		}
	}
	at := start + strings.LastIndexByte(text[start:end], '@')
	if at < start {
		return spans, end - 1
	}
	password := start + len(user) + 1
	if !hasColon || password > at {
		user = text[start:at]
	} else if !isReference(text[password:at]) {
		spans = append(spans, Span{Start: password, End: at, Kind: Password})
	}
	if looksRandom(user, 20) {
		spans = append(spans, Span{Start: start, End: start + len(user), Kind: Token})
	}
	return spans, end - 1
}

// IsHost reports whether word starts with a dotted host name or an IPv4 address.
func IsHost(word string) bool {
	end := skip(word, 0, alnumOr(".-"))
	dot := strings.LastIndexByte(word[:end], '.')
	endsAsHost := end == len(word) || isOneOf(word[end], "/:")
	if dot <= 0 || !endsAsHost {
		return false
	}
	lastLabel := word[dot+1 : end]
	isName := len(lastLabel) >= 2 && consistsOf(lastLabel, isLetter)
	isAddress := strings.Count(word[:end], ".") == 3 && consistsOf(lastLabel, isDigit)
	return isName || isAddress
}
