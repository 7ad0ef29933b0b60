package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"approvalbot/internal/admin/doctor"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/fakeapi"
)

// findings returns the checks that failed or warned, each of which must have a fix.
func findings(t *testing.T, b *Bot) string {
	var report doctor.Report
	r := b.Run("doctor", "--json")
	Check(json.Unmarshal([]byte(r.Stdout), &report))
	Lacks(t, r.Stdout, b.Telegram.Token())
	found := ""
	for _, c := range report.Checks {
		if c.Status == "fail" || c.Status == "warn" {
			found += c.Name + " " + string(c.Status) + ": " + c.Detail + "; " + c.Fix + "\n"
			Equal(t, c.Name+" has a fix", c.Fix != "", true)
		}
	}
	Equal(t, "exit status", r.Status == 1, strings.Contains(found, " fail: "))
	return found
}

func TestDoctorCatchesEachFault(t *testing.T) {
	t.Parallel()
	older := Build("./cmd/approvalbot", "approvalbot-older", "-ldflags=-X main.release=0.0.1")
	claude := func(old, with string) func(*Bot) {
		return func(b *Bot) {
			path := filepath.Join(b.Home, ".claude", "settings.json")
			Write(path, strings.Replace(Read(path), old, with, 1))
		}
	}
	codex := func(config string) func(*Bot) {
		return func(b *Bot) {
			b.Run("install", "codex", "--yes")
			Write(filepath.Join(b.Home, ".codex", "config.toml"), config)
		}
	}
	stop := func(b *Bot) { b.Stop(syscall.SIGTERM) }
	for _, c := range []struct {
		check, says string
		plant       func(*Bot)
	}{
		{"settings fail", "did you mean APPROVAL_TIMEOUT", func(b *Bot) { Write(filepath.Join(b.Dir, "config.env"), "APROVAL_TIMEOUT=5") }},
		{"token fail", "@BotFather", func(b *Bot) { b.Telegram.Revoke() }},
		{"token fail", "approvalbot setup", func(b *Bot) { stop(b); b.Env = append(b.Env, "TELEGRAM_BOT_TOKEN=") }},
		{"webhook fail", "deleteWebhook", func(b *Bot) { b.Telegram.SetWebhook("https://example.com/hook") }},
		{"rival_poller fail", "stop that poller", func(b *Bot) {
			always(b, "getUpdates", fakeapi.Fault{Status: 409})
			b.Telegram.Say(fakeapi.Typed{From: Stranger, Text: "hi"})
			b.Daemon.Await("rival_poller")
		}},
		{"delivery fail", "press Start", func(b *Bot) { b.Telegram.Block(Operator.ID); b.Hook("claude", Bash("make")).Wait() }},
		{"pairing fail", "approvalbot setup", func(b *Bot) { stop(b); b.Env = append(b.Env, "ALLOWED_USER_IDS="); b.Serve() }},
		{"pairing warn", "/away", func(b *Bot) { b.Say("/here") }},
		{"daemon fail", "approvalbot serve", stop},
		{"daemon fail", "version 0.0.1", func(b *Bot) {
			stop(b)
			cmd := b.Command("serve")
			cmd.Path = older
			Spawn(t, cmd).Await("ready")
		}},
		{"directories fail", "chmod 700", func(b *Bot) { Check(os.Chmod(filepath.Dir(b.LedgerPath()), 0o755)) }},
		{"directories fail", "chmod 600", func(b *Bot) { Check(os.Chmod(filepath.Join(b.Dir, "audit.key"), 0o644)) }},
		{"chain fail", "removed", func(b *Bot) { allow(t, b, "make"); Write(b.LedgerPath(), "") }},
		{"claude_hooks fail", "install claude", func(b *Bot) { b.Run("uninstall", "claude", "--yes") }},
		{"claude_hooks fail", "not this program", claude(Binary(), older)},
		{"claude_hooks fail", "another data directory", claude("/data", "/other")},
		{"claude_hooks fail", "disableAllHooks", claude("{", `{"disableAllHooks":true,`)},
		{"claude_hooks fail", "two cards", claude("{", `{"enabledPlugins":{"approvalbot@approvalbot":true},`)},
		{"claude_hooks fail", "on PATH", func(b *Bot) {
			Write(filepath.Join(b.Home, ".claude", "settings.json"), `{"enabledPlugins":{"approvalbot@approvalbot":true}}`)
		}},
		{"claude_hooks fail", "another data directory", claude("--data-dir ", "--data-dir=/other")},
		{"settings warn", "APPROVAL_DELAY", func(b *Bot) { b.Env = append(b.Env, "APPROVAL_DELAY=2h") }},
		{"claude_hooks fail", "line 1", claude("{", "{,")},
		{"codex_hooks warn", "install codex", func(b *Bot) { Check(os.Mkdir(filepath.Join(b.Home, ".codex"), 0o700)) }},
		{"claude_timeout fail", "after 60s", claude("86460", "60")},
		{"claude_mode warn", "auto mode", claude(`"defaultMode":"default"`, "")},
		{"codex_mode warn", "install codex --guard", codex(`approval_policy = "never"`)},
		{"codex_mode warn", "approvals_reviewer", codex("approval_policy = { granular = { rules = true } }\napprovals_reviewer = \"auto_review\"")},
		{"codex_hooks fail", "features.hooks", codex("[features]\nhooks = false")},
		{"rules fail", "rules.toml line 3", func(b *Bot) { Write(filepath.Join(b.Dir, "rules.toml"), "[[rule]]\ncommand = 'make'\nthen = 'maybe'") }},
		{"hub_link fail", "no route", func(b *Bot) {
			stop(b)
			b.Program("ssh", "echo no route >&2")
			b.Spawn(nil, "connect", "hub").Await("retrying")
		}},
	} {
		b := Start(t)
		Write(filepath.Join(b.Home, ".claude", "settings.json"), `{"permissions":{"defaultMode":"default"}}`)
		b.Run("install", "claude", "--yes")
		Equal(t, "before the fault", findings(t, b), "")
		c.plant(b)
		_, after, found := strings.Cut(findings(t, b), c.check+": ")
		if line, _, _ := strings.Cut(after, "\n"); !found || !strings.Contains(line, c.says) {
			t.Errorf("no %s with %q in:\n%s", c.check, c.says, findings(t, b))
		}
	}
}

func TestDoctorNeverPollsAndMakesNothing(t *testing.T) {
	t.Parallel()
	b := New(t)
	Contains(t, b.Run("doctor").Stdout, "@"+fakeapi.BotName, "fix: start it with")
	Equal(t, "polls", b.Telegram.Calls("getUpdates"), 0)
	Equal(t, "a data directory was made", Exists(b.Dir), false)
}
