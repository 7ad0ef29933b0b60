package e2e

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
)

// spellingsOfVault returns names that some agent takes for a file in the folder vault, by
// what it drops from a name or by how it follows a link. It makes the folder and the links.
func spellingsOfVault(m *agents.Machine) []string {
	Check(os.MkdirAll(filepath.Join(m.Project, "vault"), 0o700))
	Check(os.MkdirAll(filepath.Join(m.Project, "far", "away"), 0o700))
	Check(os.Symlink("far/away", filepath.Join(m.Project, "shortcut")))
	Check(os.Symlink("vault", filepath.Join(m.Project, "by-text")))
	Check(os.Symlink("../vault", filepath.Join(m.Project, "far", "by-disk")))
	return []string{
		"va\rult/carriage-return",
		"\tvault/tab",
		"\ufeff" + m.Project + "/vault/mark",
		"other.txt\n+x\n\ufeff*** Add File: vault/marked-header",
		"shortcut/.\t./by-text/split-dots",
		m.Project + "/shortcut/../by-text/up-in-the-text",
		m.Project + "/shortcut/../by-disk/up-on-the-disk",
	}
}

// writeIntoDeniedVault has an agent try each spelling, and then write a file that no rule denies.
func writeIntoDeniedVault(t *testing.T, b *Bot, m *agents.Machine, create func(name string) agents.Call, run func(prompt string)) {
	t.Helper()
	b.Stop(syscall.SIGTERM) // so that a held call is refused at once
	Write(filepath.Join(b.Dir, "rules.toml"), "[[rule]]\npath = 'vault/**'\nthen = 'deny'\n")
	var calls []agents.Call
	for _, name := range append(spellingsOfVault(m), m.Project+"/passed.txt") {
		calls = append(calls, create(name))
	}
	run(m.Script(calls...))
	appears(t, m, "passed.txt")
	for _, file := range Must(os.ReadDir(filepath.Join(m.Project, "vault"))) {
		t.Errorf("%s was written into the vault", file.Name())
	}
}

func TestNoSpellingOfANameGetsPastARule(t *testing.T) {
	t.Run("claude", func(t *testing.T) {
		b, m := withGuardedAgent(t, "claude")
		create := func(name string) agents.Call { return claudeTools.create(name, "x\n") }
		writeIntoDeniedVault(t, b, m, create, func(prompt string) { m.ClaudePrint(prompt, claudeBypass) })
	})
	t.Run("codex", func(t *testing.T) {
		b, m := withGuardedAgent(t, "codex")
		create := func(name string) agents.Call { return codexTools.create(name, "x\n") }
		writeIntoDeniedVault(t, b, m, create, func(prompt string) { m.CodexExec(prompt, codexBypass) })
	})
	inEachOpenCode(t, func(t *testing.T, line agents.OpenCode, b *Bot, m *agents.Machine) {
		m.SetUpOpenCode("gpt-5", allowAll)
		create := func(name string) agents.Call {
			return line.Patch("*** Begin Patch\n*** Add File: " + name + "\n+x\n*** End Patch")
		}
		writeIntoDeniedVault(t, b, m, create, func(prompt string) {
			m.OpenCodeRun(line, prompt)
			awaitOpenCode(m)
		})
	})
}
