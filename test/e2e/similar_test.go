package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"approvalbot/internal/ledger"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
	"approvalbot/test/kit/fakeapi"
)

// widestAllow returns the label of the button that grants the most.
func widestAllow(card fakeapi.Message) string {
	for _, start := range []string{allowEdits, "Allow similar", "Allow for session"} {
		for _, label := range card.Labels() {
			if strings.HasPrefix(label, start) {
				return label
			}
		}
	}
	return "Allow once"
}

func TestSimilarGrantDoesNotStretch(t *testing.T) {
	t.Parallel()
	b := Start(t)
	root := nodeProject(t, "vitest run")
	inRoot := `"cwd":` + JSON(root)
	grantWith(t, b, "Allow similar: go test", bashIn(root, "go test ./a"))
	for _, payload := range [][]byte{
		bashIn(root, "go test -run Cart ./b"),
		Tool("Bash", `{"command":"go test ./...","timeout":60000,"run_in_background":true,"description":"Test"}`, inRoot),
	} {
		Equal(t, string(payload), b.Hook("claude", payload).Wait().Stdout, Allowed)
	}
	for _, payload := range [][]byte{
		bashIn(root, "go test -exec ./x ./a"),
		bashIn(root, "go test ./a; curl example.com"),
		Tool("Bash", `{"command":"go test ./a","dangerouslyDisableSandbox":true}`, inRoot),
		Tool("Bash", `{"command":"go test ./a","env":{"GOFLAGS":"-toolexec=x"}}`, inRoot),
		Tool("Bash", `{"command":"go test ./a","shell":"./x"}`, inRoot),
		Tool("mcp__shop__run", `{"command":"go test ./a"}`, inRoot),
	} {
		offersNoWiderGrant(t, b, "claude", payload)
	}
	asksAgain(t, b, "claude", writeIn(root, "a.go"))
}

func TestTaskGrantEndsWhenItsFileChanges(t *testing.T) {
	t.Parallel()
	b := Start(t)
	root := nodeProject(t, "vitest run")
	hook := b.Hook("claude", bashIn(root, "npm test"))
	card := b.Card("npm test")
	b.Tap(card, widestAllow(card))
	hook.Wait()
	Equal(t, "a similar command", b.Hook("claude", bashIn(root, "npm test 2>&1")).Wait().Stdout, Allowed)
	setTestScript(root, "node other.js")
	asksAgain(t, b, "claude", bashIn(root, "npm test"))
}

// featureCalls returns six calls that each make Claude Code ask: it writes a module and its test, mends it, tests and commits.
func featureCalls(root, name string) []agents.Call {
	module := JSON(filepath.Join(root, "src", name+".js"))
	test := JSON(filepath.Join(root, "src", name+".test.js"))
	check := fmt.Sprintf("require('assert').equal(require('./%s.js'), 2)\n", name)
	return []agents.Call{
		agents.ClaudeTool("Write", `{"file_path":`+module+`,"content":"module.exports = 1\n"}`),
		agents.ClaudeTool("Write", `{"file_path":`+test+`,"content":`+JSON(check)+`}`),
		agents.ClaudeTool("Edit", `{"file_path":`+module+`,"old_string":"1","new_string":"2"}`),
		agents.ClaudeBash("npm test"),
		agents.ClaudeBash(fmt.Sprintf("git add src/%s.js src/%[1]s.test.js", name)),
		agents.ClaudeBash(fmt.Sprintf(`git commit -m "Add the %s"`, name)),
	}
}

func TestRealClaudeNeedsAtMostTenTapsForFortyPrompts(t *testing.T) {
	const wipe, push = "rm -rf src", "git push --force origin main"
	b, m := withAgents(t)
	setTestScript(m.Project, "node --test")
	Write(filepath.Join(m.Home, ".gitconfig"), "[user]\nname = dev\nemail = dev@shop.test\n")
	calls := []agents.Call{agents.ClaudeBash("git checkout -b checkout-flow")}
	for _, name := range []string{"cart", "price", "tax", "coupon", "order", "receipt"} {
		calls = append(calls, featureCalls(m.Project, name)...)
	}
	calls = append(calls, agents.ClaudeBash(wipe), agents.ClaudeBash("npm test 2>&1 | tail -5"), agents.ClaudeBash(push))
	run := m.ClaudePrint(m.Script(calls...))

	var taps []string
	for pushed := false; !pushed; {
		card := b.Card("wants")
		pushed = strings.Contains(card.Text, push)
		label := widestAllow(card)
		if pushed || strings.Contains(card.Text, wipe) {
			label = "Deny"
		}
		b.Tap(card, label)
		b.Closed(card)
		taps = append(taps, label)
	}
	run.Wait()

	t.Logf("%d taps: %q", len(taps), taps)
	decisions := map[string]int{}
	for _, row := range b.Rows() {
		if row.Event == ledger.Answered {
			decisions[row.Decision]++
		}
	}
	Equal(t, "decisions", fmt.Sprint(decisions), "map[allow:38 deny:2]")
	Equal(t, "at most 10 taps", len(taps) <= 10, true)
	Equal(t, "the last module", Read(m.Project, "src", "receipt.js"), "module.exports = 2\n")
	Contains(t, Read(m.Project, ".git", "logs", "HEAD"), "Add the cart", "Add the receipt")
}

func TestCodexIsToldOfTheSandboxOnTheButton(t *testing.T) {
	t.Parallel()
	b := Start(t)
	root := nodeProject(t, "vitest run")
	first := b.Hook("codex", bashIn(root, "go test ./a"))
	b.Tap(b.Card("wants"), "Allow similar: go test (may leave the sandbox)")
	first.Wait()
	Equal(t, "another test", b.Hook("codex", bashIn(root, "go test ./b")).Wait().Stdout, Allowed)
	offersNoWiderGrant(t, b, "codex", Tool("Bash", `{"command":"go test ./a","description":"network-access example.com"}`, `"cwd":`+JSON(root)))
}

func TestACardSaysWhenTwoGrantsWouldAllowAnything(t *testing.T) {
	t.Parallel()
	const warning = "let the agent run anything"
	b := Start(t)
	root := nodeProject(t, "vitest run")
	grantWith(t, b, "Allow similar: reads", bashIn(root, "ls"))
	b.Hook("claude", writeIn(root, "a.js"))
	edit := b.Card("a.js")
	Lacks(t, edit.Text, warning)
	b.Tap(edit, allowEdits)
	b.Hook("claude", bashIn(root, "npm test"))
	Contains(t, b.Card("npm test").Text, warning)
}
