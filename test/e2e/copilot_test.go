package e2e

import (
	"path/filepath"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
)

func TestCopilotTerminalAndPhoneRace(t *testing.T) {
	t.Parallel()
	m := agents.New(t)
	b := Start(t, "COPILOT_HOME="+m.CopilotHome())
	install := b.Spawn([]byte("y\ny\n"), "install", "copilot").Wait() // the extension, then experimental mode
	Equal(t, "install: "+install.Stderr, install.Status, 0)
	notes := Write(filepath.Join(m.Project, "notes.txt"), "one\ntwo\n")
	prompt := m.Script(
		agents.CopilotBash("touch phone.txt"),
		agents.CopilotBash("touch denied.txt"),
		agents.CopilotBash("touch desk.txt"),
		agents.CopilotTool("edit", `{"path":`+JSON(notes)+`,"old_str":"two","new_str":"2"}`),
		agents.CopilotTool("create", `{"path":`+JSON(filepath.Join(m.Project, "granted.txt"))+`,"file_text":"hello\n"}`),
		agents.CopilotBash("touch escaped.txt"))

	tui := m.CopilotTUI()
	tui.AwaitPrompt()
	const alwaysAllow = "2"
	tui.PressUntil(alwaysAllow, func() bool { return Exists(m.CopilotHome(), "permissions-config.json") })
	tui.Submit(prompt)

	card := b.Card("touch phone.txt")
	Contains(t, card.Text, "Copilot wants to run a command", " · shop")
	tui.Await("Do you want to")
	b.Tap(card, "Use terminal")
	askAgain(t, b, card)
	Equal(t, "ran before the tap", Exists(m.Project, "phone.txt"), false)
	b.Tap(b.Card("touch phone.txt"), "Allow once")
	appears(t, m, "phone.txt")

	b.Reply(b.Card("touch denied.txt"), "no, use the staging folder")
	m.AwaitModelRead("use the staging folder")

	card = b.Card("touch desk.txt")
	tui.AwaitPrompt()
	tui.Yes()
	Contains(t, b.Closed(card).Text, "Answered at the terminal")
	appears(t, m, "desk.txt")

	card = b.Card("notes.txt")
	Contains(t, card.Text, "+1 -1 lines")
	b.Tap(card, "Allow project edits")
	appears(t, m, "granted.txt")
	Equal(t, "the edited file", Read(notes), "one\n2\n")

	card = b.Card("touch escaped.txt")
	tui.AwaitPrompt()
	tui.Escape()
	Contains(t, b.Closed(card).Text, "turn is over")
	b.Endings("handed_back", "owner_allow", "owner_deny", "answered_elsewhere", "owner_allow", "session_grant", "stale_generation")
	Equal(t, "a refused command ran", Exists(m.Project, "denied.txt") || Exists(m.Project, "escaped.txt"), false)

	tui.Quit()
	b.Said("1 grant allowed 1 request")
	Contains(t, b.Run("doctor").Stdout, "saved for 1 project")
}
