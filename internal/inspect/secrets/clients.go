package secrets

import (
	"cmp"
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
)

// clients finds the passwords of the programs that take them under a name that does
// not say so. A client's name counts anywhere, since any program may be a wrapper, and
// its options reach to the next client's name. If whole is set, it is the match of all the arguments.
func (s *argScan) clients(whole *programs.Call) {
	start := -1
	for i, arg := range s.args {
		if strings.HasPrefix(arg, "-") {
			continue
		}
		program := programs.Lookup(arg)
		if !program.Has(programs.Client) {
			continue
		}
		if start >= 0 {
			call := programs.Match(s.args[start : i+1]) // the name may be the last option's value
			s.clientOptions(&call, start)
		}
		start = i
		s.clientOperands(program, i)
	}
	if whole != nil {
		s.clientOptions(whole, 0) // even past an operand that is spelled like a client's name
	}
	if start > 0 || start == 0 && whole == nil {
		call := programs.Match(s.args[start:])
		s.clientOptions(&call, start)
	}
}

// clientOptions finds the secrets in the options of a call that starts at args[offset].
func (s *argScan) clientOptions(call *programs.Call, offset int) {
	for p, part := range call.Parts {
		if part.Role != programs.OptionValue || !part.Kind.Is(programs.Secret) {
			continue
		}
		option := offset + call.Parts[p-1].Arg
		arg := offset + part.Arg
		const longestGroup = len("-abcde")
		if part.Unsure && (arg == option || len(s.args[option]) > longestGroup) {
			continue // more likely a word that happens to hold the letter
		}
		switch {
		case part.Kind.Is(programs.Cookies):
			spans, _ := cookies(nil, s.args[arg], part.At)
			for _, span := range spans {
				s.found = append(s.found, ArgSpan{Arg: arg, Span: span})
			}
		case part.Kind.Is(programs.Login | programs.PassSource):
			s.login(part, arg, cmp.Or(call.Program.Separator, ":"))
		case arg == option || s.operand(arg):
			s.value(Password, arg, part.At)
		}
		s.explained[option] = true
	}
}

func (s *argScan) login(value programs.Part, arg int, separator string) {
	user, password, split := strings.Cut(value.Text, separator)
	keyAsUser := looksRandom(user, 16) && !IsPath(user) && len(password) < 2
	if keyAsUser {
		s.add(arg, value.At, Span{End: len(user), Kind: Key})
	}
	if split && (value.Kind.Is(programs.Login) || user == "pass") {
		s.value(Password, arg, value.At+len(user)+len(separator))
	}
}

// clientOperands finds the passwords that the program at args[i] takes with no option.
func (s *argScan) clientOperands(program *programs.Program, i int) {
	const most = 12
	first := i + 1
	rest := s.args[first:min(len(s.args), first+most)]
	if len(rest) == 0 {
		return
	}
	for _, place := range program.Passwords {
		if i == 0 || !place.OnlyAsCommand {
			s.atPlace(place, rest, first)
		}
	}
	if program.Has(programs.Formats) && i == 0 {
		s.formatted(rest)
	}
	if program.Has(programs.InlineLogin) {
		for j, arg := range rest {
			login, _, _ := strings.Cut(arg, "@")
			if slash := strings.IndexByte(login, '/'); slash > 0 {
				s.add(first+j, 0, Span{Start: slash + 1, End: len(login), Kind: Password})
			}
		}
	}
}

// atPlace finds a password among words, which start at args[first].
func (s *argScan) atPlace(place programs.Place, words []string, first int) {
	last := len(words) - 1
	if place.Needs != "" && !programs.AnyMatches(words[:last], place.Needs) {
		return
	}
	switch {
	case place.Last:
		announced := strings.HasPrefix(place.Needs, "-") // by an option, so it may look like one itself
		if announced || s.operand(first+last) {
			s.value(Password, first+last, 0)
		}
	case place.Prefix != "":
		if at := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, place.Prefix) }); at >= 0 {
			s.value(Password, first+at, len(place.Prefix))
		}
	default:
		at := slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, place.After) })
		arg := first + at + 1 + place.Skip
		if at >= 0 && s.operand(arg) && !strings.Contains(s.args[arg], "=") {
			s.value(Password, arg, 0)
		}
	}
}

// formatted finds the values that a format such as "token=%s" names. The format is words[0] and args[1].
func (s *argScan) formatted(words []string) {
	for j, lead := range strings.SplitN(words[0], "%s", len(words)) {
		name := strings.TrimRight(lead, "=: \"'")
		if name != lead && j+1 < len(words) {
			start, end := nameBefore(name, len(name))
			s.named(name[start:end], j+2, 0)
		}
	}
}
