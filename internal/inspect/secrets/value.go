package secrets

import "strings"

// longestValue bounds the search for the end of a value, which keeps text made
// of separators linear.
const longestValue = 4096

// quotedValue returns the inside of a string at start, up to any substitution.
func quotedValue(text string, start int) (from, to int, ok bool) {
	open, formats := start, false
	if start+1 < len(text) && isQuote(text[start+1]) && strings.IndexByte("bfruNE", text[start]) >= 0 { // the prefixes of Python and SQL
		open, formats = start+1, text[start] == 'f'
	}
	quote := text[open:min(len(text), open+1)]
	if strings.HasPrefix(text[open:], `\"`) {
		quote = `\"`
	} else if quote != `"` && quote != "'" {
		return start, start, false
	}
	from = open + len(quote)
	for to = from; to < min(len(text), from+longestValue) && text[to] != '\n'; to++ {
		if strings.HasPrefix(text[to:], quote) || substitutes(text[to:]) || formats && text[to] == '{' {
			return from, to, true
		}
		if text[to] == '\\' {
			to++
		}
	}
	return start + len(quote), start + len(quote), false
}

// substitutes reports whether s starts code inside a string of the shell, Ruby or Perl.
func substitutes(s string) bool {
	return s[0] == '`' || strings.HasPrefix(s, "$(") || strings.HasPrefix(s, "${") || strings.HasPrefix(s, "#{") || strings.HasPrefix(s, "@{[")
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
	if end == start || calls(text[start:end], text[end:]) {
		return start
	}
	// Brackets and commas in the middle of a run belong to a password.
	far := skip(text, end, func(c byte) bool { return c > ' ' && strings.IndexByte(";&|<>\"'`=:\\", c) < 0 })
	if far > end && isAlnum(text[far-1]) && !strings.Contains(text[end:far], "$") && text[start-1] == '=' && (far == len(text) || text[far] != '=' && text[far] != ':') {
		end = far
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

// calls reports whether word and what follows it are a call or an index in some program.
func calls(word, rest string) bool {
	if rest == "" || rest[0] != '(' && rest[0] != '[' {
		return false
	}
	if strings.ContainsAny(word, "0123456789") {
		return strings.ToLower(word) == word && strings.ContainsAny(word, "._") // base64.b64decode
	}
	return len(rest) == 1 || !isDigit(rest[1]) || strings.ContainsAny(rest, ")]")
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
