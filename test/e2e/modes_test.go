package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"approvalbot/internal/admin/install"
	"approvalbot/internal/config"
	. "approvalbot/test/kit"
)

const (
	claudeNeverAsks = `{"permissions":{"defaultMode":"dontAsk"}}`
	codexNeverAsks  = "approval_policy = \"never\"\n"
)

// withEveryAgent returns a bot whose machine seems to have every agent, two of them in a mode that never asks.
func withEveryAgent(t *testing.T) *Bot {
	b := New(t)
	for _, name := range install.Names() {
		b.Program(name, "exit 1")
	}
	Write(filepath.Join(b.Home, ".claude", "settings.json"), claudeNeverAsks)
	Write(filepath.Join(b.Home, ".codex", "config.toml"), codexNeverAsks)
	return b
}

func modesAreUnchanged(t *testing.T, b *Bot) {
	t.Helper()
	Contains(t, Read(b.Home, ".claude", "settings.json"), `"dontAsk"`)
	Equal(t, "Codex's settings", Read(b.Home, ".codex", "config.toml"), codexNeverAsks)
}

func TestUnattendedSetupFitsAScreenAndChangesNoMode(t *testing.T) {
	t.Parallel()
	b := withEveryAgent(t)
	p := SpawnOnTerminal(t, b.Command("setup", "--yes", "--no-service"))
	r := p.Wait()
	Equal(t, r.Stdout, r.Status, 0)
	Equal(t, "it fits 24 lines:\n"+r.Stdout, strings.Count(r.Stdout, "\n") <= 24, true)
	Contains(t, r.Stdout, "calls are refused")
	Contains(t, Read(b.Home, ".claude", "settings.json"), "hook claude --guard")
	Lacks(t, r.Stdout, "hook claude")
	modesAreUnchanged(t, b)

	Contains(t, withEveryAgent(t).Run("setup", "--yes", "--no-service", "--details").Stdout, "hook claude", "hook codex")
}

// These are the answers of a script that knows two agents and no question about the guard.
func TestPipedAnswersKeepTheirQuestions(t *testing.T) {
	t.Parallel()
	b := withEveryAgent(t)
	const diffs, delay, claude, codex, service, testCard = "y\n", "5s\n", "y\n", "y\n", "n\n", "n\n"
	r := b.Spawn([]byte(diffs+delay+claude+codex+service+testCard), "setup", "--agents", "claude,codex").Wait()
	Equal(t, r.Stdout+r.Stderr, r.Status, 0)
	Equal(t, "questions", strings.Count(r.Stdout, "? ["), 6)
	Contains(t, Read(b.Home, ".claude", "settings.json"), "hook claude")
	Contains(t, Read(b.Home, ".codex", "hooks.json"), "hook codex")
	Lacks(t, Read(b.Home, ".codex", "hooks.json"), "--guard")
	modesAreUnchanged(t, b)
}

func TestPipedSetupAsksAboutEveryAgent(t *testing.T) {
	t.Parallel()
	r := withEveryAgent(t).Spawn([]byte("y\n5s\n"+strings.Repeat("n\n", 8)), "setup").Wait()
	Contains(t, r.Stdout, "for Claude Code", "for Codex", "for OpenCode", "for Copilot CLI")
}

func TestSetupAfterAnUpgradeGuardsOnlyOnAYes(t *testing.T) {
	t.Parallel()
	b := withEveryAgent(t)
	b.Run("install", "claude", "--yes")
	b.Run("install", "codex", "--yes")
	Contains(t, b.Run("setup", "--yes", "--no-service").Stdout, "install claude --guard", "install codex --guard")

	p := SpawnOnTerminal(t, b.Command("setup", "--no-service", "--agents", "claude,codex"))
	p.Answer("May diffs", "\n")
	p.Answer("guard on for Claude Code", "n")
	p.Answer("guard on for Codex", "")
	p.Answer("hooks for Codex", "")
	p.Answer("Send a test card", "n")
	Equal(t, "status", p.Wait().Status, 0)
	Lacks(t, Read(b.Home, ".claude", "settings.json"), "--guard")
	Contains(t, Read(b.Home, ".codex", "hooks.json"), "--guard")
	modesAreUnchanged(t, b)

	Contains(t, b.Run("setup", "--yes", "--no-service", "--guard").Stdout, "Copilot CLI cannot be guarded")
	Contains(t, Read(b.Home, ".claude", "settings.json"), "--guard")
}

func TestUninstallAllGoesOnPastAFault(t *testing.T) {
	t.Parallel()
	b := withEveryAgent(t)
	for _, target := range append(install.Names(), "service") {
		b.Run("install", target, "--yes")
	}
	settings := filepath.Join(b.Home, ".claude", "settings.json")
	installed := Read(settings)
	Contains(t, b.Run("uninstall", "all").Stderr, "--yes")

	Write(settings, installed+",")
	r := b.Run("uninstall", "all", "--yes")
	Equal(t, "status", r.Status, 1)
	Contains(t, r.Stderr, "Claude Code: "+settings)
	Contains(t, Read(b.Dir, "config.env"), string(config.CodexAttach)+"=false")
	Contains(t, b.Run("uninstall", "service").Stdout, "needs no change")

	Write(settings, installed)
	Equal(t, "status", b.Run("uninstall", "all", "--yes").Status, 0)
	Equal(t, "Claude Code's settings", Read(settings), claudeNeverAsks)
	Equal(t, "status with nothing left to ask", b.Run("uninstall", "all").Status, 0)
}
