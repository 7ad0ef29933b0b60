package shell_test

import (
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"approvalbot/internal/inspect/shell"
)

// fieldsOf describes the arguments of the last rm, or else the last redirect.
func fieldsOf(t *testing.T, text string) string {
	script := read(t, text)
	var words []shell.Word
	for _, file := range script.Files {
		words = []shell.Word{file.Path}
	}
	for _, command := range script.Commands {
		if command.Name == "rm" || command.Name == "mv" {
			words = command.Args[1:]
		}
	}
	var all []string
	for _, word := range words {
		fields, known := script.Fields(word)
		if !known {
			return "unknown"
		}
		for _, field := range fields {
			switch {
			case field.Fresh:
				all = append(all, "fresh")
			case field.Glob != "":
				all = append(all, "glob "+field.Glob)
			case field.Home:
				all = append(all, "home "+field.Text)
			default:
				all = append(all, field.Text)
			}
		}
	}
	return strings.Join(all, "|")
}

func TestFields(t *testing.T) {
	for want, texts := range map[string][]string{
		"a": {
			"rm a", "X=a; rm $X", `X=a && rm "${X}"`, "export X=a; rm $X", "Y=a X=$Y; rm ${X:?}", "X=b; X=a; rm $X", "X=a; (X=b); rm $X",
			"b && X=a && rm $X", "X=a; sudo rm $X", "export X=a; bash -c 'rm $X'", "sh -c 'X=a; rm $X'", "X=a; b > $X", "X=a; eval 'rm $X'",
			"f() { local X=a; rm $X; }", "X=a; while b; do rm $X; done", "if b; then X=a; rm $X; fi", "set -euo pipefail; X=a; rm $X",
			"X=; rm $X a", "X=a; trap 'rm $X' EXIT", "X=a; b | rm $X", "b && X=a || exit; rm $X", "readonly X=a; rm $X", "X=a; read Y; rm $X",
		},
		"a|b":                {"rm {a,b}", "rm {a..b}", "X='a  b'; rm $X", `for f in a b; do rm "$f"; done`, "sudo bash -c 'rm {a,b}'"},
		"a/a|b/b":            {"for f in {a,b}; do g=$f/$f; rm $g; done"},
		"{}|stash@{0}|{a,b}": {`rm {} stash@{0} "{a,b}"`},
		"*.txt":              {`rm "*.txt"`, `rm \*.txt`, `X=*.txt; rm "$X"`},
		"glob *.txt":         {"rm *.txt", `X="*.txt"; rm $X`, `for f in *.txt; do rm "$f"; done`},
		"glob [ab].txt":      {"rm [ab].txt"},
		`glob a\*/*`:         {`d='a*'; rm "$d"/*`},
		"home ~/a":           {"rm ~/a", `rm "$HOME/a"`, "X=~/a; rm $X", "sudo rm ~/a", "bash -c 'rm ~/a'", "rm ${HOME:?}/a"},
		"~/a":                {`rm "~/a"`, `X='~/a'; rm $X`},
		"./a":                {"rm $PWD/a", `cd b && rm "$(pwd)/a"`, "X=$PWD; rm $X/a"},
		"/tmp/a":             {"rm $TMPDIR/a", "rm ${TMPDIR:-/tmp}/a"},
		"glob /tmp/a-*":      {"rm /tmp/a-$$", "X=/tmp/a-$(date +%s); rm $X", `rm "/tmp/a-$RANDOM"`},
		"fresh": {
			"d=$(mktemp -d); rm $d", `d="$(mktemp)" && rm "$d"`, "d=`mktemp -d /tmp/a.XXXX`; rm $d/*", `d=$(mktemp -d); trap 'rm "$d"' EXIT; cd $d`,
		},
		"unknown": {
			"rm $X", "rm $1", "rm $(b)", "rm ~bob", "rm ~+", "rm a=~/b", "rm {1..5000}", "b && X=a; rm $X", "b || X=a && rm $X", "(X=a); rm $X",
			"X=a | b; rm $X", "X=a & rm $X", "X=b; b | X=a; rm $X", "if b; then X=a; fi; rm $X", "if b; then X=a; else rm $X; fi",
			"case b in c) X=a;; d) rm $X;; esac", "X=a; while b; do rm $X; X=c; done", "X=a; while b; do X=c; done; rm $X", "X=a; read X; rm $X",
			"X=a; unset X; rm $X", "X=a; X+=b; rm $X", "X=a; X[0]=b; rm $X", "X=a; X=(b); rm $X", `X=a; eval "$b"; rm $X`, "X=a; . b; rm $X",
			"X=a; IFS=a; rm $X", "set -f; rm *", "shopt -s dotglob; rm *", "GLOBIGNORE=a; rm *", "bash -O dotglob -c 'rm *'", "X=a rm $X",
			"X=a; bash -c 'rm $X'", "export X=a; sudo bash -c 'rm $X'", "sudo sh -c 'rm ~/a'", "HOME=$b; rm ~/a", "sh -c 'rm {a,b}'",
			"f() { X=b; }; X=a; f; rm $X", "X=a; f() { rm $X; }; X=b; f", "X=1; ((X++)); rm $X", "X=1; : $((X=2)); rm $X", "X=; : ${X:=b}; rm $X",
			"X=a; printf -v X b; rm $X", "declare -n X=Y; X=a; Y=b; rm $X", "local X=a; rm $X", "X=a; rm ${X%a}", "X=a; rm $X{b,c}",
			"for f in a b; do :; done; rm $f", "for f in a b; do mv c $f; done", "for f in *; do rm $f; done", `for f in *; do rm "$f.b"; done`,
			"for f; do rm $f; done", "X=$PWD; cd b; rm $X/a", "env -C b rm $PWD/a", "rm $PWD", "rm $TMPDIR/*", "rm a-$$", "rm ${HOME}a",
			"d=$(mktemp -d); rm $d/../a", "d=$(mktemp -d a); rm $d/*", "mktemp() { b; }; d=$(mktemp); rm $d", `bash -c "rm $X"`, "b | xargs rm",
			"X=a; " + strings.Repeat("X=$X$X; ", 60) + "rm $X",
		},
	} {
		for _, text := range texts {
			if got := fieldsOf(t, text); got != want {
				t.Errorf("%q: got %q, want %q", text, got, want)
			}
		}
	}
}

