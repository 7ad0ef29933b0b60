package secrets

import (
	"strings"
	"unicode/utf8"
)

func contextual(text string) []Span {
	if len(text) < 4 || !strings.ContainsAny(text, "=: \t\n<(") {
		return nil
	}
	var spans []Span
	for i := 0; i < len(text); i++ {
		switch {
		case strings.HasPrefix(text[i:], "://"):
			spans, i = userInfo(spans, text, i+3)
		case text[i] == '=' || text[i] == ':':
			spans, i = field(spans, text, i)
		}
	}
	spans = privateKeys(spans, text)
	spans = phrases(spans, text)
	return commandLines(spans, text)
}

// userInfo finds the password in the URL whose authority starts at start, and
// returns the offset of the authority's last byte.
func userInfo(spans []Span, text string, start int) ([]Span, int) {
	inURL := func(stops string) func(byte) bool {
		return func(c byte) bool { return c > ' ' && strings.IndexByte(stops, c) < 0 }
	}
	end := skip(text, start, inURL("/?#\\\"'`"))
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

// field reads name=value, name: value or "name": "value" around the separator
// at sep, and returns the offset of the last byte that it used.
func field(spans []Span, text string, sep int) ([]Span, int) {
	nameStart, nameEnd := nameBefore(text, sep)
	name := text[nameStart:nameEnd]
	kind, _ := classify(name)
	if kind == "" || strings.HasPrefix(text[sep:], "==") || strings.HasPrefix(text[sep:], "::") {
		return spans, sep
	}
	from := sep + 1
	if strings.HasPrefix(text[sep:], ":=") || strings.HasPrefix(text[sep:], "=>") {
		from++
	}
	start := from
	if nameEnd < sep || text[sep] == ':' { // after a tight "name=", a blank ends an empty value
		start = skip(text, from, isBlank)
	}
	end, quoted := 0, false
	if start, end, quoted = quotedValue(text, start); !quoted {
		line := strings.TrimRight(text[max(0, nameStart-longestName):nameStart], " \t-")
		line = strings.TrimSuffix(line, "export")
		ownLine := line == "" && text[sep] == ':' || strings.HasSuffix(line, "\n") || line == "" && strings.HasSuffix(text, "\n")
		if kind == Cookie && text[sep] == ':' {
			return cookies(spans, text, start)
		}
		if word := skip(text, start, alnumOr("-")); word < len(text) && text[word] == ' ' && isScheme(text[start:word]) {
			start = skip(text, word, isBlank)
		}
		end = bareValue(text, start, ownLine, ownLine && text[sep] == ':' && start > from && kind != Authorization)
		tight := text[sep] == ':' && start == from && nameEnd == sep // host:path, image:tag
		if prose := text[sep] == ':' && end < len(text) && text[end] == ' ' && skip(text, start, isLower) == end; prose && kind != Authorization {
			return spans, sep
		}
		header := kind == Authorization || strings.HasPrefix(lowerASCII(name), "x-")
		if tight && !header && (!looksRandom(text[start:end], 8) || nameStart > 0 && strings.IndexByte("/:", text[nameStart-1]) >= 0) {
			return spans, sep
		}
	}
	if s, ok := Named(name, text[start:end]); ok {
		spans = append(spans, Span{start + s.Start, start + s.End, s.Kind})
		if s.Start == 0 {
			return spans, max(sep, end-1)
		}
	}
	return spans, sep
}

func nameBefore(text string, sep int) (start, end int) {
	limit := max(0, sep-longestName)
	for end = sep; end > limit && strings.IndexByte(" \t\"'\\]", text[end-1]) >= 0; {
		end--
	}
	for start = end; start > limit && inRun(text[start-1]); {
		start--
	}
	return start, end
}

// longestValue bounds the search for the end of a value, which keeps text made
// of separators linear.
const longestValue = 4096

// quotedValue returns the inside of a string at start, up to any substitution.
func quotedValue(text string, start int) (from, to int, ok bool) {
	quote := text[start:min(len(text), start+1)]
	if strings.HasPrefix(text[start:], `\"`) {
		quote = `\"`
	} else if quote != `"` && quote != "'" {
		return start, start, false
	}
	from = start + len(quote)
	for to = from; to < min(len(text), from+longestValue) && text[to] != '\n'; to++ {
		if strings.HasPrefix(text[to:], quote) || substitutes(text[to:]) {
			return from, to, true
		}
		if text[to] == '\\' {
			to++
		}
	}
	return from, from, false
}

func substitutes(s string) bool {
	return s[0] == '`' || strings.HasPrefix(s, "$(") || strings.HasPrefix(s, "${")
}

// bareValue returns the end of the unquoted value at start. It stops at shell
// syntax, unless the value is all that is left of a line of its own. Only in
// YAML may it hold blanks.
func bareValue(text string, start int, ownLine, yaml bool) int {
	text = text[:min(len(text), start+longestValue)]
	end := start
	if rest := text[start:]; strings.HasPrefix(rest, ".*") || strings.HasPrefix(rest, ".+") || strings.HasPrefix(rest, `\`) {
		return start // a pattern, as given to grep or sed
	}
	for end < len(text) && text[end] > ' ' && strings.IndexByte(";&|<>()[]{}\"'`,", text[end]) < 0 && !substitutes(text[end:]) &&
		!strings.HasPrefix(text[end:], `\n`) && !strings.HasPrefix(text[end:], `\"`) {
		end++
	}
	if end == start || end < len(text) && (text[end] == '(' || text[end] == '[') && !strings.ContainsAny(text[start:end], "0123456789") {
		return start // a call or an index in some program
	}
	if ownLine {
		rest := text[end:skip(text, end, func(c byte) bool { return c != '\n' && c != '\r' })]
		plainWords := yaml && skip(rest, 0, alnumOr(" -_.!")) == len(rest)
		if plainWords || !strings.ContainsAny(rest, " \t`\"'") && !strings.Contains(rest, "$(") && !strings.Contains(rest, "${") && !anotherField(rest) {
			end += len(strings.TrimRight(rest, " ,;"))
		}
	}
	if at := strings.LastIndexByte(text[start:end], '@'); at >= 0 && IsHost(text[start+at+1:end]) {
		return start + at
	}
	return end
}

// anotherField reports whether s goes on to a second name=value.
func anotherField(s string) bool {
	for i := range len(s) {
		if strings.IndexByte("&;, ", s[i]) >= 0 {
			if end := skip(s, i+1, inRun); end > i+1 && end < len(s) && s[end] == '=' {
				return true
			}
		}
	}
	return false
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

// cookies finds each value of "a=1; b=2" at start.
func cookies(spans []Span, text string, start int) ([]Span, int) {
	for {
		name := skip(text, start, inRun)
		if name == start || name == len(text) || text[name] != '=' {
			return spans, start - 1
		}
		end := bareValue(text, name+1, false, false)
		if !isReference(text[name+1 : end]) {
			spans = append(spans, Span{name + 1, end, Cookie})
		}
		if end == len(text) || text[end] != ';' {
			return spans, end - 1
		}
		start = skip(text, end+1, isBlank)
	}
}

// commandLines applies the rules for arguments to commands quoted in other text.
func commandLines(spans []Span, text string) []Span {
	if !strings.Contains(text, " -") {
		return spans
	}
	var args []string
	var offsets []int
	for i := 0; i <= len(text); i++ {
		start, end, quoted := quotedValue(text, i)
		if i = end + 1; !quoted {
			end = skip(text, start, func(c byte) bool { return c > ' ' && strings.IndexByte(";&|<>()`\"'", c) < 0 })
			i = end
		}
		if end > start {
			args, offsets = append(args, text[start:end]), append(offsets, start)
		}
		if i >= len(text) || !isBlank(text[i]) {
			for _, s := range InOptions(args) {
				spans = append(spans, Span{offsets[s.Arg] + s.Start, offsets[s.Arg] + s.End, s.Kind})
			}
			args, offsets = args[:0], offsets[:0]
		}
	}
	return spans
}
