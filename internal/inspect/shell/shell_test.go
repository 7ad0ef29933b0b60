package shell_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"approvalbot/internal/inspect/shell"
)

func TestReadFindsEveryCommand(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"a | b && c; d", "a b c d"},
		{"echo $(a) `b`", "a b echo"},
		{"echo '$(a)' # b", "echo"},
		{`/bin/r\m x`, "rm"},
		{"sudo -u root env A=1 timeout 5 make", "sudo env timeout make"},
		{"bash -lc 'a; b'", "bash a b"},
		{"ssh -p 22 host 'a | b'", "ssh a b"},
		{"sh <<EOF\na\nEOF", "sh a"},
		{"cat <<EOF\na\nEOF", "cat"},
		{`find . -exec a {} \; -exec b {} +`, "find a b"},
		{"command -v rm", "command"},
	} {
		script, err := shell.Read(test.text)
		if err != nil {
			t.Fatalf("%q: %v", test.text, err)
		}
		var names []string
		for _, command := range script.Commands {
			names = append(names, command.Name)
		}
		if got := strings.Join(names, " "); got != test.want {
			t.Errorf("%q: got %q, want %q", test.text, got, test.want)
		}
	}
}

func TestReadRefusesDeepNesting(t *testing.T) {
	_, err := shell.Read(strings.Repeat("sudo ", 2*shell.MaxDepth) + "ls")
	if !errors.Is(err, shell.ErrTooDeep) {
		t.Errorf("got %v, want %v", err, shell.ErrTooDeep)
	}
}

func TestSkimLooksPastWrappers(t *testing.T) {
	var got []string
	for call := range shell.Skim(`if A=1 sudo -u root rm x; then bash -c "ls`) {
		got = append(got, call.Args[0])
	}
	if want := []string{"sudo", "rm", "bash", "ls"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSplitTakesOnlyLiteralWords(t *testing.T) {
	for text, want := range map[string][]string{
		`a 'b c' d\ e`: {"a", "b c", "d e"},
		"a $b":         nil, "a *": nil, "a > b": nil, "a; b": nil, "A=1 b": nil, "a 'b": nil,
	} {
		if got := shell.Split(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
