package secrets

import (
	"slices"
	"strings"
)

// InWriting is Contextual for prose, source code and search patterns, which speak of
// credentials far more often than they hold one. It leaves out what reads as wording.
func InWriting(text string) []Span {
	return slices.DeleteFunc(Contextual(text), func(s Span) bool { return isWording(text, s) })
}

func isWording(text string, s Span) bool {
	value := text[s.Start:s.End]
	lead := text[:s.Start]
	switch {
	case s.Kind == PrivateKey:
		return false
	case isStandIn(value), isSentence(value), isPrompt(value):
		return true
	case strings.Contains(value, "[^"), strings.HasPrefix(value, "/{"):
		return true // a class of characters, or the end of awk's pattern
	case slices.ContainsFunc(strings.Fields(value), mixesCharacters):
		return false
	case strings.ContainsAny(value, `\^`), hasAnySuffix(value, ".*", ".+"):
		return true // a pattern
	case isQuote(byteAt(text, s.Start-1)), byteAt(text, s.End) == '@':
		return false // a string, or a part of an address
	case strings.HasSuffix(lead, "="):
		return isIdentifier(value) && isOneOf(byteAt(text, s.End), ",)") // a call's named argument
	case followsOption(lead):
		return slices.Contains(smallWords, value)
	}
	saidOutright := strings.HasSuffix(lead, " is ")
	return !saidOutright && !endsLineAsPassword(text, s)
}

// followsOption reports whether the last word of lead is an option.
func followsOption(lead string) bool {
	lead = strings.TrimSuffix(lead[max(0, len(lead)-longestName):], " ")
	word := lead[strings.LastIndexAny(lead, " \n`")+1:]
	return len(word) > 1 && word[0] == '-' && !strings.HasSuffix(word, ":")
}

// endsLineAsPassword is true of "password: swordfish", with nothing after it but the end of sed's replacement.
func endsLineAsPassword(text string, s Span) bool {
	value := strings.TrimSuffix(strings.TrimSuffix(text[s.Start:s.End], "/g"), "/")
	endsLine := s.End == len(text) || isOneOf(text[s.End], "\r\n")
	return s.Kind == Password && endsLine && consistsOf(value, isAlnum) && !namesSecret(value)
}

// mixesCharacters is true of a word that is no name, number or unit: hunter2, but not 2xx or sha256.
func mixesCharacters(word string) bool {
	word = strings.TrimRight(word, ".,:;!?")
	if len(word) < 6 || slices.Contains(numberedWords, lowerASCII(word)) {
		return false
	}
	if strings.ContainsAny(word, "0123456789@#%") {
		return true
	}
	// Random letters change case far more often than the words of a name do.
	return len(word) >= 12 && alternations(word)*5 > min(len(word), 64)
}

// isStandIn is true of a value made only of words such as "my-secret-token".
func isStandIn(value string) bool {
	words, ok := plainWords(value)
	return ok && !slices.ContainsFunc(words, func(word string) bool {
		return !slices.Contains(fillerWords, word) && !slices.Contains(placeholderWords, word)
	})
}

// isPlaceholder is true of a value that says it is none, as "your-api-key" and "***" do.
// People do choose "test" as a password, but nobody is issued such a token.
func isPlaceholder(value string, kind Kind) bool {
	if len(value) >= 3 && strings.Trim(strings.TrimSuffix(value, "/g"), "*.…/") == "" {
		return true
	}
	if kind == Password || !isStandIn(value) {
		return false
	}
	words, _ := plainWords(value)
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(placeholderWords, word) })
}

// plainWords splits a short value that holds only letters and the marks between words.
func plainWords(value string) ([]string, bool) {
	isPlain := func(c byte) bool { return isLetter(c) || isOneOf(c, "_-. <>[]") }
	if len(value) > longestName || !consistsOf(value, isPlain) {
		return nil, false
	}
	words := nameWords(nil, value)
	return words, len(words) > 0
}

// isSentence is true of a message about a secret, such as "Password is required".
func isSentence(value string) bool {
	words := strings.Fields(value)
	if len(words) < 2 || !isUpper(value[0]) || slices.ContainsFunc(words, mixesCharacters) {
		return false
	}
	return slices.ContainsFunc(words, namesSecret)
}

// isPrompt is true of a label such as "Password: ".
func isPrompt(value string) bool {
	label, found := strings.CutSuffix(strings.TrimSpace(value), ":")
	_, isPlain := plainWords(label)
	return found && isPlain
}

func namesSecret(word string) bool {
	kind, _ := classify(word)
	return kind != ""
}

// isIdentifier is true of a name in a program, or a chain of them: user?.apiKey.
func isIdentifier(value string) bool {
	value = strings.TrimSuffix(value, "!")
	inChain := func(c byte) bool { return isLetter(c) || isOneOf(c, "_.?") }
	return value != "" && consistsOf(value, inChain) && !mixesCharacters(value)
}

// isExpression reports whether an unquoted value is a program's variable or type, and so no literal.
func (a *assignment) isExpression(start, end int) bool {
	value := a.text[start:end]
	if start == a.afterSep || !isIdentifier(value) {
		return false
	}
	lead := a.text[:a.nameStart]
	rest := a.text[end:]
	switch {
	case hasAnySuffix(lead, "const ", "let ", "var ", "val ", "readonly ", "private "), hasAnyPrefix(a.name(), "this.", "self."):
		return true
	case hasAnyPrefix(a.text[a.sep:], ":=", "=>"), hasAnyPrefix(rest, " ||", " ??", " ? ", " as ", " | null", " | undefined", "<"):
		return true
	}
	endsTerm := hasAnyPrefix(rest, ",", ";", ")", " }", "}")
	lastName := value[strings.LastIndexByte(value, '.')+1:]
	isField := lastName != value && namesSecret(lastName)
	return isField || endsTerm && namesSecret(value)
}

// isRemark is true of a short plain word after a name in mid-line, as in "a stale token: retry"
// and "{ token: reply }". People choose such words as passwords, but no token looks so.
func (a *assignment) isRemark(start, end int) bool {
	const longestWord = 12
	if !a.hasColon() || a.kind == Password || a.kind == Authorization || start == a.afterSep {
		return false
	}
	lead := strings.TrimRight(a.text[max(0, a.nameStart-longestName):a.nameStart], " ")
	last := byteAt(lead, len(lead)-1)
	inMidLine := (isLetter(last) || isOneOf(last, "{,")) && !strings.HasSuffix(lead, `\n`)
	return inMidLine && end-start <= longestWord && isIdentifier(a.text[start:end])
}

// endsLabel reports whether the quote at start closes a string, as in log('Token: ' + token).
func (a *assignment) endsLabel(start int) bool {
	if !isQuote(byteAt(a.text, start)) || !hasAnyPrefix(a.text[start+1:], ",", ")", "+", " +") {
		return false
	}
	lead := a.text[max(0, a.nameStart-longestName):start]
	line := lead[strings.LastIndexByte(lead, '\n')+1:]
	return strings.Count(line, a.text[start:start+1])%2 == 1
}
