package secrets

import "strings"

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
