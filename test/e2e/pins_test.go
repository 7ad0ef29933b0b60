package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
	"approvalbot/test/kit/fakeapi"
	"approvalbot/test/kit/openssh"
)

func setTestScript(root, script string) {
	Write(filepath.Join(root, "package.json"), `{"name":"shop","scripts":{"test":`+JSON(script)+`}}`)
}

func setBranch(root, branch string) {
	Write(filepath.Join(root, ".git", "HEAD"), "ref: refs/heads/"+branch+"\n")
}

// nodeProject returns the root of a project on the branch fix/login.
func nodeProject(t testing.TB, testScript string) string {
	root := filepath.Join(TempDir(t), "shop")
	Check(os.MkdirAll(filepath.Join(root, ".git"), 0o700))
	setBranch(root, "fix/login")
	setTestScript(root, testScript)
	return root
}

func bashIn(directory, command string) []byte { return Bash(command, `"cwd":`+JSON(directory)) }

// changeScriptUnderCard allows a card for npm test after changing its script, and returns the card that follows.
func changeScriptUnderCard(t *testing.T, b *Bot, root string) fakeapi.Message {
	t.Helper()
	card := b.Card("npm test")
	Contains(t, card.Text, " · fix/login\n", "⟦test, in package.json⟧\ntouch first.txt")
	setTestScript(root, "touch second.txt")
	Contains(t, b.Tap(card, "Allow once"), "not used")
	Contains(t, b.Closed(card).Text, "Void: the request changed")
	return b.Card("⟦test, in package.json⟧\ntouch second.txt")
}

func TestRealAgentsDoNotRunAScriptThatChanged(t *testing.T) {
	for name, start := range map[string]func(*testing.T, *Bot, *agents.Machine){
		"claude": func(_ *testing.T, _ *Bot, m *agents.Machine) {
			m.ClaudeTUI(m.Script(agents.ClaudeBash("npm test")))
		},
		"codex's hook": func(_ *testing.T, _ *Bot, m *agents.Machine) {
			m.CodexExec(m.Script(agents.CodexCommand("npm test")))
		},
		"codex's shared daemon": func(t *testing.T, b *Bot, m *agents.Machine) {
			codexOnItsDaemon(t, b, m, agents.CodexCommand("npm test"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			b, m := withAgents(t)
			setBranch(m.Project, "fix/login")
			setTestScript(m.Project, "touch first.txt")
			start(t, b, m)
			second := changeScriptUnderCard(t, b, m.Project)
			Equal(t, "a script ran on the first allow", Exists(m.Project, "first.txt") || Exists(m.Project, "second.txt"), false)
			b.Tap(second, "Allow once")
			appears(t, m, "second.txt")
			b.Endings("fingerprint_mismatch", "owner_allow")
		})
	}
}

func TestPinsHoldThroughAHub(t *testing.T) {
	t.Parallel()
	hub := Start(t)
	laptop := join(machine(t, hub, openssh.Serve(t), "laptop"))
	root := nodeProject(t, "touch first.txt")
	hook := laptop.Hook("claude", bashIn(root, "npm test"))
	hub.Tap(changeScriptUnderCard(t, hub, root), "Allow once")
	Equal(t, "hook", hook.Wait().Stdout, Allowed)
	hub.Endings("fingerprint_mismatch", "owner_allow")
}

func TestAnExactGrantEndsWithItsPins(t *testing.T) {
	t.Parallel()
	b := Start(t)
	root := nodeProject(t, "vitest")
	payload := bashIn(root, "npm test")
	hook := b.Hook("claude", payload)
	b.Tap(b.Card("vitest"), "Allow for session")
	Equal(t, "first", hook.Wait().Stdout, Allowed)
	Equal(t, "a repeat", b.Hook("claude", payload).Wait().Stdout, Allowed)

	setTestScript(root, "jest")
	b.Hook("claude", payload)
	b.Card("jest")
}

func TestButtonsHaveColoursAndAGraveCardLeadsWithDeny(t *testing.T) {
	t.Parallel()
	b := Start(t)
	for command, want := range map[string]string{
		"ls":          "Allow once success,Deny danger,Use terminal ",
		"rm -rf data": "Deny danger,Allow once success,Use terminal ",
		"npm publish": "Deny danger,Allow once success,Use terminal ",
	} {
		b.Hook("claude", Bash(command))
		var row []string
		for _, button := range b.Card("\n\n" + command).Buttons[:3] {
			row = append(row, button.Label+" "+button.Style)
		}
		Equal(t, command, strings.Join(row, ","), want)
	}
}
