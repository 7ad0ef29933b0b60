package secrets

import (
	"strings"
	"unicode/utf8"
)

// userInfo finds the password in the URL whose authority starts at start, and
// returns the offset of the authority's last byte.
func userInfo(spans []Span, text string, start int) ([]Span, int) {
	inURL := func(stops string) func(byte) bool {
		return func(c byte) bool { return c > ' ' && strings.IndexByte(stops, c) < 0 }
	}
	end := skip(text, start, inURL("/?#\\\"'`"))
	if at := strings.IndexByte(text[start:end], ';'); at >= 0 && anotherField(text[start+at:end]) {
		end = start + at // JDBC's properties follow the host
	}
	user, port, hasPort := strings.Cut(text[start:end], ":")
	if hasPort && !strings.ContainsAny(text[start:end], "@[") && utf8.ValidString(text[start:end]) && skip(port, 0, isDigit) == 0 && port != "" {
		// No port follows the colon, so this may be a password with an unescaped / or #.
		if at := skip(text[:min(len(text), end+128)], end, inURL("@\\\"'`")); at < len(text) && text[at] == '@' {
			end = at + 1
		}
	}
	at := start + strings.LastIndexByte(text[start:end], '@')
	if at < start {
		return spans, end - 1
	}
	if password := start + len(user) + 1; hasPort && password <= at {
		if !isReference(text[password:at]) {
			spans = append(spans, Span{password, at, Password})
		}
	} else {
		user = text[start:at]
	}
	if looksRandom(user, 20) {
		spans = append(spans, Span{start, start + len(user), Token})
	}
	return spans, end - 1
}

// IsHost reports whether word starts with a dotted host name or an IPv4 address.
func IsHost(word string) bool {
	end := skip(word, 0, alnumOr(".-"))
	dot := strings.LastIndexByte(word[:end], '.')
	if dot <= 0 || end < len(word) && word[end] != '/' && word[end] != ':' {
		return false
	}
	return end-dot > 2 && skip(word, dot+1, isLetter) == end || strings.Count(word[:end], ".") == 3 && skip(word, dot+1, isDigit) == end
}
