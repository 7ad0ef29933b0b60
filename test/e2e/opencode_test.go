package e2e

import (
	"path/filepath"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
)

// withOpenCode returns a bot, and a machine on which "install opencode" has run.
func withOpenCode(t *testing.T) (*Bot, *agents.Machine) {
	m := agents.New(t)
	b := Start(t, "XDG_CONFIG_HOME="+filepath.Join(m.Home, ".config"))
	installed := b.Run("install", "opencode", "--yes")
	Equal(t, "install: "+installed.Stderr, installed.Status, 0)
	return b, m
}

func TestOpenCodeTerminalAndPhoneRace(t *testing.T) {
	one, two := agents.OpenCodeLines()
	for _, line := range []agents.OpenCode{one, two} {
		t.Run(line.Program, func(t *testing.T) {
			b, m := withOpenCode(t)
			Write(filepath.Join(m.Project, "web", "old.txt"), "one\n")
			const compound = "cd . && FOO=1 touch phone.txt; echo hi > b.txt # note"
			tui := m.OpenCodeTUI(line, "scripted", m.Script(
				line.Command("touch desk.txt", "."),
				line.Command(compound, "web"),
				line.Command("touch denied.txt", "."),
				line.Write("new.txt", "hello\n"),
				line.Edit("web/old.txt", "one", "two"),
				line.Subagent(m.Script(line.Command("touch helper.txt", "."))),
				line.Command("touch escaped.txt", "."),
			))

			card := b.Card("touch desk.txt")
			tui.AwaitPrompt()
			tui.Keys("Enter")
			Contains(t, b.Closed(card).Text, "Answered at the terminal")
			appears(t, m, "desk.txt")

			card = b.Card("\n\n" + compound)
			Contains(t, card.Text, "OpenCode wants to run a command", "In "+filepath.Join(m.Project, "web"))
			b.Tap(card, "Use terminal")
			askAgain(t, b, card)
			card = b.Card(compound)
			Equal(t, "ran before the tap", Exists(m.Project, "web", "phone.txt"), false)
			b.Tap(card, "Allow once")
			appears(t, m, "web/phone.txt")

			b.Reply(b.Card("touch denied.txt"), "no, use the staging folder")
			m.AwaitModelRead("use the staging folder")

			b.Tap(b.Card("Create: "+filepath.Join(m.Project, "new.txt")), "Allow project edits")

			card = b.Card("touch helper.txt")
			Equal(t, "the edit under the grant", Read(m.Project, "web", "old.txt"), "two\n")
			Contains(t, card.Text, "subagent general")
			b.Tap(card, "Allow once")
			appears(t, m, "helper.txt")

			card = b.Card("touch escaped.txt")
			tui.Await("escaped.txt")
			tui.AwaitPrompt()
			tui.Escape()
			b.Closed(card)
			b.Endings("answered_elsewhere", "handed_back", "owner_allow", "owner_deny", "owner_allow", "session_grant", "owner_allow", "answered_elsewhere")
			Equal(t, "a refused command ran", Exists(m.Project, "denied.txt") || Exists(m.Project, "escaped.txt"), false)
			Contains(t, b.Run("audit", "log").Stdout, "opencode")
		})
	}
}
