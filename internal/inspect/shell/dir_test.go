package shell_test

import (
	"strings"
	"testing"

	"approvalbot/internal/inspect/shell"
)

func read(t *testing.T, text string) *shell.Script {
	t.Helper()
	script, err := shell.Read(text)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return script
}

func describe(dir shell.Dir) string {
	switch {
	case dir.Elsewhere && dir.Unknown:
		return "elsewhere"
	case dir.Fresh && dir.Unknown:
		return "fresh"
	case dir.Unknown:
		return "unknown" + dir.Path
	case dir.Assumed:
		return "assumed " + dir.Path
	default:
		return dir.Path
	}
}

func TestDirOfCommand(t *testing.T) {
	for want, texts := range map[string][]string{
		"": {
			"x", "x; cd a", "(cd a); x", "cd a | x", "cd a & x", "echo $(cd a); x", "sh -c 'cd a'; x", "sudo cd a; x",
			"a || x", "for i in 1 2; do (cd a); x; done", "f() { x; }; f", "env -C a b; x", "/usr/bin/cd a; x", "cd a && b & x",
		},
		"a": {
			"cd a && x", "pushd a >/dev/null && x", "b && cd a && c | x", "cd a || exit 1; x", "cd -- 'a' && (x)", "env -C a x",
			"cd a && sh -c x", "cd a && echo $(x)", "sudo --chdir=a x", "cd a || { echo no; exit 1; }; x", "cd a && uv run x",
			`cd a && find . -exec x {} \;`, "cd a && if b; then x; fi", "env -C b -C a x", "cd a && npx x", "cd a && pnpm exec x",
		},
		"b/c": {`d=b; cd "$d/c" && x`, "d=b/c; env -C $d x"},
		"fresh": {
			"d=$(mktemp -d); cd $d; x", `cd "$(mktemp -d)" && b; x`, "cd $(mktemp -d); cd a; x", "d=$(mktemp -d); cd $d/a && x",
			"d=$(mktemp -d); cd $d/a || exit; x",
		},
		"a/../b":    {"cd a && cd ../b && x"},
		"/srv/a":    {"cd b && cd /srv/ && env -C a x"},
		"~":         {"cd && x", "cd a && cd ~ && x"},
		"~/a b":     {`cd ~/"a b" && x`},
		"assumed a": {"cd a; x", "cd a\nx", "cd a && b; x", "{ cd a; }; x", "eval 'cd a'; x", "builtin cd a; x", "! cd a && x"},
		"unknown": {
			"cd a || x", "cd a || b; x", "b || cd a; x", "b && cd a; x", "b || cd a && x", "cd a && b || x", "b | cd a; x",
			"if b; then cd a; fi; x", "if b; then cd a; else x; fi", "while b; do x; cd a; done", "case b in c) cd a;; esac; x",
			"f() { cd a; }; cd /b; f; x", "f() { x; }; cd a; f", "cd() { :; }; cd a; x", "alias cd=b; cd a; x", "trap x EXIT; cd a",
			"cd -; x", "pushd a; popd; x", "pushd; x", "pushd +1; x", "cd $a; x", "cd a*; x", "cd [a]; x", "cd -P a; x", "cd a b; x",
			"cd '~'; x", `cd \~/a; x`, "cd ~bob; x", "HOME=/a; cd; x", "sudo sh -c 'cd; x'", "CDPATH=/b cd a; x", "export CDPATH=/b; cd a; x",
			". ./env; x", `eval "$a"; x`, "eval 'if'; x", "$a b; x", `sh -c "$a; x"`, `find . -execdir x {} \;`, "sudo -i x",
			"su - bob -c x", "env --ch=a x", "env -C ../a x", "PAGER=x git log", "uv run --directory=a x",
			"pnpm -C a exec x", "pnpm -r exec x", "npx --workspace a x", "tmux new x", "echo x | sh", "concurrently x",
			"pnpm -F a exec x", "npm exec -w a x", "git submodule foreach x",
			"d=$(mktemp); cd $d; x", "d=$(mktemp -d); cd $d/a; x", "d=$(mktemp -d); cd $d/a && b; x", "cd $(mktemp -d); cd ..; x",
			"b && cd $(mktemp -d); x", "cd $(mktemp -d) || x", "cd $TMPDIR; x", "d=a; while b; do (cd $d; x); d=c; done",
			strings.Repeat("cd a; ", 2000) + "x",
		},
		"elsewhere": {"ssh h x", "ssh h 'cd /a && x'", "docker exec c x", "kubectl exec p -- x", "chroot /a x", "ssh h <<E\nx\nE"},
	} {
		for _, text := range texts {
			got := "missing"
			for _, command := range read(t, text).Commands {
				if command.Name == "x" {
					got = describe(command.Dir)
				}
			}
			if got != want {
				t.Errorf("%q: got %q, want %q", text, got, want)
			}
		}
	}
}

func TestDirOfRedirect(t *testing.T) {
	for text, want := range map[string]string{
		"cd a > f": "", "{ cd a; b; } > f": "", "cd a && b < f": "a", "cd a && ssh h b > f": "a",
		"ssh h 'b > f'": "elsewhere", "while b; do c > f; cd a; done": "unknown",
	} {
		if got := describe(read(t, text).Files[0].Dir); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
