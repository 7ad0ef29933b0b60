package secrets

import "strings"

func contextual(text string) []Span {
	if len(text) < 4 || !strings.ContainsAny(text, "=: \t\n<(,%") {
		return nil
	}
	var spans []Span
	for i := 0; i < len(text); i++ {
		switch {
		case strings.HasPrefix(text[i:], "://"):
			spans, i = userInfo(spans, text, i+3)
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
	if text[sep] == ':' {
		if header := skip(text, start, func(c byte) bool { return strings.IndexByte("|>+-", c) >= 0 }); header > start && strings.HasPrefix(text[header:], "\n") {
			return blockScalar(spans, text, name, nameStart, header+1), header
		}
		if typed := skip(text, start, isLetter); typed > start && strings.HasPrefix(text[typed:], " = ") { // key: str = "…"
			start = typed + len(" = ")
		}
	}
	end, quoted := 0, false
	if start, end, quoted = quotedValue(text, start); !quoted {
		line := strings.TrimRight(text[max(0, nameStart-longestName):nameStart], " \t-")
		line = strings.TrimSuffix(line, "export")
		ownLine := line == "" && text[sep] == ':' || strings.HasSuffix(line, "\n") || line == "" && strings.HasSuffix(text, "\n")
		if first := skip(text, start, inRun); kind == Cookie && text[sep] == ':' && strings.HasPrefix(text[first:], "=") {
			return cookies(spans, text, start)
		}
		if word := skip(text, start, alnumOr("-")); word < len(text) && text[word] == ' ' {
			next := skip(text, word, isBlank)
			if isScheme(text[start:word]) || kind == Authorization && !Opaque(text[start:word]) && Generated(text[next:bareValue(text, next, false, false)]) {
				start = next
			}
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

// neighbour reads a name and a value with only a comma or a blank between them,
// as in ("API_KEY", "…") and ENV API_KEY …. Prose has that shape too, so the
// value must look generated.
func neighbour(spans []Span, text string, sep int) []Span {
	if sep == 0 || !isAlnum(text[sep-1]) && !isQuote(text[sep-1]) || isQuote(text[sep-1]) != (text[sep] == ',') {
		return spans
	}
	nameStart, nameEnd := nameBefore(text, sep)
	name := text[nameStart:nameEnd]
	kind, sure := classify(name)
	if name == "AUTH" {
		kind = Password
	} else if !sure {
		return spans
	}
	start, end, quoted := quotedValue(text, skip(text, len(text)-len(strings.TrimPrefix(text[sep+1:], "is ")), isBlank))
	if !quoted {
		end = bareValue(text, start, false, false)
	}
	value := text[start:end]
	if plain := kind != Password && !quoted && !strings.Contains(name, "_"); Opaque(value) || !plain && Generated(value) && !strings.Contains(value, "=") {
		spans = append(spans, Span{start, end, kind})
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
			spans = append(spans, Span{start + from + s.Start, start + from + s.End, s.Kind})
		}
		start += len(line)
	}
	return spans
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
