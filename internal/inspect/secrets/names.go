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
	if len(name) < 2 || len(name) > longestName || name == "PWD" || name == "OLDPWD" {
		return "", false
	}
	var buffer [8]string
	words := nameWords(buffer[:0], name)
	if len(words) == 0 || slices.Contains(words, "recv") || describes(words[len(words)-1]) || switches(words[0]) && len(words) > 1 {
		return "", false
	}
	for i, word := range slices.Backward(words) {
		previous := ""
		if i > 0 {
			previous = words[i-1]
		}
		if kind, sure := wordKind(previous, word); kind != "" {
			return kind, sure && (i == len(words)-1 || words[i+1] == "value" || words[i+1] == "string")
		}
	}
	return "", false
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

func wordKind(previous, word string) (kind Kind, sure bool) {
	ends := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(s string) bool { return strings.HasSuffix(word, s) })
	}
	switch word {
	case "pass", "pwd", "pw", "storepass", "keypass", "srcstorepass", "deststorepass", "sshpass", "dbpass", "pgpass", "passcode", "psk", "requirepass":
		return Password, true
	case "authorization":
		return Authorization, true
	case "cookie":
		return Cookie, true
	case "auth", "pat", "bearer", "jwt", "otp", "sessionid", "creds":
		return Token, previous != "" || word == "bearer"
	case "credential", "credentials", "mnemonic":
		return Secret, true
	case "nopasswd":
		return "", false
	case "keys", "tokens", "secrets", "passwords", "appid":
		return Secret, false
	case "signature", "sig", "hmac", "salt":
		return Signature, false
	case "key":
		switch previous {
		case "api", "access", "secret", "private", "signing", "encryption", "master", "license", "auth", "client", "app", "account",
			"service", "subscription", "shared", "admin", "session", "role":
			return Key, true
		case "public", "pub", "publishable", "sort", "primary", "foreign", "partition", "cache", "idempotency", "host", "object", "s":
			return "", false
		}
		return Key, false
	}
	switch {
	case ends("password", "passwd", "passphrase"):
		return Password, true
	case ends("token"):
		return Token, !slices.Contains([]string{"page", "next", "stop", "bos", "eos", "pad", "unk"}, previous)
	case ends("secret"):
		return Secret, previous != "existing"
	case ends("apikey", "accesskey", "secretkey", "privatekey", "authkey", "masterkey"):
		return Key, true
	}
	return "", false
}

// describes is true of a last word that makes a name about a secret, not for one.
func describes(word string) bool {
	switch word {
	case "file", "files", "path", "dir", "name", "names", "id", "ids", "arn", "ref", "type", "command", "cmd", "helper", "env", "var",
		"stdin", "fd", "length", "len", "size", "count", "limit", "ttl", "expiry", "timeout", "url", "uri", "endpoint", "host", "port",
		"sock", "header", "method", "mode", "policy", "prompt", "user", "username", "version", "enabled", "jar", "provider", "store":
		return true
	}
	return false
}

// switches is true of a first word that makes a name a yes-or-no option.
func switches(word string) bool {
	switch word {
	case "no", "ask", "use", "with", "without", "skip", "show", "print", "allow", "enable", "disable", "require", "prompt", "generate", "has", "is":
		return true
	}
	return false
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
	return Value(value, kind)
}

// Holds reports whether a file's name says that all of it is a secret.
func Holds(file string) bool {
	name := strings.TrimSuffix(strings.TrimPrefix(path.Base(file), "."), ".txt")
	kind, _ := classify(name)
	return kind != "" && (path.Ext(name) == "" || path.Ext(name) == ".key") || strings.HasSuffix(path.Dir(file), "secrets")
}

// looksGenerated is true of random text that is not the name of a file.
func looksGenerated(value string) bool {
	extension := len(value) - strings.LastIndexByte(value, '.')
	return looksRandom(value, 10) && !strings.ContainsAny(value, " \n") && (extension > 5 || extension < 2)
}

// Value reports the secret part of a value that is known to be of the kind.
// A switch, a path, a reference and the host of a URL are no secret.
func Value(value string, kind Kind) (Span, bool) {
	switch lowerASCII(value) {
	case "", "-", "0", "1", "true", "false", "yes", "no", "on", "off", "null", "none", "nil", "undefined", "string", "str",
		"include", "omit", "same-origin", "bearer", "basic", "%s":
		return Span{}, false
	}
	if IsPath(value) || isReference(value) || isAlias(value) {
		return Span{}, false
	}
	span := Span{0, len(value), kind}
	if scheme := skip(value, 0, alnumOr("+")); strings.HasPrefix(value[scheme:], "://") {
		path := strings.IndexAny(value[scheme+3:], "/?")
		span.Start = scheme + 3 + path + 1
		return span, path >= 0 && span.Start < span.End
	}
	if scheme := skip(value, 0, isLetter); scheme < len(value) && value[scheme] == ' ' && (kind == Authorization && !Opaque(value[:scheme]) || isScheme(value[:scheme])) {
		span.Start = skip(value, scheme, isBlank)
	}
	return span, span.Start < span.End && !isReference(value[span.Start:])
}

// isAlias is true of "!program argument", the form in which git's settings hold a command.
func isAlias(value string) bool {
	end := skip(value, 1, isLower)
	return value[0] == '!' && end > 1 && strings.HasPrefix(value[end:], " ")
}

func isScheme(word string) bool {
	switch lowerASCII(word) {
	case "bearer", "basic", "token", "digest", "apikey", "bot", "oauth", "negotiate", "ntlm":
		return true
	}
	return false
}

// IsPath reports whether a word is plainly a path. A base64 key can start with
// a slash, so the first directory must look like a name.
func IsPath(word string) bool {
	if strings.HasPrefix(word, "./") || strings.HasPrefix(word, "../") || strings.HasPrefix(word, "~/") || strings.HasPrefix(word, "\xff/") {
		return true
	}
	if !strings.HasPrefix(word, "/") {
		return false
	}
	first, _, nested := strings.Cut(word[1:], "/")
	return first == "Users" || first == "Volumes" || skip(first, 0, isLower) == len(first) && (len(first) > 2 || !nested)
}

// isReference is true of $NAME, ${…}, {{…}} and their like, where a template
// or another shell fills in the value.
func isReference(value string) bool {
	if name, ok := strings.CutPrefix(value, "$"); ok {
		variable := name != "" && skip(name, 0, alnumOr("_")) == len(name) && (strings.ToUpper(name) == name || isLower(name[0]) && !strings.ContainsAny(name, "0123456789"))
		return variable || strings.HasPrefix(name, "{") || strings.HasPrefix(name, "(")
	}
	if strings.HasPrefix(value, ".") && skip(value, 1, isLetter) == len(value) {
		return true // a field, to jq
	}
	return slices.ContainsFunc([]string{"sha256:", "{{", "`", "os.", "process.", "self.", "this.", "config.", "env.", "env:", "args.", "settings.", "var.", "secrets.", "req."},
		func(prefix string) bool { return strings.HasPrefix(value, prefix) })
}
