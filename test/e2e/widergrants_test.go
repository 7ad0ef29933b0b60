package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
)

const allowEdits = "Allow project edits"

func writeIn(root, name string, members ...string) []byte {
	input := `{"file_path":` + JSON(filepath.Join(root, name)) + `,"content":"x\n"}`
	return Tool("Write", input, append([]string{`"cwd":` + JSON(root)}, members...)...)
}

// grantWith allows a request of Claude's by the button with a label.
func grantWith(t testing.TB, b *Bot, label string, payload []byte) {
	t.Helper()
	hook := b.Hook("claude", payload)
	b.Tap(b.Card("wants"), label)
	Equal(t, "hook", hook.Wait().Stdout, Allowed)
}

// offersNoWiderGrant checks that a request is asked, and with neither of the wider buttons.
func offersNoWiderGrant(t *testing.T, b *Bot, agent string, payload []byte) {
	t.Helper()
	hook := b.Hook(agent, payload)
	card := b.Card("wants")
	Lacks(t, strings.Join(card.Labels(), ","), allowEdits, "Allow similar")
	b.Tap(card, "Deny")
	Contains(t, hook.Wait().Stdout, `"deny"`)
}

func TestEditGrantCoversOneSessionAndProject(t *testing.T) {
	t.Parallel()
	b := Start(t)
	root := nodeProject(t, "vitest run")
	other := nodeProject(t, "vitest run")
	Check(os.Symlink(other, filepath.Join(root, "out")))

	grantWith(t, b, allowEdits, writeIn(root, "a.js"))
	Equal(t, "another file", b.Hook("claude", writeIn(root, "src/b.js")).Wait().Stdout, Allowed)
	b.Endings("owner_allow", "session_grant")
	for _, name := range []string{".git/hooks/pre-commit", ".claude/settings.json", "../other/a.py", "out/a.js"} {
		offersNoWiderGrant(t, b, "claude", writeIn(root, name))
	}
	asksAgain(t, b, "claude", writeIn(other, "a.js"))
	asksAgain(t, b, "claude", writeIn(root, "a.js", `"session_id":"s2"`))
	asksAgain(t, b, "claude", bashIn(root, "npm test"))
	Contains(t, strings.Join(strings.Fields(b.Run("audit", "--json").Stdout), ""), `"by_scope":{"edits":2}`)

	event(t, b, "SessionEnd", "")
	asksAgain(t, b, "claude", writeIn(root, "a.js"))
}

func TestClientWithoutContextGetsNoWiderGrant(t *testing.T) {
	t.Parallel()
	b := Start(t)
	root := nodeProject(t, "vitest run")
	grantWith(t, b, allowEdits, writeIn(root, "a.js"))
	for _, payload := range [][]byte{writeIn(root, "b.js"), bashIn(root, "go test ./...")} {
		reply := make(chan string, 1)
		go func() { reply <- ask(t, b.Dir, payload) }()
		card := b.Card("wants")
		Lacks(t, strings.Join(card.Labels(), ","), allowEdits, "Allow similar")
		b.Tap(card, "Deny")
		Contains(t, <-reply, `"deny"`)
	}
}

func TestRealCodexEditsUnderAGrant(t *testing.T) {
	patch := func(body string) agents.Call {
		return agents.CodexPatch("*** Begin Patch\n" + body + "*** End Patch\n")
	}
	calls := []agents.Call{patch("*** Add File: a.txt\n+one\n"), patch("*** Update File: a.txt\n@@\n-one\n+two\n"), patch("*** Delete File: a.txt\n")}
	for name, start := range map[string]func(*testing.T, *Bot, *agents.Machine){
		"hook":   func(_ *testing.T, _ *Bot, m *agents.Machine) { m.CodexExec(m.Script(calls...)) },
		"daemon": func(t *testing.T, b *Bot, m *agents.Machine) { codexOnItsDaemon(t, b, m, calls...) },
	} {
		t.Run(name, func(t *testing.T) {
			b, m := withAgents(t)
			start(t, b, m)
			b.Tap(b.Card("Create: "), allowEdits)
			b.Tap(b.Card("Delete: "), "Deny")
			b.Endings("owner_allow", "session_grant", "owner_deny")
			Equal(t, "the file", Read(m.Project, "a.txt"), "two\n")
		})
	}
}

// compareUnderGrant times a request that is like one which was granted.
func compareUnderGrant(b *testing.B, label string, granted, similar []byte) {
	bot := Start(b)
	grantWith(b, bot, label, granted)
	Compare(b, func() { time.Sleep(5 * time.Millisecond) }, emptyProcess(b, bot, similar), hookProcess(b, bot, similar, Allowed))
}

func BenchmarkUnderAGrant(b *testing.B) {
	root := nodeProject(b, "vitest run && eslint .")
	b.Run("edit", func(b *testing.B) { compareUnderGrant(b, allowEdits, writeIn(root, "a.js"), writeIn(root, "src/b.js")) })
	b.Run("command", func(b *testing.B) {
		compareUnderGrant(b, "Allow similar: go test", bashIn(root, "go test ./a"), bashIn(root, "go test -run Cart ./b"))
	})
}
