package secrets

import (
	"slices"
	"strings"
)

// An ArgSpan is a Span within one argument.
type ArgSpan struct {
	Arg int
	Span
}

// argScan collects the credentials in one argument vector.
type argScan struct {
	args  []string
	found []ArgSpan
}

// InArgs finds the credentials that their place in an argument vector gives away.
func InArgs(args []string) []ArgSpan {
	s := argScan{args: args, found: InOptions(args)}
	s.settings()
	s.stored()
	return s.found
}

// InOptions is the part of InArgs that options alone give away.
func InOptions(args []string) []ArgSpan {
	s := argScan{args: args}
	var client client
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if !strings.HasPrefix(arg, "-") || arg == "--" {
			// A client's name counts anywhere, since any program may be a wrapper.
			if c, ok := clientOf(arg[strings.LastIndexByte(arg, '/')+1:], args[i+1:]); ok {
				client = c
				s.operands(c, i)
			}
			continue
		}
		name, value, attached := strings.Cut(arg, "=")
		switch {
		case s.clientOption(client, i):
		case attached:
			s.named(name, i, len(arg)-len(value))
		case len(arg) > 3 && s.operand(i+1):
			s.named(name, i+1, 0)
		}
	}
	return s.found
}

func (s *argScan) operand(i int) bool { return i < len(s.args) && !strings.HasPrefix(s.args[i], "-") }

func (s *argScan) named(name string, i, from int) {
	if span, ok := Named(name, s.args[i][from:]); ok {
		s.found = append(s.found, ArgSpan{i, Span{from + span.Start, from + span.End, span.Kind}})
	}
}

func (s *argScan) value(kind Kind, i, from int) {
	if i >= len(s.args) {
		return
	}
	if span, ok := Value(s.args[i][from:], kind); ok {
		s.found = append(s.found, ArgSpan{i, Span{from + span.Start, from + span.End, kind}})
	}
}

// settings finds NAME=value as a whole argument, and "config set NAME value".
func (s *argScan) settings() {
	configures := false
	user := slices.ContainsFunc(s.args, func(arg string) bool { return arg == "-u" || arg == "-U" || arg == "--user" || arg == "--username" })
	for i, arg := range s.args {
		previous := s.args[max(0, i-1)]
		name, value, assigns := strings.Cut(arg, "=")
		switch {
		case assigns && skip(name, 0, inRun) == len(name):
			// With blanks it may be a command line, unless an option says it is a setting.
			setting := takesSetting(previous) || s.args[0] == "curl" && (previous == "-d" || previous == "-F") ||
				previous == "-e" && slices.Contains(s.args[:min(i, 3)], "run")
			at := strings.LastIndexByte(value, '@')
			if (setting || !strings.ContainsAny(value, " \t\n")) && !anotherField(value) && !strings.Contains(value, `\n`) && (at < 0 || !IsHost(value[at+1:])) {
				s.named(name, i, len(name)+1)
			}
		case configures && s.operand(i) && !strings.ContainsAny(previous, "= "):
			if _, sure := classify(previous); sure && !strings.HasPrefix(previous, "set-") && (i > 3 || previous != "secret") && s.args[i-2] != "secret" {
				s.named(previous, i, 0)
			}
		case lowerASCII(previous) == "bearer" && looksRandom(arg, 12):
			s.value(Token, i, 0)
		case logsIn(previous) && Opaque(arg) && (previous[0] != '-' || lowerASCII(arg) != arg):
			s.value(Token, i, 0)
		case (previous == "-p" || previous == "-P") && user && Generated(arg) && !strings.ContainsAny(arg, ":="):
			s.value(Password, i, 0)
		}
		switch lowerASCII(previous) {
		case "set", "config", "env:set", "config:set", "setenv", "setx", "connect", "modify":
			configures = i > 0
		}
	}
}

func takesSetting(option string) bool {
	switch option[strings.LastIndexByte(option, '-')+1:] {
	case "env", "arg", "set", "string", "data", "urlencode", "literal", "form", "field", "var", "param", "parameter", "secret":
		return strings.HasPrefix(option, "-")
	}
	return false
}

// logsIn is true of the words after which many programs take a token.
func logsIn(word string) bool {
	switch word {
	case "login", "auth", "authenticate", "authtoken", "token", "-t", "-k":
		return true
	}
	return false
}

// storeVerb returns the index of the verb, if args is a command that stores a secret.
func storeVerb(args []string) int {
	noun := false
	for i, arg := range args[:min(len(args), 8)] {
		switch arg {
		case "echo", "printf", "git", "grep", "rg", "mkdir", "touch":
			if i == 0 {
				return 0
			}
		case "secret", "secrets", "secretsmanager", "keyvault", "vault", "bao", "user-secrets", "secret-tool", "ssm", "pass", "gopass",
			"keyring", "ansible-vault", "op", "--secret", "chamber", "variable":
			noun = true
		}
	}
	if !noun {
		return 0
	}
	return max(0, slices.IndexFunc(args[:min(len(args), 8)], func(arg string) bool {
		switch arg {
		case "set", "put", "create", "add", "write", "update", "patch", "store", "insert", "import", "edit", "encrypt_string",
			"put-parameter", "create-secret", "put-secret-value", "update-secret":
			return true
		}
		return false
	}))
}

// stored finds every value given to a command that stores secrets.
func (s *argScan) stored() {
	verb := storeVerb(s.args)
	if verb == 0 {
		return
	}
	var operands []int
	for i := verb + 1; i < len(s.args); i++ {
		name, value, attached := strings.Cut(s.args[i], "=")
		at, from := i+1, 0
		if attached {
			at, from = i, len(name)+1
		}
		switch {
		case name == "--from-literal" && at < len(s.args):
			s.value(Secret, at, from+strings.IndexByte(s.args[at][from:], '=')+1)
			i = at
		case name == "--value", name == "--body", name == "-b", name == "--secret-string", name == "--secret-binary", name == "--data", name == "--plaintext", name == "--text":
			s.value(Secret, at, from)
			i = at
		case name == "--secret":
		case strings.HasPrefix(name, "-"):
			i = at
		case attached && !strings.HasPrefix(value, "@"):
			s.value(Secret, i, from)
		default:
			operands = append(operands, i)
		}
	}
	switch verb := s.args[verb]; {
	case verb == "set" && len(operands) == 2, verb == "write" && s.args[0] == "chamber" && len(operands) == 3, verb == "encrypt_string" && len(operands) == 1:
		s.value(Secret, operands[len(operands)-1], 0)
	}
}

// ReadsSecret reports whether a command takes a secret on its standard input.
func ReadsSecret(args []string) bool {
	switch args[0] {
	case "chpasswd", "passwd", "smbpasswd", "htpasswd", "cryptsetup", "kinit":
		return true
	case "vercel":
		return slices.Contains(args, "env")
	case "sudo":
		return slices.ContainsFunc(args, func(arg string) bool {
			return arg == "--stdin" || len(arg) < 5 && strings.HasPrefix(arg, "-") && strings.Contains(arg, "S")
		})
	}
	return storeVerb(args) > 0 || slices.ContainsFunc(args, func(arg string) bool {
		return arg == "login" || strings.HasPrefix(arg, "--") &&
			(strings.HasSuffix(arg, "-stdin") || strings.HasPrefix(arg, "--passphrase-fd") || arg == "--with-token" || arg == "--with-api-key")
	})
}
