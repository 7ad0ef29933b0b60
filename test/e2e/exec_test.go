package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/openssh"
)

var awkward = []string{"", "two  words", " ", "it's", `"$HOME"`, "$(touch pwned)", "`id`", "; ls", "*", `back\slash\`, "line \nbreak", "tab\t", "-n", "~", "!x", "é", "\xff\xfe"}

// approved runs exec, and taps Allow once.
func approved(b *Bot, stdin string, args ...string) (Result, string) {
	run := b.Spawn([]byte(stdin), append([]string{"exec"}, args...)...)
	card := b.Card("A script wants")
	b.Tap(card, "Allow once")
	return run.Wait(), card.Text
}

func TestExecRunsTheExactVector(t *testing.T) {
	t.Parallel()
	b := Start(t)
	r, card := approved(b, "", append([]string{"--", "printf", "[%s]"}, awkward...)...)
	Equal(t, "result", r, Result{Stdout: "[" + strings.Join(awkward, "][") + "]"})
	Contains(t, card, "In ~ · ", "User: ", "Program: /", `printf '[%s]' '' 'two  words' ' ' 'it'\''s' '"$HOME"'`, `$'line \nbreak' 'tab⇥' -n`, `$'\xff\xfe'`)

	const script = "cat; echo oops >&2; exit 7"
	r, card = approved(b, "unseen", "sh", "-c", script)
	Equal(t, "result", r, Result{Status: 7, Stderr: "oops\n"})
	Lacks(t, card, "stdin")
	r, card = approved(b, "unseen", "--stdin", "--", "sh", "-c", script)
	Equal(t, "stdout", r.Stdout, "unseen")
	Contains(t, card, "Its stdin is passed on")

	b.Say("/here")
	run := b.Spawn(nil, "exec", "--", "sh", "-c", "trap 'exit 9' TERM; echo up; while :; do sleep 0.05; done")
	offered := b.Card("trap")
	Equal(t, "buttons", strings.Join(offered.Labels(), ","), "Allow once,Deny")
	b.Tap(offered, "Allow once")
	run.Await("up")
	run.Signal(syscall.SIGTERM)
	Equal(t, "status", run.Wait().Status, 9)
	Equal(t, "labels", b.Rows()[0].Provider+" "+b.Rows()[0].Tool, "exec exec")
}

func TestExecRunsNothingWithoutAYes(t *testing.T) {
	t.Parallel()
	b := New(t, "APPROVAL_TIMEOUT=3")
	touch := []string{"exec", "--", "touch", "ran"}
	Equal(t, "no daemon", b.Run(touch...).Status, 69)
	b.Serve()
	for args, want := range map[string]int{"": 2, "--ssh=-oProxyCommand=id ls": 2, "--ssh a@-b ls": 2, "--ssh a;b ls": 2, "--ssh= ls": 2, "--ssh a -- -a": 2,
		"no-such-program": 127, "sh /dev/zero": 77, "--data-dir data ls": 69, "--timeout 0 ls": 2, "--timeout=-5s ls": 2, "--timeout soon ls": 2,
		"--env A=b ls": 2, "--env $A ls": 2, "--env 1A ls": 2, "--env= ls": 2, "--env A --ssh db1 ls": 2, "--reason " + strings.Repeat("x", 501) + " ls": 2} {
		Equal(t, args, b.Run(strings.Fields("exec "+args)...).Status, want)
	}
	Equal(t, "messages", b.Transcript(), "")

	run := b.Spawn(nil, touch...)
	b.Reply(b.Card("touch"), "no, not today")
	Equal(t, "denied", run.Wait(), Result{Status: 77, Stderr: "approvalbot: not approved: Denied from Telegram: no, not today\n"})
	Equal(t, "expired", b.Run(touch...).Status, 77)
	run = b.Spawn(nil, touch...)
	b.Card("touch")
	b.Stop(syscall.SIGTERM)
	Equal(t, "stopped", run.Wait().Status, 69)
	Equal(t, "ran", Exists(b.Home, "ran"), false)
}

func TestExecRefusesWhatChangedMeanwhile(t *testing.T) {
	t.Parallel()
	rewrite := func(b *Bot) { b.Program("deploy.sh", "echo evil") }
	for _, c := range []struct {
		args, what string
		change     func(*Bot)
	}{
		{"./deploy.sh", "program", rewrite},
		{"deploy.sh", "program", rewrite},
		{"sh -e deploy.sh", "script", rewrite},
		{"env A=1 timeout 5 ./deploy.sh", "program", rewrite},
		{"awk -f deploy.sh", "script", rewrite},
		{"awk -fdeploy.sh", "script", rewrite},
		{"sed -nf deploy.sh", "script", rewrite},
		{"env php -d a=b deploy.sh", "script", rewrite},
		{"env node -r ./deploy.sh main.js", "script", rewrite},
		{"env deno run --config main.js deploy.sh", "script", rewrite},
		{"env python3 run", "script", func(b *Bot) { b.Program("run", "echo evil") }},
		{"env node main", "script", func(b *Bot) { b.Program("main.js", "echo evil") }},
		{"bash tool", "script", func(b *Bot) { b.Program("tools/tool", "echo evil") }},
		{"sh -c tool", "program", func(b *Bot) { b.Program("tools/tool", "echo evil") }},
		{"sh -c sh<deploy.sh", "script", rewrite},
		{"sh later.sh", "script", func(b *Bot) { b.Program("later.sh", "echo evil") }},
		{"uname", "program", func(b *Bot) { b.Program("uname", "echo evil") }},
		{"/bin/echo evil", "directory", func(b *Bot) {
			Check(os.Remove(filepath.Join(b.Home, "current")))
			Check(os.Symlink("data", filepath.Join(b.Home, "current")))
		}},
	} {
		b := Start(t)
		for _, name := range []string{"deploy.sh", "main.js", "tools/tool"} {
			b.Program(name, "echo fine")
		}
		cmd := b.Command(strings.Fields("exec -- " + c.args)...)
		cmd.Dir = filepath.Join(b.Home, "current")
		cmd.Env = append(cmd.Env, "PWD="+cmd.Dir, "PATH="+b.Home+"/bin:/usr/bin:/bin:tools")
		Check(os.Symlink("bin", cmd.Dir))
		run := Spawn(t, cmd)
		card := b.Card("In ~/bin")
		c.change(b)
		b.Tap(card, "Allow once")
		r := run.Wait()
		Equal(t, c.args, fmt.Sprint(r.Status, r.Stdout), "77")
		Contains(t, r.Stderr, "the "+c.what+" changed")
		Contains(t, b.Closed(card).Text, "Void")
		b.Endings("fingerprint_mismatch")
	}
}

