package secrets

import (
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
)

// An ArgSpan is a Span within one argument.
type ArgSpan struct {
	Arg int
	Span
}

// argScan collects the credentials in one argument vector.
type argScan struct {
	args      []string
	found     []ArgSpan
	explained []bool // the options that the table accounts for
}

// InArgs finds the credentials that their place in an argument vector gives away.
func InArgs(args []string) []ArgSpan {
	if len(args) == 0 {
		return nil
	}
	call := programs.Match(args)
	return InCall(&call)
}

// InCall is InArgs for a command that is already matched.
func InCall(call *programs.Call) []ArgSpan {
	s := argScan{args: call.Args, explained: make([]bool, len(call.Args))}
	s.clients(call)
	s.explainListed(call)
	s.namedOptions()
	if !call.Has(programs.NeverStores) {
		s.guesses()
	}
	s.settings(call.Program)
	s.stored(call)
	return s.found
}

// InOptions is the part of InArgs that options alone give away.
func InOptions(args []string) []ArgSpan {
	s := argScan{args: args, explained: make([]bool, len(args))}
	s.clients(nil)
	s.namedOptions()
	return s.found
}

// explainListed lets the table's word on an option outrank a guess from its name.
func (s *argScan) explainListed(call *programs.Call) {
	for _, part := range call.Parts {
		isWhole := part.Role == programs.Option && part.Text == s.args[part.Arg]
		isAttached := part.Role == programs.OptionValue && part.At > 0 && part.Kind.Is(programs.Value)
		if !part.Unsure && (isWhole && part.Kind != 0 || isAttached) {
			s.explained[part.Arg] = true
		}
	}
}

// isListedFlag reports whether a program named shortly before args[i] takes no value after that option.
func (s *argScan) isListedFlag(i int) bool {
	const reach = 16
	for _, word := range slices.Backward(s.args[max(0, i-reach):i]) {
		if kind := programs.Lookup(word).Options[s.args[i]]; kind != 0 {
			return kind.Is(programs.Flag)
		}
	}
	return false
}

// namedOptions finds the values of options whose names say that they are secret, in any program.
func (s *argScan) namedOptions() {
	for i, arg := range s.args {
		if s.explained[i] || !strings.HasPrefix(arg, "-") {
			continue
		}
		name, _, attached := strings.Cut(arg, "=")
		switch {
		case attached:
			s.named(name, i, len(name)+1)
		case len(arg) > 2 && s.operand(i+1) && namesSecret(name) && !s.isListedFlag(i):
			s.named(name, i+1, 0)
		}
	}
}

func (s *argScan) operand(i int) bool { return i < len(s.args) && !strings.HasPrefix(s.args[i], "-") }

// add records a span of args[i][from:].
func (s *argScan) add(i, from int, span Span) {
	s.found = append(s.found, ArgSpan{Arg: i, Span: span.Shifted(from)})
}

func (s *argScan) named(name string, i, from int) {
	if span, ok := Named(name, s.args[i][from:]); ok {
		s.add(i, from, span)
	}
}

func (s *argScan) value(kind Kind, i, from int) {
	if i >= len(s.args) {
		return
	}
	if span, ok := Value(s.args[i][from:], kind); ok {
		span.Kind = kind
		s.add(i, from, span)
	}
}

// settings finds NAME=value as a whole argument, "config set NAME value", and
// random text after a word that announces a credential.
func (s *argScan) settings(program *programs.Program) {
	configures := false
	namesUser := slices.ContainsFunc(s.args, isUserOption)
	for i, arg := range s.args {
		previous := s.args[max(0, i-1)]
		name, value, assigns := strings.Cut(arg, "=")
		switch {
		case assigns && skip(name, 0, inRun) == len(name):
			// With blanks it may be a command line, unless an option says it is a setting.
			isSetting := !strings.ContainsAny(value, " \t\n") || s.followsSettingOption(program, i)
			if isSetting && isOneValue(value) {
				s.named(name, i, len(name)+1)
			}
		case configures && s.operand(i) && !strings.ContainsAny(previous, "= "):
			if s.followsSecretKey(i) {
				s.named(previous, i, 0)
			}
		case lowerASCII(previous) == "bearer" && looksRandom(arg, 12):
			s.value(Token, i, 0)
		case isLoginToken(previous, arg):
			s.value(Token, i, 0)
		case namesUser && isPasswordOfUser(previous, arg):
			s.value(Password, i, 0)
		}
		if i > 0 && slices.Contains(configVerbs, lowerASCII(previous)) {
			configures = true
		}
	}
}

func isUserOption(arg string) bool {
	return arg == "-u" || arg == "-U" || arg == "--user" || arg == "--username"
}

func isPasswordOfUser(previous, arg string) bool {
	return (previous == "-p" || previous == "-P") && Generated(arg) && !strings.ContainsAny(arg, ":=")
}

// isOneValue is false of a value that goes on to another field, another line or a host.
func isOneValue(value string) bool {
	at := strings.LastIndexByte(value, '@')
	endsInHost := at >= 0 && IsHost(value[at+1:])
	return !endsInHost && !anotherField(value) && !strings.Contains(value, `\n`)
}

func (s *argScan) followsSettingOption(program *programs.Program, i int) bool {
	option := s.args[max(0, i-1)]
	if option == "-e" && slices.Contains(s.args[:min(i, 3)], "run") {
		return true
	}
	switch option[strings.LastIndexByte(option, '-')+1:] {
	case "env", "arg", "set", "string", "data", "urlencode", "literal", "form", "field", "var", "param", "parameter", "secret":
		return strings.HasPrefix(option, "-")
	}
	return program.Options[option].Is(programs.Setting)
}

// followsSecretKey reports whether the word before args[i] is the key of a secret setting, and not a verb or a noun.
func (s *argScan) followsSecretKey(i int) bool {
	key := s.args[i-1]
	_, sure := classify(key)
	isVerb := strings.HasPrefix(key, "set-")
	isNoun := key == "secret" && i <= 3
	namesStoredSecret := s.args[i-2] == "secret"
	return sure && !isVerb && !isNoun && !namesStoredSecret
}

// isLoginToken is true of opaque text after the words with which many programs take a token.
func isLoginToken(previous, arg string) bool {
	switch previous {
	case "login", "auth", "authenticate", "authtoken", "token":
		return Opaque(arg)
	case "-t", "-k":
		return Opaque(arg) && lowerASCII(arg) != arg
	}
	return false
}
