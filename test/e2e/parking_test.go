package e2e

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
	"approvalbot/test/kit/fakeapi"
	"approvalbot/test/kit/openssh"
)

const attended = "CLAUDE_CODE_SESSION_ATTENDED=1"

// askAgain waits until a card is parked, and taps its one button.
func askAgain(t *testing.T, b *Bot, card fakeapi.Message) {
	t.Helper()
	parked := b.Offering(card, "Ask again")
	Equal(t, "buttons", strings.Join(parked.Labels(), ","), "Ask again")
	b.Tap(parked, "Ask again")
	Contains(t, b.Closed(card).Text, "Asked again")
}

func TestAPromptOutlastsHereAndRestarts(t *testing.T) {
	t.Parallel()
	b := New(t, attended)
	hook := b.Hook("claude", Bash("make one"))
	b.Serve()
	card := b.Card("make one")
	Contains(t, b.Say("/here soon").Text, "Nothing changed")
	b.Say("/here 2 hours")
	b.Offering(card, "Ask again")
	b.Stop(syscall.SIGKILL)
	b.Serve()
	b.Closed(card)
	Contains(t, statusSays(t, b, `"parked_requests":1`), `"here":true`, `"open_requests":0`)
	b.Say("/here 1s")
	b.Tap(b.Card("make one"), "Allow once")
	Equal(t, "hook", hook.Wait().Stdout, Allowed)
	b.Endings("handed_back", "handed_back", "owner_allow")
}

func TestASubagentNeverParks(t *testing.T) {
	t.Parallel()
	b := Start(t, attended)
	hook := b.Hook("claude", Bash("make one", `"agent_id":"a1"`))
	card := b.Card("make one")
	b.Tap(card, "Use terminal")
	Equal(t, "hook", hook.Wait().Stdout, "")
	b.Closed(card)
}

func TestAParkedRequestIsSentWhenTelegramReturns(t *testing.T) {
	t.Parallel()
	b := Start(t, attended)
	always(b, "sendMessage", fakeapi.Fault{Status: 403})
	hook := b.Hook("claude", Bash("make one"))
	b.Endings("send_failure")
	b.Telegram.Inject(nil)
	b.Say("/help")
	b.Tap(b.Card("make one"), "Allow once")
	Equal(t, "hook", hook.Wait().Stdout, Allowed)
}

func TestAskAgainThroughAHubShowsTheContextAsItIs(t *testing.T) {
	t.Parallel()
	hub, server := Start(t), openssh.Serve(t)
	laptop := join(machine(t, hub, server, "laptop"))
	laptop.Env = append(laptop.Env, attended)
	project := nodeProject(t, "vitest run")
	hook := laptop.Hook("claude", bashIn(project, "npm test"))
	card := hub.Card("vitest run")
	hub.Tap(card, "Use terminal")
	statusSays(t, laptop, `"open_requests":0,"parked_requests":1`)
	Write(filepath.Join(project, "package.json"), `{"scripts":{"test":"jest --ci"}}`)
	askAgain(t, hub, card)
	hub.Tap(hub.Card("jest --ci"), "Allow once")
	Equal(t, "hook", hook.Wait().Stdout, Allowed)
	hub.Endings("handed_back", "owner_allow")
}

func TestClaudesExpiredCardIsBroughtBack(t *testing.T) {
	b, m := withAgents(t, "APPROVAL_TIMEOUT=5s")
	tui := m.ClaudeTUI(m.Script(agents.ClaudeBash("touch lunch.txt"), agents.ClaudeBash("touch desk.txt")))
	askAgain(t, b, b.Card("lunch.txt"))
	b.Tap(b.Card("lunch.txt"), "Allow once")
	appears(t, m, "lunch.txt")

	card := b.Card("desk.txt")
	b.Offering(card, "Ask again")
	tui.AwaitPrompt()
	tui.Yes()
	Contains(t, b.Closed(card).Text, "Answered at the terminal")
	b.Endings("timeout", "owner_allow", "timeout")
}

func TestCodexsHandedBackCardIsBroughtBack(t *testing.T) {
	b, m := withAgents(t)
	codexOnItsDaemon(t, b, m, agents.CodexCommand("touch lunch.txt"))
	card := b.Card("\n\ntouch lunch.txt")
	b.Tap(card, "Use terminal")
	askAgain(t, b, card)
	b.Tap(b.Card("\n\ntouch lunch.txt"), "Allow once")
	appears(t, m, "lunch.txt")
	b.Endings("handed_back", "owner_allow")
}
