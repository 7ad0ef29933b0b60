package secrets

import "strings"

// longestValue bounds the search for the end of a value, which keeps text made
// of separators linear.
const longestValue = 4096

// quotedValue returns the inside of a string at start, up to any substitution.
func quotedValue(text string, start int) (from, to int, ok bool) {
	open := start
	if isQuote(byteAt(text, start+1)) && isOneOf(text[start], "bfruNE") { // the prefixes of Python and SQL
		open++
	}
	isFString := open > start && text[start] == 'f'
	quote := text[open:min(len(text), open+1)]
	if strings.HasPrefix(text[open:], `\"`) {
		quote = `\"`
	} else if quote != `"` && quote != "'" {
		return start, start, false
	}
	from = open + len(quote)
	for to = from; to < min(len(text), from+longestValue) && text[to] != '\n'; to++ {
		startsCode := substitutes(text[to:]) || isFString && text[to] == '{'
		if startsCode || strings.HasPrefix(text[to:], quote) {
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
	switch s[0] {
	case '`':
		return true
	case '$', '#', '@':
		return hasAnyPrefix(s, "$(", "${", "#{", "@{[")
	}
	return false
}

// A placement is where an unquoted value stands, which decides how far it may reach.
type placement int

const (
	inLine   placement = iota // among other text: it stops at shell syntax
	ownLine                   // with only its name before it: it may take the rest of the line
	yamlLine                  // as ownLine, and it may hold blanks
)

// bareValue returns the end of the unquoted value at start.
func bareValue(text string, start int, place placement) int {
	text = text[:min(len(text), start+longestValue)]
	if hasAnyPrefix(text[start:], ".*", ".+", `\`) {
		return start // a pattern, as given to grep or sed
	}
	end := start
	for end < len(text) && !endsWord(text[end:]) {
		end++
	}
	if end == start || calls(text[start:end], text[end:]) {
		return start
	}
	if byteAt(text, start-1) == '=' {
		end = pastBrackets(text, end)
	}
	if place != inLine {
		end = pastRestOfLine(text, end, place)
	}
	if at := strings.LastIndexByte(text[start:end], '@'); at >= 0 && IsHost(text[start+at+1:end]) {
		return start + at
	}
	return end
}

// endsWord reports whether s starts with a blank or with syntax, plain or escaped.
func endsWord(s string) bool {
	if s[0] == '\\' {
		return hasAnyPrefix(s, `\n`, `\"`)
	}
	return s[0] <= ' ' || isOneOf(s[0], ";&|<>()[]{}\"'`,") || substitutes(s)
}

// pastBrackets moves end past brackets and commas in the middle of a run, which belong to a password.
func pastBrackets(text string, end int) int {
	far := skip(text, end, visibleExcept(";&|<>\"'`=:\\"))
	if far == end || !isAlnum(text[far-1]) {
		return end
	}
	endsInName := isOneOf(byteAt(text, far), "=:")
	if endsInName || strings.Contains(text[end:far], "$") {
		return end
	}
	return far
}

// pastRestOfLine moves end to the end of its line, unless code or another field may stand there.
func pastRestOfLine(text string, end int, place placement) int {
	lineEnd := skip(text, end, func(c byte) bool { return c != '\n' && c != '\r' })
	rest := text[end:lineEnd]
	plainWords := place == yamlLine && consistsOf(rest, alnumOr(" -_.!"))
	if plainWords || continuesWord(rest) {
		return end + len(strings.TrimRight(rest, " ,;"))
	}
	return end
}

func continuesWord(rest string) bool {
	hasCode := strings.Contains(rest, "$(") || strings.Contains(rest, "${")
	return !hasCode && !strings.ContainsAny(rest, " \t`\"'") && !anotherField(rest)
}

// calls reports whether word and what follows it are a call or an index in some program.
func calls(word, rest string) bool {
	if !hasAnyPrefix(rest, "(", "[") {
		return false
	}
	if strings.ContainsAny(word, "0123456789") {
		isMethod := isLower(word[0]) && strings.Contains(word, ".") && consistsOf(word, alnumOr("._")) // view.getUint8
		return isMethod || strings.ToLower(word) == word && strings.ContainsAny(word, "._")
	}
	return !isDigit(byteAt(rest, 1)) || strings.ContainsAny(rest, ")]")
}

// anotherField reports whether s goes on to a second name=value.
func anotherField(s string) bool {
	for i := range len(s) {
		if isOneOf(s[i], "&;, ") {
			if end := skip(s, i+1, inRun); end > i+1 && byteAt(s, end) == '=' {
				return true
			}
		}
	}
	return false
}
