package shell_test

import (
	"slices"
	"strings"
	"testing"

	"approvalbot/internal/inspect/shell"
)

// runsRemoval reports whether the script holds the command "rm a".
func runsRemoval(script *shell.Script) bool {
	return slices.ContainsFunc(script.Commands, func(c *shell.Command) bool {
		return c.Name == "rm" && len(c.Args) > 1 && c.Args[1].S == "a"
	})
}

func TestTextThatReachesAShellIsCode(t *testing.T) {
	for _, text := range []string{
		"echo 'rm a' | sh", "echo rm a | sudo bash -s", `echo -e 'ls\nrm a' | sh`, "echo -n rm a 2>&1 | tee log | sh",
		`printf 'ls\nrm %s\n' b a | sh`, `printf '%-3s\n' ls 'rm a' | sh`, "cat <<E | sh\nrm a\nE", "{ echo 'if b; then'; echo 'rm a; fi'; } | sh",
		"echo 'rm a' | ssh h", "echo 'rm a' | ssh h bash", "echo 'rm a' | docker exec -i c sh", "echo 'rm a' | at now", "echo 'rm a' | su",
		"echo 'rm a' > f; sh f", "cat > f <<E\n#!/usr/bin/env bash\nrm a\nE\n./f", "echo 'rm a' >> f && . ./f",
		"tmux new -d -s n 'ls; rm a'", "tmux -L s new-window sh -c 'rm a'", `tmux new -d ls \; splitw 'rm a'`, "tmux -c 'rm a'",
		"tmux send-keys -t n C-c 'rm a' Enter", "tmux send rm Space a C-m", "screen -dmS n rm a", "screen -S n -X stuff 'rm a'",
		"fd -e o -x rm a", "fd -HX rm a", `fd -x ls \; -x rm a`, "b | xargs -I{} sh -c 'rm a'", "parallel rm a ::: b", "parallel ::: ls 'rm a'",
		"echo 'rm a' | parallel", "watch -n 1 'rm a'", "watch -x sh -c 'rm a'", "su bob -c 'rm a'", "gosu bob rm a",
		"concurrently -n b,c ls 'rm a'", "hyperfine --prepare='rm a' ls", "nodemon --exec 'rm a'", "ls | entr -s 'rm a'",
	} {
		if !runsRemoval(read(t, text)) {
			t.Errorf("%q: got no rm, want one", text)
		}
	}
}

func TestOtherTextIsNotCode(t *testing.T) {
	for _, text := range []string{
		"echo 'rm a'; sh", "echo 'rm a' | cat", "echo 'rm a' | sh f", "echo 'rm a' | sh -c cat", "echo 'rm a' > f | sh", "echo 'rm a' | wc | sh",
		"echo 'rm a' > f; sh g", "echo 'rm a' > f; python f", "cat > f <<E\n#!/usr/bin/python\nrm a\nE\n./f", "echo 'rm a' | ssh h cat",
		"tmux new -s 'rm a'", "tmux rename-window 'rm a'", "screen -S rm a", "fd rm a", "fd -ex rm a", "hyperfine -n 'rm a' ls",
	} {
		if runsRemoval(read(t, text)) {
			t.Errorf("%q: got an rm, want none", text)
		}
	}
}

func TestTextPipedToAnInterpreterIsForeign(t *testing.T) {
	python := read(t, "echo 'print(1)' | python3").Commands[1]
	if len(python.Foreign) != 1 || python.Foreign[0].S != "print(1)\n" {
		t.Errorf("got %v, want print(1)", python.Foreign)
	}
}

func TestRepeatedFormatIsBounded(t *testing.T) {
	text := "printf '" + strings.Repeat("a", 50_000) + "%s' " + strings.Repeat("b ", 50_000) + "| sh"
	unparsed := read(t, text).Unparsed
	if len(unparsed) != 1 || len(unparsed[0].S) > 5*shell.MaxParsed {
		t.Errorf("got %d unparsed texts, want one of bounded size", len(unparsed))
	}
}

func FuzzCodeIsTracedToItsSource(f *testing.F) {
	for _, text := range []string{`printf '%s\n%' "a $b" | sh`, "echo -e 'cd a' > f; ./f", `tmux send a Enter \; new b`, "fd -Hx a", "parallel ::: a"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		script, err := shell.Read(text)
		if err != nil {
			return
		}
		for _, c := range script.Commands {
			for _, w := range c.Args {
				for start, end := range w.Source(0, len(w.S)) {
					if start < 0 || end <= start || end > len(text) {
						t.Errorf("%q: %q is traced to %d:%d", text, w.S, start, end)
					}
				}
			}
		}
	})
}
