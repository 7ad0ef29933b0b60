package secrets

import (
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
)

// storeVerb returns the index of the verb in a command that stores a secret, or else 0.
// Such commands are known by a noun and a verb among their first words, whatever the program.
func storeVerb(call *programs.Call) int {
	if call.Has(programs.NeverStores) {
		return 0
	}
	head := call.Args[:min(len(call.Args), 8)]
	verb := slices.IndexFunc(head, func(word string) bool { return slices.Contains(storeVerbs, word) })
	if verb < 0 || !slices.ContainsFunc(head, namesStore) {
		return 0
	}
	return verb
}

var (
	storeVerbs = []string{
		"set", "put", "create", "add", "write", "update", "patch", "store", "insert", "import", "edit", "encrypt_string",
		"put-parameter", "create-secret", "put-secret-value", "update-secret",
	}
	storeNouns = []string{"secret", "secrets", "secretsmanager", "keyvault", "user-secrets", "ssm", "--secret", "variable"}
	// storeOptions take the value that is stored.
	storeOptions = []string{"--value", "--body", "-b", "--secret-string", "--secret-binary", "--data", "--plaintext", "--text"}
)

func namesStore(word string) bool {
	return slices.Contains(storeNouns, word) || !strings.Contains(word, "/") && programs.Lookup(word).Has(programs.Stores)
}

// stored finds every value given to a command that stores secrets.
func (s *argScan) stored(call *programs.Call) {
	verb := storeVerb(call)
	if verb == 0 {
		return
	}
	var operands []int
	for i := verb + 1; i < len(s.args); i++ {
		name, value, attached := strings.Cut(s.args[i], "=")
		at, from := i+1, 0 // where an option's value starts
		if attached {
			at, from = i, len(name)+1
		}
		switch {
		case name == "--from-literal" && at < len(s.args):
			s.value(Secret, at, from+strings.IndexByte(s.args[at][from:], '=')+1)
			i = at
		case slices.Contains(storeOptions, name):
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
	if len(operands) > 0 && len(operands) == operandsWithSecret(call, s.args[verb]) {
		s.value(Secret, operands[len(operands)-1], 0)
	}
}

// operandsWithSecret returns how many operands a verb has when the last is the secret.
func operandsWithSecret(call *programs.Call, verb string) int {
	switch verb {
	case "set":
		return 2
	case "encrypt_string":
		return 1
	}
	return call.Innermost().StoredSecret
}

// ReadsSecret reports whether a command takes a secret on its standard input.
func ReadsSecret(call *programs.Call) bool {
	if call.Has(programs.ReadsSecret) || call.HasOption(programs.SecretOnInput) {
		return true
	}
	return storeVerb(call) > 0 ||
		programs.AnyMatches(call.Args, "login", "--*-stdin", "--stdin-pass*", "--passphrase-fd*", "--with-token", "--with-api-key")
}
