package secrets

import (
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
)

// guesses finds passwords in the arguments of any program, by habits that many share.
// A habit proves little, so the value must also look like a password.
func (s *argScan) guesses() {
	namesUser := slices.ContainsFunc(s.args, isUserOption)
	const reach = 3 // how many words after "login" or "passwd" the password may stand
	announced := -reach - 1
	isAnyClient := programs.HasHole(s.args[0])
	for i, arg := range s.args {
		previous := s.args[max(0, i-1)]
		switch {
		case i == 0, s.explained[i]:
		case strings.HasPrefix(arg, "-"):
			s.guessOption(i, namesUser || announced >= 0)
			if isAnyClient {
				s.optionOfAnyClient(i)
			}
		case strings.HasPrefix(arg, "/"):
			s.slashOption(i)
		case strings.Contains(arg, "@"):
			s.loginAtHost(i)
		case i-announced <= reach && !strings.HasPrefix(previous, "-") && looksChosen(arg):
			s.value(Password, i, 0)
		}
		if announcesPassword(arg) {
			announced = i
		}
	}
}

// optionOfAnyClient reads the option at args[i] of a program whose name is computed, and so may be any client.
func (s *argScan) optionOfAnyClient(i int) {
	const shortest = 6
	name := s.args[i][:min(len(s.args[i]), len("-p"))]
	at, from := i, len(name) // where the value starts
	if name == s.args[i] && s.operand(i+1) {
		at, from = i+1, 0
	}
	value := s.args[at][from:]
	followsUser := programs.AnyMatches(s.args[:min(len(s.args), 16)], "-u*", "-U*", "--user*")
	switch {
	case name == "-u" && strings.Contains(value, ":") && strings.Trim(value, "0123456789:") != "":
		s.value(Password, at, from+strings.IndexByte(value, ':')+1)
	case name != "-p" && name != "-P" && name != "-a" && name != "-w", len(value) < shortest, strings.Contains(value, ":"):
	case followsUser && name == "-p", alternations(value) > 0 && len(value) > shortest:
		s.value(Password, at, from)
	}
}

// guessOption reads the option at args[i]. In a command that logs in, more options may take a password.
func (s *argScan) guessOption(i int, logsIn bool) {
	name, _, attached := strings.Cut(s.args[i], "=")
	at, from := i+1, 0 // where the value starts
	switch {
	case attached:
		at, from = i, len(name)+1
	case len(name) > 2 && isOneOf(name[1], "pPuU") && !isLower(name[2]):
		name = name[:2]
		at, from = i, len(name)
	case !s.operand(at):
		return
	}
	value := s.args[at][from:]
	switch {
	case isLoginOption(name) && strings.ContainsAny(value, ":%"):
		password := strings.IndexAny(value, ":%") + 1
		if looksChosen(value[password:]) {
			s.value(Password, at, from+password)
		}
	case name == "-p", name == "-P", logsIn && slices.Contains([]string{"-w", "-W", "-a", "-s", "-x", "-k", "-t"}, name):
		if looksChosen(value) {
			s.value(Password, at, from)
		}
	}
}

func isLoginOption(name string) bool {
	return isUserOption(name) || name == "-a" || name == "-A" ||
		hasAnySuffix(name, "-user", "login", "auth", "account", "-basic", "-digest", "-ntlm", "-cred", "userpass", "userpwd")
}

// slashOption reads /password:value, as programs from Windows spell an option.
func (s *argScan) slashOption(i int) {
	name, _, found := strings.Cut(s.args[i][1:], ":")
	if kind, _ := classify(name); found && kind == Password && consistsOf(name, inRun) {
		s.named(name, i, len("/:")+len(name))
	}
}

// loginAtHost reads user:password@host.
func (s *argScan) loginAtHost(i int) {
	arg := s.args[i]
	login := arg[:strings.LastIndexByte(arg, '@')]
	user, password, _ := strings.Cut(login, ":")
	if consistsOf(user, alnumOr(`._-/\`)) && looksChosen(password) {
		s.add(i, 0, Span{Start: len(user) + 1, End: len(login), Kind: Password})
	}
}

// announcesPassword is true of a program or a verb such as login, vncpasswd or set-token.
func announcesPassword(word string) bool {
	isName := !strings.HasPrefix(word, "-") && consistsOf(word, alnumOr("_-:"))
	namesCredential := hasAnySuffix(word, passwordEndings...) || hasAnySuffix(word, keyEndings...) || hasAnySuffix(word, "token", "api-key")
	return isName && (namesCredential || slices.Contains(credentialVerbs, word))
}

// looksChosen is true of a word that meets the usual rules for a password: eight
// characters, both cases and a digit. Paths, lists, addresses and settings are not.
func looksChosen(word string) bool {
	if len(word) < 8 || !consistsOf(word, alnumOr("!@#$%^&*_+-?~")) || isReference(word) {
		return false
	}
	return strings.ContainsAny(word, "0123456789") && strings.ToLower(word) != word && strings.ToUpper(word) != word
}