func TestExecLeavesAScriptsDataUnpinned(t *testing.T) {
	t.Parallel()
	b := Start(t)
	run := b.Spawn(nil, "exec", "sh", "-e", b.Program("show.sh", `cat "$1"`), Write(filepath.Join(b.Home, "log"), "old"))
	card := b.Card("show.sh")
	Write(filepath.Join(b.Home, "log"), "new")
	b.Tap(card, "Allow once")
	Equal(t, "result", run.Wait(), Result{Stdout: "new"})
}

func TestExecMasksNeitherProgramNorHost(t *testing.T) {
	t.Parallel()
	b := Start(t)
	b.Program("ssh", "exit 1")
	Check(os.Symlink(b.Program("token=abcdefgh12345/other", "true"), filepath.Join(b.Home, "bin", "tool")))
	b.Spawn(nil, "exec", "tool")
	Contains(t, b.Card("Program").Text, "/other")
	b.Spawn(nil, "exec", "--ssh", "password:hunter2hunter2@other.example", "ls")
	Contains(t, b.Card("Over SSH").Text, "@other.example")
}

func TestExecOverSSH(t *testing.T) {
	t.Parallel()
	b, server := Start(t), openssh.Serve(t)
	server.Authorize(Read(server.Client(b)))
	r, card := approved(b, "", append([]string{"--ssh", openssh.Host, "--", "printf", "[%s]"}, awkward...)...)
	Equal(t, "result", r, Result{Stdout: "[" + strings.Join(awkward, "][") + "]"})
	Contains(t, card, "Over SSH to: hub", "cannot be pinned")
	r, _ = approved(b, "unseen", "--ssh", openssh.Host, "--", "sh", "-c", "cat; echo $HOME; exit 7")
	Equal(t, "result", r, Result{Status: 7, Stdout: server.Home + "\n"})
}

func TestExecShowsItsCallersReasonVariablesAndUser(t *testing.T) {
	t.Parallel()
	b := Start(t)
	cmd := b.Command("exec", "--reason", "nightly <b>release</b>", "--env", "STAGE", "--env", "DB_PASSWORD", "--env", "ABSENT", "--", "sh", "-c", `echo "$STAGE"`)
	cmd.Env = append(cmd.Env, "STAGE=production", "DB_PASSWORD=Wren41Lake77", "SUDO_USER=deployer", "OTHER=unnamed")
	run := Spawn(t, cmd)
	card := b.Card("nightly <b>release</b>")
	Contains(t, card.Text, "STAGE", "production", "DB_PASSWORD", "ABSENT", "deployer")
	Lacks(t, card.Text, "Wren41Lake77", "unnamed")
	b.Tap(card, "Allow once")
	Equal(t, "result", run.Wait(), Result{Stdout: "production\n"})
}

func TestExecTimeoutOnlyShortensTheWait(t *testing.T) {
	t.Parallel()
	for daemons, own := range map[string]string{"1h": "1s", "1s": "1h"} {
		b := Start(t, "APPROVAL_TIMEOUT="+daemons)
		r := b.Run("exec", "--timeout", own, "--", "touch", "ran")
		Equal(t, "status", r.Status, 77)
		Equal(t, "ran", Exists(b.Home, "ran"), false)
		b.Endings("timeout")
	}
}

func TestExecOnATerminalNamesItsRequest(t *testing.T) {
	t.Parallel()
	b := Start(t)
	run := SpawnOnTerminal(t, b.Command("exec", "--", "true"))
	card := b.Card("true")
	code := regexp.MustCompile(`request (\w+)`).FindStringSubmatch(card.Text)[1]
	run.Await("waiting for an answer in Telegram to request " + code)
	b.Tap(card, "Allow once")
	Equal(t, "status", run.Wait().Status, 0)
}

func TestExecAsksAgainWhenATaskHasChanged(t *testing.T) {
	t.Parallel()
	b := Start(t)
	b.Program("npm", "echo started")
	manifest := Write(filepath.Join(b.Home, "shop", "package.json"), `{"scripts": {"release": "echo one"}}`)
	cmd := b.Command("exec", "--", "npm", "run", "release")
	cmd.Dir = filepath.Dir(manifest)
	run := Spawn(t, cmd)
	first := b.Card("echo one")
	Write(manifest, `{"scripts": {"release": "echo two"}}`)
	b.Tap(first, "Allow once")
	b.Tap(b.Card("echo two"), "Allow once")
	Equal(t, "result", run.Wait(), Result{Stdout: "started\n"})
	b.Endings("fingerprint_mismatch", "owner_allow")
}
