package secrets

import (
	"strings"
	"unicode/utf8"
)

// contextual is Contextual for text without noise. The finders that it calls
// append to spans; some also return the offset of the last byte that they used.
func contextual(text string) []Span {
	const separators = "=: \t\n<(,%" // what may stand between a name and a value
	if len(text) < 4 || !strings.ContainsAny(text, separators) {
		return nil
	}
	var spans []Span
	for i := 0; i < len(text); i++ {
		switch {
		case strings.HasPrefix(text[i:], "://"):
			spans, i = userInfo(spans, text, i+len("://"))
		case text[i] == '=' || text[i] == ':':
			spans, i = field(spans, text, i)
		case text[i] == ',' || isBlank(text[i]):
			spans = neighbour(spans, text, i)
		}
	}
	spans = privateKeys(spans, text)
	spans = phrases(spans, text)
	return commandLines(spans, text)
}

// neighbour reads a name and a value with only a comma or a blank between them,
// as in ("API_KEY", "…") and ENV API_KEY …. Prose has that shape too, so the
// value must look generated.
func neighbour(spans []Span, text string, sep int) []Span {
	last := byteAt(text, sep-1)
	afterQuotedName := text[sep] == ',' && isQuote(last)
	afterBareName := text[sep] != ',' && isAlnum(last)
	if !afterQuotedName && !afterBareName {
		return spans
	}
	nameStart, nameEnd := nameBefore(text, sep)
	name := text[nameStart:nameEnd]
	kind, sure := classify(name)
	if name == "AUTH" { // the command of Redis
		kind = Password
	} else if !sure {
		return spans
	}
	start := skip(text, skipPrefix(text, sep+1, "is "), isBlank)
	start, end, quoted := quotedValue(text, start)
	if !quoted {
		end = bareValue(text, start, inLine)
	}
	value := text[start:end]
	isVerb := lowerASCII(name) == "pass" && isIdentifier(value)
	suggestive := kind == Password && !isVerb || quoted || strings.Contains(name, "_")
	likelySecret := suggestive && Generated(value) && !strings.Contains(value, "=")
	if likelySecret || Opaque(value) {
		spans = append(spans, Span{Start: start, End: end, Kind: kind})
	}
	return spans
}

// blockScalar reads the lines of a YAML value that starts at start, below its name.
func blockScalar(spans []Span, text, name string, nameStart, start int) []Span {
	before := text[max(0, nameStart-longestName):nameStart]
	indent := len(before) - strings.LastIndexByte(before, '\n') - 1
	for line := range strings.Lines(text[start:]) {
		from := skip(line, 0, isBlank)
		value := strings.TrimSpace(line)
		if from <= indent || strings.ContainsAny(value, " :") {
			break
		}
		if s, ok := Named(name, value); ok {
			spans = append(spans, s.Shifted(start+from))
		}
		start += len(line)
	}
	return spans
}

// nameBefore returns where the name stands that comes before sep and any blanks or quotes.
func nameBefore(text string, sep int) (start, end int) {
	limit := max(0, sep-longestName)
	end = sep
	for end > limit && isOneOf(text[end-1], " \t\"'\\]") {
		end--
	}
	start = end
	for start > limit && inRun(text[start-1]) {
		start--
	}
	return start, end
}

// cookies finds each value of "a=1; b=2" at start.
func cookies(spans []Span, text string, start int) ([]Span, int) {
	for {
		nameEnd := skip(text, start, inRun)
		if nameEnd == start || byteAt(text, nameEnd) != '=' {
			return spans, start - 1
		}
		value := nameEnd + 1
		end := bareValue(text, value, inLine)
		if !isReference(text[value:end]) {
			spans = append(spans, Span{Start: value, End: end, Kind: Cookie})
		}
		if byteAt(text, end) != ';' {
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
		if quoted {
			i = end + 1
		} else {
			end = skip(text, start, visibleExcept(";&|<>()`\"'"))
			i = end
		}
		if end > start {
			args = append(args, text[start:end])
			offsets = append(offsets, start)
		}
		if commandEnds := !isBlank(byteAt(text, i)); commandEnds {
			for _, s := range InOptions(args) {
				spans = append(spans, s.Shifted(offsets[s.Arg]))
			}
			args = args[:0]
			offsets = offsets[:0]
		}
	}
	return spans
}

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

// privateKeys finds each line of a PEM body. It needs no closing line, and ends
// at the first thing that is not part of a key.
func privateKeys(spans []Span, text string) []Span {
	const label = "PRIVATE KEY"
	i := 0
	for {
		at := strings.Index(text[i:], label)
		if at < 0 {
			return spans
		}
		i += at + len(label)
		begins := strings.Contains(text[max(0, i-40):i], "BEGIN")
		i = skipPrefix(text, i, " BLOCK")
		i = skip(text, i, func(c byte) bool { return c == '-' })
		if begins {
			spans, i = keyBody(spans, text, i)
		}
	}
}

// keyBody finds the lines of the key at i, and returns where it stopped reading.
func keyBody(spans []Span, text string, i int) ([]Span, int) {
	const fullLine = 16
	for {
		start := lineBreaks(text, i)
		if hasAnyPrefix(text[start:], "Proc-Type:", "DEK-Info:", "Version:", "Comment:") {
			i = skip(text, start, alnumOr(" :,.-"))
			continue
		}
		i = skip(text, start, alnumOr("+/="))
		line := text[start:i]
		next := text[lineBreaks(text, i):]
		isLastLine := strings.HasSuffix(line, "=") || hasAnyPrefix(next, "-----END", "=")
		if line == "" || len(line) < fullLine && !isLastLine {
			return spans, i
		}
		spans = append(spans, Span{Start: start, End: i, Kind: PrivateKey})
	}
}

// lineBreaks skips white space, real or escaped.
func lineBreaks(text string, i int) int {
	for {
		rest := text[i:]
		switch {
		case strings.HasPrefix(rest, `\n`), strings.HasPrefix(rest, `\r`):
			i += 2
		case rest != "" && rest[0] <= ' ':
			i++
		default:
			return i
		}
	}
}

// IsKeyLine reports whether a line could be from the middle of a PEM body.
func IsKeyLine(line string) bool {
	return looksRandom(line, 60) && consistsOf(line, alnumOr("+/=")) && strings.ToLower(line) != line
}
