package e2e

import (
	"path/filepath"
	"slices"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
)

func openBehindProxy(b *Bot, m *agents.Machine, command []string) *agents.Editor {
	return m.OpenEditor(slices.Concat([]string{Binary(), "acp", "--data-dir", b.Dir, "--"}, command)...)
}

func TestEditorAndPhoneRace(t *testing.T) {
	for _, agent := range []struct {
		title          string
		command        func(*agents.Machine) []string
		folderArgument string
	}{
		{"Gemini", (*agents.Machine).GeminiACP, "dir_path"},
		{"Qwen", (*agents.Machine).QwenACP, "directory"},
	} {
		t.Run(agent.title, func(t *testing.T) {
			t.Parallel()
			m := agents.New(t)
			b := Start(t)
			web := filepath.Dir(Write(filepath.Join(m.Project, "web", "package.json"), `{"scripts":{"mark":"touch phone.txt"}}`))
			editor := openBehindProxy(b, m, agent.command(m))

			awaitEnd := editor.Prompt(m.Script(
				agents.ACPCommandIn(agent.folderArgument, web, "npm run mark"),
				agents.ACPCommand("touch desk.txt"),
				agents.ACPWrite(filepath.Join(m.Project, "first.txt"), "a private body\n"),
				agents.ACPWrite(filepath.Join(m.Project, "granted.txt"), "hello\n"),
				agents.ACPCommand("touch denied.txt"),
			))
			card := b.Card("npm run mark")
			Contains(t, card.Text, agent.title+" wants to run a command", "In "+web, "touch phone.txt")
			prompt := editor.AwaitPermission("npm run mark")
			b.Tap(card, "Use terminal")
			askAgain(t, b, card)
			Equal(t, "ran before the tap", Exists(web, "phone.txt"), false)
			b.Tap(b.Card("npm run mark"), "Allow once")
			editor.AwaitWithdrawal(prompt)
			appears(t, m, "web/phone.txt")

			card = b.Card("touch desk.txt")
			Contains(t, card.Text, "In "+m.Project+" ")
			editor.Answer(editor.AwaitPermission("desk.txt"), "allow_once")
			Contains(t, b.Closed(card).Text, "Answered at the terminal")
			appears(t, m, "desk.txt")

			b.Tap(b.Card("first.txt"), "Allow project edits")
			appears(t, m, "granted.txt")

			card = b.Card("touch denied.txt")
			prompt = editor.AwaitPermission("denied.txt")
			b.Tap(card, "Deny")
			editor.AwaitWithdrawal(prompt)
			editor.Answer(prompt, "allow_once") // too late
			Equal(t, "the turn's end", awaitEnd(), "end_turn")

			awaitEnd = editor.Prompt(m.Script(agents.ACPCommand("touch stopped.txt")))
			card = b.Card("touch stopped.txt")
			editor.Stop(editor.AwaitPermission("stopped.txt"))
			Contains(t, b.Closed(card).Text, "turn is over")
			Equal(t, "the stopped turn's end", awaitEnd(), "cancelled")

			Lacks(t, editor.Close(), "approvalbot:")
			b.Said("1 grant allowed 1 request")
			b.Endings("handed_back", "owner_allow", "answered_elsewhere", "owner_allow", "session_grant", "owner_deny", "stale_generation")
			Equal(t, "a refused command ran", Exists(m.Project, "denied.txt") || Exists(m.Project, "stopped.txt"), false)
			Lacks(t, b.Transcript(), "a private body")
		})
	}
}

// The proxy knows nothing of Copilot, so it reads this agent by the protocol alone.
func TestAnyACPAgentIsReadByTheProtocol(t *testing.T) {
	t.Parallel()
	m := agents.New(t)
	b := Start(t)
	editor := openBehindProxy(b, m, m.CopilotACP())
	awaitEnd := editor.Prompt(m.Script(agents.CopilotBash("touch phone.txt"), agents.CopilotBash("touch denied.txt")))

	card := b.Card("touch phone.txt")
	Contains(t, card.Text, "ACP agent wants to run a command")
	Lacks(t, card.Text, "Do the task")
	b.Tap(card, "Allow once")
	appears(t, m, "phone.txt")
	b.Tap(b.Card("touch denied.txt"), "Deny")
	awaitEnd()
	b.Endings("owner_allow", "owner_deny")
	Equal(t, "the denied command ran", Exists(m.Project, "denied.txt"), false)
}
