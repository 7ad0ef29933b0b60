package secrets

import "strings"

// privateKeys finds each line of a PEM body. It needs no closing line, and ends
// at the first thing that is not part of a key.
func privateKeys(spans []Span, text string) []Span {
	const fullLine = 16
	for i := 0; ; {
		at := strings.Index(text[i:], "PRIVATE KEY")
		if at < 0 {
			return spans
		}
		i += at + len("PRIVATE KEY")
		begins := strings.Contains(text[max(0, i-40):i], "BEGIN")
		i = skip(text, len(text)-len(strings.TrimPrefix(text[i:], " BLOCK")), func(c byte) bool { return c == '-' })
		for begins {
			start := lineBreaks(text, i)
			if rest := text[start:]; strings.HasPrefix(rest, "Proc-Type:") || strings.HasPrefix(rest, "DEK-Info:") || strings.HasPrefix(rest, "Version:") || strings.HasPrefix(rest, "Comment:") {
				i = skip(text, start, alnumOr(" :,.-"))
				continue
			}
			i = skip(text, start, alnumOr("+/="))
			next := text[lineBreaks(text, i):]
			if begins = i-start >= fullLine || i > start && (text[i-1] == '=' || strings.HasPrefix(next, "-----END") || strings.HasPrefix(next, "=")); begins {
				spans = append(spans, Span{start, i, PrivateKey})
			}
		}
	}
}

// lineBreaks skips white space, real or escaped.
func lineBreaks(text string, i int) int {
	for {
		switch rest := text[i:]; {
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
	return looksRandom(line, 60) && skip(line, 0, alnumOr("+/=")) == len(line) && strings.ToLower(line) != line
}