func TestKnownFieldsAreWhatBashPasses(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	word := func() (text string) {
		for range 1 + random.IntN(4) {
			text += pick("a", "b/", "{", "}", ",", "..", "1", "{a,b}", "{,c}", "{1..3}", "{08..10}", "{a,{b,c}d}", "{}", "~", "~/", "*", "[", "]",
				`\ `, `\*`, `\{`, `\,`, `""`, `'c d'`, `" "`, `"\$\a"`, "$X", "${X}", `"$X"`, "$Y", `"a$Y"`, "$HOME", "${Y:-z}", "=", ":")
		}
		return text
	}
	step := func() string {
		set := pick("X=", "Y=") + word()
		return pick(set, set, set, "export "+set, "true && "+set, "false && "+set, "true || "+set, "("+set+")", "{ "+set+"; }", set+" true",
			"if false; then "+set+"; fi", "for i in 1 2; do "+set+"; done", "f() { "+set+"; }", "f", "unset X", set+" | true", "X+=a")
	}
	var program strings.Builder
	var texts, said []string
	for range 3000 {
		text := "X=x; Y=' y  z'; " + step() + "; " + step() + "; show " + word()
		script := read(t, text)
		at := slices.IndexFunc(script.Commands, func(c *shell.Command) bool { return c.Name == "show" })
		if at < 0 {
			continue
		}
		fields, known := script.Fields(script.Commands[at].Args[1])
		if !known {
			continue
		}
		line := ""
		for _, field := range fields {
			if field.Home {
				field.Text = "/no-home" + field.Text[1:]
			}
			line += "<" + field.Text + ">"
		}
		texts = append(texts, text)
		said = append(said, line)
		program.WriteString("f() { :; }; unset X Y; " + text + "\n")
	}
	bash := exec.CommandContext(t.Context(), "bash")
	bash.Dir = t.TempDir()
	bash.Env = []string{"HOME=/no-home"}
	bash.Stdin = strings.NewReader(`set -f; show() { for a; do printf '<%s>' "$a"; done; echo; }` + "\n" + program.String())
	out, err := bash.Output()
	passed := strings.Split(string(out), "\n")
	if err != nil || len(passed) != len(said)+1 || len(said) < 1000 {
		t.Fatalf("%d lines for %d known words: %v", len(passed)-1, len(said), err)
	}
	for i, text := range texts {
		if said[i] != passed[i] {
			t.Errorf("%s: got %s, bash passes %s", text, said[i], passed[i])
		}
	}
}
