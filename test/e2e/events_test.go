package e2e

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/fakeapi"
)

func event(t *testing.T, b *Bot, name, members string) {
	t.Helper()
	Equal(t, name, b.Hook("claude", Event(name, members)).Wait(), Result{})
}

func callOf(command, id string) string {
	return fmt.Sprintf(`"tool_name":"Bash","tool_input":{"command":%q},"tool_use_id":%q`, command, id)
}

func TestLaterEventsCloseTheRightCard(t *testing.T) {
	t.Parallel()
	b := Start(t)
	ask := func(command, id string, members ...string) (*Process, fakeapi.Message) {
		event(t, b, "PreToolUse", strings.Join(append(members, callOf(command, id)), ","))
		return b.Hook("claude", Bash(command, members...)), b.Card(command)
	}
	_, first := ask("make", "t1")
	twin, twinCard := ask("make", "t2")
	_, parallel := ask("ls", "t3")
	_, subagent := ask("make", "t4", `"agent_id":"a1"`)
	_, elsewhere := ask("make", "t5", `"session_id":"s2"`)

	event(t, b, "PostToolUse", callOf("make", "t2"))
	Equal(t, "hook", twin.Wait(), Result{})
	Contains(t, b.Closed(twinCard).Text, "Answered at the terminal")
	event(t, b, "PostToolBatch", `"tool_calls":[{`+callOf("make", "t2")+`},{`+callOf("ls", "t3")+`}]`)
	b.Closed(parallel)
	event(t, b, "Stop", "")
	Contains(t, b.Closed(first).Text, "turn is over")
	Contains(t, b.Tap(first, "Allow once"), "Already settled")

	Contains(t, b.Tap(subagent, "Allow once"), "Allowed")
	Eventually(t, "its row", func() bool { return len(b.Rows()) == 9 })
	event(t, b, "SessionEnd", `"session_id":"s2"`)
	b.Closed(elsewhere)
	b.Endings("answered_elsewhere", "answered_elsewhere", "stale_generation", "owner_allow", "stale_generation")
}

func TestCardClosesWhenItsAgentGoes(t *testing.T) {
	t.Parallel()
	b := Start(t)
	timedOut := b.Hook("claude", Bash("make one"))
	card := b.Card("make one")
	timedOut.Signal(syscall.SIGTERM)
	Contains(t, b.Closed(card).Text, "Cancelled")

	agentEnd, hookEnd, err := os.Pipe()
	Check(err)
	cmd := b.Command("hook", "claude")
	cmd.Stdin, cmd.Stdout = strings.NewReader(string(Bash("make two"))), hookEnd
	orphan := Spawn(t, cmd)
	Check(hookEnd.Close())
	card = b.Card("make two")
	Check(agentEnd.Close())
	Equal(t, "status", orphan.Wait().Status, 0)
	b.Closed(card)
	b.Endings("cancelled", "cancelled")
}

func TestDelayKeepsThePhoneQuietOnlyWhileATerminalIsLive(t *testing.T) {
	t.Parallel()
	b := Start(t, "APPROVAL_DELAY=10m", "CLAUDE_CODE_SESSION_ATTENDED=1")
	hook := b.Hook("claude", Bash("make one"))
	Eventually(t, "the asked row", func() bool { return len(b.Rows()) == 1 })
	event(t, b, "PostToolUse", callOf("make one", "t1"))
	hook.Wait()
	b.Hook("claude", Bash("make two", `"agent_id":"a1"`))
	b.Tap(b.Card("make two"), "Deny")
	b.Endings("answered_elsewhere", "owner_deny")
	Lacks(t, b.Transcript(), "make one")
}
