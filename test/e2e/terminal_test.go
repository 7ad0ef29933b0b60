package e2e

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
)

func appears(t *testing.T, m *agents.Machine, file string) {
	t.Helper()
	Eventually(t, file, func() bool { return Exists(m.Project, file) })
}

func TestClaudeTerminalAndPhoneRace(t *testing.T) {
	b, m := withAgents(t)
	// The first command ends only when the test lets it, so no later hook event can close its card.
	const slow = "touch desk.txt; until [ -e go.txt ]; do sleep 0.1; done"
	tui := m.ClaudeTUI(m.Script(agents.ClaudeBash(slow), agents.ClaudeBash("touch phone.txt"), agents.ClaudeBash("touch denied.txt"), agents.ClaudeBash("touch escaped.txt")))

	card := b.Card("desk.txt")
	tui.AwaitPrompt()
	tui.Yes()
	Contains(t, b.Closed(card).Text, "Answered at the terminal")
	appears(t, m, "desk.txt")
	Write(filepath.Join(m.Project, "go.txt"), "")

	card = b.Card("phone.txt")
	tui.Await("Do you want to")
	b.Tap(card, "Allow once")
	appears(t, m, "phone.txt")

	card = b.Card("denied.txt")
	b.Tap(card, "Deny")
	Contains(t, b.Closed(card).Text, "deny sent")

	card = b.Card("escaped.txt")
	tui.Await("escaped.txt")
	tui.AwaitPrompt()
	tui.Escape()
	b.Closed(card)
	b.Endings("answered_elsewhere", "owner_allow", "owner_deny", "answered_elsewhere")
	Equal(t, "a refused command ran", Exists(m.Project, "denied.txt") || Exists(m.Project, "escaped.txt"), false)
}

func TestClaudeSubagentOutlivesStopAndIsHandedBack(t *testing.T) {
	b, m := withAgents(t)
	task := `{"description":"Report","subagent_type":"general-purpose","prompt":` + JSON(m.Script(agents.ClaudeBash("touch report.txt"))) + `}`
	tui := m.ClaudeTUI(m.Script(agents.ClaudeTool("Agent", task)))
	card := b.Card(" · subagent general-purpose")
	tui.Await("All done")
	Contains(t, b.Tap(card, "Use terminal"), "Handed back")
	tui.AwaitPrompt()
	tui.Yes()
	appears(t, m, "report.txt")
	b.Endings("handed_back")
}

func attached(t *testing.T, b *Bot) {
	t.Helper()
	Eventually(t, "the attachment", func() bool { return strings.Contains(b.Run("status", "--json").Stdout, `"codex_attached":true`) })
}

// codexOnItsDaemon returns a terminal that has been given its prompt, once we are attached.
func codexOnItsDaemon(t *testing.T, b *Bot, m *agents.Machine, calls ...agents.Call) *agents.TUI {
	t.Helper()
	m.CodexTUI(m.Script()).Await("All done")
	attached(t, b)
	return m.CodexTUI(m.Script(calls...))
}

func TestCodexTerminalAndPhoneRace(t *testing.T) {
	b, m := withAgents(t)
	tui := codexOnItsDaemon(t, b, m, agents.CodexCommand("touch desk.txt"), agents.CodexCommand("touch phone.txt"), agents.CodexCommand("touch denied.txt"))

	card := b.Card("\n\ntouch desk.txt")
	tui.AwaitPrompt()
	tui.Yes()
	Contains(t, b.Closed(card).Text, "Answered at the terminal")

	card = b.Card("phone.txt")
	tui.Await("$ touch phone.txt")
	b.Tap(card, "Allow once")
	appears(t, m, "phone.txt")

	b.Reply(b.Card("denied.txt"), "no, use the staging folder")
	m.AwaitModelRead("use the staging folder")
	Equal(t, "the denied command ran", Exists(m.Project, "denied.txt"), false)
	b.Endings("answered_elsewhere", "owner_allow", "owner_deny")
}

func TestCodexAsksOfEveryKind(t *testing.T) {
	b, m := withAgents(t)
	tui := codexOnItsDaemon(t, b, m,
		agents.CodexPatch("*** Begin Patch\n*** Add File: notes.txt\n+hello\n*** End Patch\n"),
		agents.CodexMCP("deploy", `{"env":"staging"}`),
		agents.CodexTool("exec_command", `{"cmd":"cat","tty":true,"yield_time_ms":250,"sandbox_permissions":"require_escalated","justification":"Read"}`),
		agents.CodexStdin("hello\n"),
		agents.CodexTool("request_permissions", `{"permissions":{"network":{"enabled":true},"file_system":{"write":["/srv"]}}}`))

	// A restart with the patch open makes the next join a late one.
	stale := b.Card("notes.txt")
	b.Stop(syscall.SIGTERM)
	b.Closed(stale)
	b.Serve()
	b.Tap(b.Card("Create: "+filepath.Join(m.Project, "notes.txt")), "Allow once")
	appears(t, m, "notes.txt")

	b.Tap(b.Card("Tool: mcp__shop__deploy\nenv: staging"), "Allow once")
	m.AwaitModelRead("Deployed.")
	b.Tap(b.Card("\n\ncat"), "Allow once")
	typing := b.Card("wants to type into a terminal")
	Contains(t, typing.Text, "hello")
	Equal(t, "buttons", strings.Join(typing.Labels(), ","), "Allow once,Deny,Use terminal")
	b.Tap(typing, "Allow once")

	permissions := b.Card("wants more permissions")
	Contains(t, permissions.Text, "Network access to: any host", "Write access to: /srv")
	Equal(t, "buttons", strings.Join(permissions.Labels(), ","), "Allow for this turn,Deny,Use terminal")
	b.Tap(permissions, "Allow for this turn")
	tui.Await("All done")
	b.Endings("shutdown", "owner_allow", "owner_allow", "owner_allow", "owner_allow", "owner_allow")
}

func TestCodexHookIsHandedBack(t *testing.T) {
	b, m := withAgents(t)
	tui := m.CodexTUI(m.Script(agents.CodexCommand("touch back.txt")), "--no-daemon")
	b.Tap(b.Card("back.txt"), "Use terminal")
	tui.AwaitPrompt()
	tui.Yes()
	appears(t, m, "back.txt")
	b.Endings("handed_back")
}
