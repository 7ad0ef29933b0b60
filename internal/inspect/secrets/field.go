package secrets

import (
	"slices"
	"strings"
)

// An assignment is a secret's name and the = or : after it, within a text.
type assignment struct {
	text               string
	nameStart, nameEnd int
	sep                int // the offset of the separator
	afterSep           int
	kind               Kind
}

// field reads name=value, name: value or "name": "value" around the separator
// at sep, and returns the offset of the last byte that it used.
func field(spans []Span, text string, sep int) ([]Span, int) {
	a, ok := assignmentAt(text, sep)
	if !ok {
		return spans, sep
	}
	start := a.valueStart()
	if a.hasColon() {
		indicator := skip(text, start, func(c byte) bool { return isOneOf(c, "|>+-") })
		if indicator > start && byteAt(text, indicator) == '\n' {
			return blockScalar(spans, text, a.name(), a.nameStart, indicator+1), indicator
		}
		start = skipType(text, start)
	}
	if a.endsLabel(start) {
		return spans, sep
	}
	start, end, quoted := quotedValue(text, start)
	if !quoted {
		if a.startsCookies(start) {
			return cookies(spans, text, start)
		}
		start = a.skipScheme(start)
		end = bareValue(text, start, a.placement(start))
		if a.isProse(start, end) || a.isRemark(start, end) || a.isExpression(start, end) || a.isAddress(start, end) {
			return spans, sep
		}
	}
	secret, ok := Named(a.name(), text[start:end])
	if !ok {
		return spans, sep
	}
	spans = append(spans, secret.Shifted(start))
	if secret.Start > 0 { // what stays visible may hold another secret
		return spans, sep
	}
	return spans, max(sep, end-1)
}

func assignmentAt(text string, sep int) (assignment, bool) {
	nameStart, nameEnd := nameBefore(text, sep)
	kind, _ := classify(text[nameStart:nameEnd])
	if kind == "" || hasAnyPrefix(text[sep:], "==", "::") {
		return assignment{}, false
	}
	afterSep := sep + 1
	if hasAnyPrefix(text[sep:], ":=", "=>") {
		afterSep++
	}
	return assignment{text: text, nameStart: nameStart, nameEnd: nameEnd, sep: sep, afterSep: afterSep, kind: kind}, true
}

func (a *assignment) name() string   { return a.text[a.nameStart:a.nameEnd] }
func (a *assignment) hasColon() bool { return a.text[a.sep] == ':' }

func (a *assignment) valueStart() int {
	if a.nameEnd == a.sep && !a.hasColon() {
		return a.afterSep // after a tight "name=", a blank ends an empty value
	}
	return skip(a.text, a.afterSep, isBlank)
}

// skipType skips the type in `key: str = "…"`.
func skipType(text string, start int) int {
	end := skip(text, start, isLetter)
	if end > start && strings.HasPrefix(text[end:], " = ") {
		return end + len(" = ")
	}
	return start
}

// startsCookies is true of "Cookie: a=1; b=2".
func (a *assignment) startsCookies(start int) bool {
	return a.kind == Cookie && a.hasColon() && byteAt(a.text, skip(a.text, start, inRun)) == '='
}

// skipScheme skips a word such as Bearer. In an Authorization header that may
// be any word before a generated one.
func (a *assignment) skipScheme(start int) int {
	end := skip(a.text, start, alnumOr("-"))
	if byteAt(a.text, end) != ' ' {
		return start
	}
	word := a.text[start:end]
	next := skip(a.text, end, isBlank)
	if isScheme(word) {
		return next
	}
	if a.kind != Authorization || Opaque(word) {
		return start
	}
	if Generated(a.text[next:bareValue(a.text, next, inLine)]) {
		return next
	}
	return start
}

func (a *assignment) placement(start int) placement {
	if !a.startsLine() {
		return inLine
	}
	if a.hasColon() && start > a.afterSep && a.kind != Authorization {
		return yamlLine
	}
	return ownLine
}

// startsLine reports whether the name is first on a line of a file, but for an
// indent, a list's dash or "export". One line of name=value is more likely a command.
func (a *assignment) startsLine() bool {
	lead := a.text[max(0, a.nameStart-longestName):a.nameStart]
	lead = strings.TrimSuffix(strings.TrimRight(lead, " \t-"), "export")
	if lead == "" {
		return a.hasColon() || strings.HasSuffix(a.text, "\n")
	}
	return strings.HasSuffix(lead, "\n")
}

// isProse is true of "the password: ask the team".
func (a *assignment) isProse(start, end int) bool {
	if !a.hasColon() || a.kind == Authorization {
		return false
	}
	const mostWords = 6 // of a passphrase
	value := a.text[start:end]
	words := strings.Fields(value)
	if len(words) > mostWords && isUpper(value[0]) {
		return !slices.ContainsFunc(words, mixesCharacters)
	}
	return byteAt(a.text, end) == ' ' && consistsOf(value, isLower)
}

// isAddress is true of host:path and image:tag.
func (a *assignment) isAddress(start, end int) bool {
	tight := a.hasColon() && a.nameEnd == a.sep && start == a.afterSep
	isHeader := a.kind == Authorization || hasAnyPrefix(a.name(), "x-", "X-")
	if !tight || isHeader {
		return false
	}
	inPath := isOneOf(byteAt(a.text, a.nameStart-1), "/:")
	return inPath || !looksRandom(a.text[start:end], 8)
}
