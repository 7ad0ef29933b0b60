package e2e

import (
	"testing"

	"approvalbot/internal/inspect/shellquote"
	"approvalbot/internal/providers/claude"
	codex "approvalbot/internal/providers/codex/payload"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
)

// withAgents returns a bot, and a machine whose agents have its hooks.
func withAgents(t *testing.T, env ...string) (*Bot, *agents.Machine) {
	m := agents.New(t)
	b := Start(t, append(env, "CODEX_HOME="+m.CodexHome())...)
	hookAgents(b, m)
	return b, m
}

func hookAgents(b *Bot, m *agents.Machine) {
	m.HookClaude(Binary(), []string{"hook", "claude", "--data-dir", b.Dir}, append([]string{"PermissionRequest"}, claude.Events...)...)
	m.HookCodex(shellquote.Join(Binary(), "hook", "codex", "--data-dir", b.Dir), append([]string{"PermissionRequest"}, codex.Events...)...)
}

func TestRealAgentsObey(t *testing.T) {
	for name, start := range map[string]func(*agents.Machine) *agents.Run{
		"claude": func(m *agents.Machine) *agents.Run {
			return m.ClaudePrint(m.Script(agents.ClaudeBash("touch allowed.txt"), agents.ClaudeBash("touch denied.txt")))
		},
		"codex": func(m *agents.Machine) *agents.Run {
			return m.CodexExec(m.Script(agents.CodexCommand("touch allowed.txt"), agents.CodexCommand("touch denied.txt")))
		},
	} {
		t.Run(name, func(t *testing.T) {
			b, m := withAgents(t)
			run := start(m)
			card := b.Card("touch allowed.txt")
			Equal(t, "ran before the tap", Exists(m.Project, "allowed.txt"), false)
			b.Tap(card, "Allow once")
			b.Reply(b.Card("touch denied.txt"), "no, use the staging folder")
			run.Wait()
			Equal(t, "the allowed command ran", Exists(m.Project, "allowed.txt"), true)
			Equal(t, "the denied command ran", Exists(m.Project, "denied.txt"), false)
			Equal(t, "the model read the reason", m.ModelRead("use the staging folder"), true)
			b.Endings("owner_allow", "owner_deny")
		})
	}
}
