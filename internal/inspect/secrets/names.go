package secrets

import (
	"path"
	"slices"
	"strings"
)

const longestName = 96

// classify says what a name promises to hold. If it is not sure, only a value
// that looks random is a secret.
func classify(name string) (kind Kind, sure bool) {
	isDirectory := name == "PWD" || name == "OLDPWD"
	if len(name) < 2 || len(name) > longestName || isDirectory {
		return "", false
	}
	var buffer [8]string
	words := nameWords(buffer[:0], name)
	for i, word := range slices.Backward(words) {
		previous := ""
		if i > 0 {
			previous = words[i-1]
		}
		kind, sure := wordKind(previous, word)
		if kind == "" {
			continue
		}
		if onlyMentionsSecret(words) {
			return "", false
		}
		endsName := i == len(words)-1 || words[i+1] == "value" || words[i+1] == "string"
		return kind, sure && endsName
	}
	return "", false
}

// onlyMentionsSecret is true of names such as TOKEN_FILE, --no-password and gpg's --recv-keys.
func onlyMentionsSecret(words []string) bool {
	describes := slices.Contains(describingWords, words[len(words)-1])
	isSwitch := len(words) > 1 && slices.Contains(switchWords, words[0])
	return describes || isSwitch || slices.Contains(words, "recv")
}

// nameWords splits at punctuation, digits and camel humps, in lower case.
func nameWords(words []string, name string) []string {
	lower := lowerASCII(name)
	for i := 0; i < len(name); {
		start := i
		i = skip(name, skip(name, i, isUpper), isLower)
		if i == start {
			i++
			continue
		}
		words = append(words, lower[start:i])
	}
	return words
}

// wordKind is classify for one word of a name, given the word before it.
func wordKind(previous, word string) (kind Kind, sure bool) {
	switch {
	case word == "nopasswd":
		return "", false
	case word == "authorization":
		return Authorization, true
	case word == "cookie":
		return Cookie, true
	case word == "bearer":
		return Token, true
	case word == "key" && slices.Contains(publicKeys, previous):
		return "", false
	case word == "key":
		return Key, slices.Contains(secretKeys, previous)
	case slices.Contains(passwordWords, word), hasAnySuffix(word, passwordEndings...):
		return Password, true
	case slices.Contains(tokenWords, word):
		return Token, previous != ""
	case slices.Contains(secretWords, word):
		return Secret, true
	case slices.Contains(vagueWords, word):
		return Secret, false
	case slices.Contains(signatureWords, word):
		return Signature, false
	case strings.HasSuffix(word, "token"):
		return Token, !slices.Contains(publicTokens, previous)
	case strings.HasSuffix(word, "secret"):
		return Secret, previous != "existing"
	case hasAnySuffix(word, keyEndings...):
		return Key, true
	case hasAnySuffix(word, "pass", "pw", "pwd") && !hasAnySuffix(word, "bypass", "compass", "askpass"):
		return Password, false
	}
	return "", false
}

// Named reports the part of value that is secret, given the name it goes by.
func Named(name, value string) (Span, bool) {
	kind, sure := classify(name)
	if kind == "" || !sure && !looksGenerated(value) {
		return Span{}, false
	}
	if name == "--secret" && !Generated(value) {
		if named, _ := classify(value); named != "" || strings.HasPrefix(value, "id=") {
			return Span{}, false // the name of a stored secret
		}
	}
	namesFile := kind != Password && slices.Contains(fileExtensions, path.Ext(value)) && !strings.ContainsAny(value, ":= ")
	namesRelease := kind != Password && isVersion(value)
	if namesFile || namesRelease || isPlaceholder(value, kind) {
		return Span{}, false
	}
	return Value(value, kind)
}

// isVersion is true of "^5.0.0-beta.25", as a manifest gives it for a package such as next-auth.
func isVersion(value string) bool {
	const longest = len("^10.10.10-canary.100")
	release, _, _ := strings.Cut(strings.TrimLeft(value, "^~>=v"), "-")
	isNumber := consistsOf(release, func(c byte) bool { return isDigit(c) || c == '.' })
	return len(value) <= longest && isNumber && strings.Count(release, ".") == 2
}

// Holds reports whether a file's name says that all of it is a secret.
func Holds(file string) bool {
	name := strings.TrimSuffix(strings.TrimPrefix(path.Base(file), "."), ".txt")
	kind, _ := classify(name)
	extension := path.Ext(name)
	namedAsSecret := kind != "" && (extension == "" || extension == ".key")
	return namedAsSecret || strings.HasSuffix(path.Dir(file), "secrets")
}

// looksGenerated is true of random text that is not the name of a file.
func looksGenerated(value string) bool {
	extension := len(value) - strings.LastIndexByte(value, '.') // with its dot
	isFileName := extension >= 2 && extension <= 5
	return !isFileName && looksRandom(value, 10) && !strings.ContainsAny(value, " \n")
}

// Value reports the secret part of a value that is known to be of the kind.
// A switch, a path, a reference and the host of a URL are no secret.
func Value(value string, kind Kind) (Span, bool) {
	if slices.Contains(plainValues, lowerASCII(value)) {
		return Span{}, false
	}
	if IsPath(value) || isReference(value) || isAlias(value) {
		return Span{}, false
	}
	span := Span{Start: 0, End: len(value), Kind: kind}
	if scheme := skip(value, 0, alnumOr("+")); strings.HasPrefix(value[scheme:], "://") {
		host := scheme + len("://")
		hostLength := strings.IndexAny(value[host:], "/?")
		span.Start = host + hostLength + 1
		return span, hostLength >= 0 && span.Start < span.End
	}
	if end := skip(value, 0, isLetter); byteAt(value, end) == ' ' {
		unknownScheme := kind == Authorization && !Opaque(value[:end])
		if unknownScheme || isScheme(value[:end]) {
			span.Start = skip(value, end, isBlank)
		}
	}
	return span, span.Start < span.End && !isReference(value[span.Start:])
}

// isAlias is true of "!program argument", the form in which git's settings hold a command.
func isAlias(value string) bool {
	end := skip(value, 1, isLower)
	return value[0] == '!' && end > 1 && strings.HasPrefix(value[end:], " ")
}

func isScheme(word string) bool { return slices.Contains(authSchemes, lowerASCII(word)) }

// IsPath reports whether a word is plainly a path. A base64 key can start with
// a slash, so the first directory must look like a name.
func IsPath(word string) bool {
	if hasAnyPrefix(word, "./", "../", "~/", "\xff/") { // \xff stands for a shell expansion
		return true
	}
	if !strings.HasPrefix(word, "/") {
		return false
	}
	first, _, nested := strings.Cut(word[1:], "/")
	if first == "Users" || first == "Volumes" {
		return true
	}
	return consistsOf(first, isLower) && (len(first) > 2 || !nested)
}

// isReference is true of $NAME, ${…}, {{…}} and their like, where a template
// or another shell fills in the value.
func isReference(value string) bool {
	if name, ok := strings.CutPrefix(value, "$"); ok {
		return isVariable(name) || hasAnyPrefix(name, "{", "(")
	}
	isJQField := strings.HasPrefix(value, ".") && consistsOf(value[1:], isLetter)
	return isJQField || hasAnyPrefix(value, referencePrefixes...)
}

// isVariable tells the name of a variable from the rest of a password that starts with $.
func isVariable(name string) bool {
	if name == "" || !consistsOf(name, alnumOr("_")) {
		return false
	}
	inWords := isLower(name[0]) && !strings.ContainsAny(name, "0123456789")
	return inWords || strings.ToUpper(name) == name
}
