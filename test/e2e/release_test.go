package e2e

import (
	"strings"
	"testing"

	. "approvalbot/test/kit"
)

func TestWorksWithTheFirstRelease(t *testing.T) {
	t.Parallel()
	old := Release(t, "a8e411d")
	for name, pair := range map[string]struct{ client, daemon string }{
		"old client": {client: old},
		"old daemon": {daemon: old},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := New(t, "CLAUDE_CODE_SESSION_ATTENDED=0")
			b.ClientBinary = pair.client
			b.DaemonBinary = pair.daemon
			b.Serve()
			Contains(t, b.Run("status", "--json").Stdout, `"running":true`)
			allow(t, b, "make one")

			hook := b.Hook("codex", Bash("make two"))
			b.Reply(b.Card("make two"), "no, not now")
			Contains(t, hook.Wait().Stdout, `"deny"`, "not now")

			command := b.Spawn(nil, "exec", "--", "echo", "three")
			b.Tap(b.Card("echo three"), "Allow once")
			Equal(t, "exec", command.Wait(), Result{Stdout: "three\n"})

			event(t, b, "PreToolUse", callOf("make four", "t4"))
			hook = b.Hook("claude", Bash("make four"))
			card := b.Card("make four")
			event(t, b, "PostToolUse", callOf("make four", "t4")+`,"tool_response":"`+strings.Repeat("x", 1<<20)+`"`)
			Contains(t, b.Closed(card).Text, "Answered at the terminal")
			Equal(t, "hook", hook.Wait(), Result{})

			hook = b.Hook("claude", Bash("make five"))
			b.Card("make five")
			event(t, b, "Stop", "")
			hook.Wait()

			// Nothing parks unless both ends know how.
			b.Env = append(b.Env, attended)
			hook = b.Hook("claude", Bash("make six"))
			card = b.Card("make six")
			b.Tap(card, "Use terminal")
			Equal(t, "hook", hook.Wait(), Result{})
			b.Closed(card)
			b.Endings("owner_allow", "owner_deny", "owner_allow", "answered_elsewhere", "stale_generation", "handed_back")
		})
	}
}
