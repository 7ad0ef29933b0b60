package shellquote_test

import (
	"os/exec"
	"strings"
	"testing"

	"approvalbot/internal/inspect/shellquote"
	. "approvalbot/test/kit"
)

func TestQuotesOnlyWhereNeeded(t *testing.T) {
	for want, args := range map[string][]string{
		`git commit -m 'it'\''s done'`: {"git", "commit", "-m", "it's done"},
		`env A=1 '' '=ls' if`:          {"env", "A=1", "", "=ls", "if"},
		`'A=1' x`:                      {"A=1", "x"},
		`'if' '$HOME' '*'`:             {"if", "$HOME", "*"},
	} {
		Equal(t, "Join", shellquote.Join(args...), want)
		Equal(t, "Visible", shellquote.Visible(args...), want)
	}
}

func TestVisibleSpellsOutWhatCannotBeSeen(t *testing.T) {
	Equal(t, "line", shellquote.Visible("echo", "a\nb", "\xff"), `echo $'a\nb' $'\xff'`)
}

func TestPortableKeepsBackslashesOutOfQuotes(t *testing.T) {
	Equal(t, "line", shellquote.Portable("ls", `a\b`), `'ls' 'a'\\'b'`)
}

func TestBashGetsEveryArgumentBack(t *testing.T) {
	words := []string{"", " ", "a b", "it's", `"`, `\`, `\'`, "$(echo)", "`echo`", "*", "~", "#", "a\nb", "\xff", "é", "{a,b}"}
	args := append([]string{"printf", `%s\0`}, words...)
	for _, line := range []string{shellquote.Join(args...), shellquote.Visible(args...), shellquote.Portable(args...)} {
		bash := exec.Command("bash", "-c", line)
		bash.Env = []string{}
		Equal(t, line, string(Must(bash.Output())), strings.Join(words, "\x00")+"\x00")
	}
}
