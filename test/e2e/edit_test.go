package e2e

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
)

func TestExecRunsAnEditOnlyAfterItsOwnYes(t *testing.T) {
	t.Parallel()
	b := Start(t)
	run := b.Spawn(nil, "exec", "--", "echo", "fixed")
	card := b.Card("fixed")
	b.Reply(card, "run: echo other")
	b.Said("Edits are off")
	b.Tap(card, "Allow once")
	Equal(t, "not editable", run.Wait(), Result{Stdout: "fixed\n"})

	run = b.Spawn(nil, "exec", "--editable", "--", "echo", "first")
	card = b.Card("first")
	b.Reply(card, "run: echo a | cat")
	b.Said("exec uses no shell")
	b.Reply(card, "Run: printf '[%s]' 'the second'")
	b.ClosedWith(card, "Replaced by an edit")
	card = b.Card("the second")
	Contains(t, card.Text, "This is an edit", "/printf")
	b.Tap(card, "Allow once")
	Equal(t, "edited", run.Wait(), Result{Stdout: "[the second]"})

	Write(filepath.Join(b.Dir, "rules.toml"), "[[rule]]\ncommand = \"printf\"\nthen = \"deny\"\n")
	run = b.Spawn(nil, "exec", "--editable", "--", "echo", "third")
	b.Reply(b.Card("third"), "run: printf fourth")
	Equal(t, "ruled out", run.Wait(), Result{Status: 77, Stderr: "approvalbot: not approved: Denied by an approvalbot rule.\n"})

	b.Endings("owner_allow", "edited", "owner_allow", "edited", "user_rule")
	Equal(t, "verify", b.Run("audit", "verify").Status, 0)
	Contains(t, b.Run("audit", "--json").Stdout, `"edited"`)
	Lacks(t, Read(b.LedgerPath()), "second", "fourth")
}

func TestClaudeRunsAnEditOnlyAfterItsOwnYes(t *testing.T) {
	for name, start := range map[string]func(m *agents.Machine, prompt string){
		"print":    func(m *agents.Machine, prompt string) { m.ClaudePrint(prompt, claudeBypass) },
		"terminal": func(m *agents.Machine, prompt string) { m.ClaudeTUI(prompt, claudeBypass) },
	} {
		t.Run(name, func(t *testing.T) {
			b, m := withGuardedAgent(t, "claude")
			b.Stop(syscall.SIGTERM)
			b.Env = append(b.Env, "APPROVAL_EDITS=true")
			b.Serve()
			Write(filepath.Join(b.Dir, "rules.toml"), "[[rule]]\ncommand = \"mkdir\"\nthen = \"ask\"\n")
			start(m, m.Script(agents.ClaudeBash("mkdir first"), agents.ClaudeBash("mkdir third")))

			b.Reply(b.Card("mkdir first"), "Run: touch second")
			card := b.Card("touch second")
			Contains(t, card.Text, "This is an edit")
			Lacks(t, strings.Join(card.Labels(), ","), "session", "similar", "terminal")
			Equal(t, "ran before its yes", Exists(m.Project, "second"), false)
			b.Tap(card, "Allow once")
			appears(t, m, "second")
			m.AwaitModelRead("the result is that of: touch second")

			b.Reply(b.Card("mkdir third"), "run: touch fourth")
			b.Reply(b.Card("touch fourth"), "no, neither")
			m.AwaitModelRead("no, neither")
			for _, file := range []string{"first", "third", "fourth"} {
				Equal(t, file, Exists(m.Project, file), false)
			}
			b.Endings("edited", "owner_allow", "edited", "owner_deny")
		})
	}
}

func TestClaudesTerminalClosesTheCardOfAnEdit(t *testing.T) {
	b, m := withAgents(t)
	b.Stop(syscall.SIGTERM)
	b.Env = append(b.Env, "APPROVAL_EDITS=true")
	b.Serve()
	tui := m.ClaudeTUI(m.Script(agents.ClaudeBash("touch first")))
	b.Reply(b.Card("touch first"), "run: touch second")
	card := b.Card("touch second")
	tui.AwaitPrompt()
	tui.Yes()
	appears(t, m, "first")
	b.ClosedWith(card, "Answered at the terminal")
	Equal(t, "the edit ran", Exists(m.Project, "second"), false)
}
