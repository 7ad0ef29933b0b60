package secrets

import "strings"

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
