package codex

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"approvalbot/internal/config"
	"approvalbot/internal/providers/agent"
	"approvalbot/test/kit"
)

// recipe returns the policy that the manual gives to administrators.
func recipe() string {
	_, section, _ := strings.Cut(kit.Read(kit.Root(), "docs", "teams.md"), requirementsPath)
	_, block, _ := strings.Cut(section, "```toml\n")
	block, _, _ = strings.Cut(block, "```")
	return block
}

func TestAGuardInTheAdministratorsPolicyCounts(t *testing.T) {
	home := t.TempDir()
	t.Setenv("PATH", home)
	t.Setenv("HOME", home)
	t.Setenv("XDG_STATE_HOME", "")
	program := kit.Write(filepath.Join(home, "approvalbot"), "#!/bin/sh\n")
	kit.Check(os.Chmod(program, 0o700))
	sound := strings.Replace(recipe(), "/usr/bin/approvalbot", program, 1)
	with := func(old, replacement string) string { return strings.Replace(sound, old, replacement, 1) }
	settings := config.Settings{DataDir: kit.Must(config.DataDir(""))}
	exam := agent.Exam{Machine: agent.Machine{Program: program, Settings: settings}, TimeoutSecs: 900}

	const ownGuard = `{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"approvalbot hook codex --guard"}]}]}}`
	for _, c := range []struct {
		name, policy, user string
		on                 bool
		fault              string
	}{
		{name: "the recipe", policy: sound, on: true},
		{name: "saved on Windows", policy: "\ufeff" + strings.ReplaceAll(sound, "\n", "\r\n"), on: true},
		{name: "no policy"},
		{name: "no flag", policy: with(" --guard", "")},
		{name: "not TOML", policy: sound + "["},
		{name: "it fails open", policy: with(`onFailure = "block"`, ""), on: true, fault: "if the hook dies; ask your administrator"},
		{name: "a short timeout", policy: with("86460", "60"), on: true, fault: "is ended after 60s"},
		{name: "a matcher", policy: with("[[hooks.PreToolUse]]", "[[hooks.PreToolUse]]\nmatcher = 'Bash'"), on: true, fault: "narrowed by the matcher"},
		{name: "another directory", policy: with("--guard", "--guard --data-dir /srv"), on: true, fault: "another data directory"},
		{name: "twice", policy: sound, user: ownGuard, on: true, fault: "two cards"},
	} {
		guard := readManagedGuard(kit.Write(filepath.Join(home, "requirements.toml"), c.policy))
		kit.Write(hooksFile(home).Path, c.user)
		findings := guard.examine(t.Context(), exam, hooksFile(home))
		kit.Equal(t, c.name+": on", guard.isOn(), c.on)
		kit.Equal(t, fmt.Sprint(c.name, ": faulted, with ", findings), len(findings) > 0, c.fault != "")
		kit.Contains(t, fmt.Sprint(findings), c.fault)
	}
}

func TestThePolicyOutranksTheUsersSwitch(t *testing.T) {
	home := t.TempDir()
	kit.Write(filepath.Join(home, "config.toml"), "[features]\nhooks = false")
	policy := kit.Write(filepath.Join(home, "requirements.toml"), recipe())
	kit.Equal(t, "the switches", readLayersWith(home, policy).checkSwitches(), nil)
}
