package e2e

import (
	"path/filepath"
	"syscall"
	"testing"

	. "approvalbot/test/kit"
)

func TestTheDaemonAccountsForWhatTheGuardDid(t *testing.T) {
	t.Parallel()
	b := Start(t)
	root := filepath.Dir(Write(filepath.Join(b.Home, "shop", "plan.md"), "A day's work\n"))
	Write(filepath.Join(b.Dir, "rules.toml"), "[[rule]]\ncommand = \"psql\"\nthen = \"deny\"\nreason = \"ask Dana\"\n")
	where := `"turn_id":"t1","cwd":` + JSON(root)
	call := func(command string) *Process {
		payload := Event("PreToolUse", where+`,"tool_use_id":"c1","tool_name":"Bash","tool_input":{"command":`+JSON(command)+`}`)
		return b.Spawn(payload, "hook", "codex", "--guard")
	}

	b.Daemon.Freeze() // so the hook has gone before its denial is read
	Contains(t, call("psql postgres://app:Plum52Lantern@db/shop").Wait().Stdout, `"deny"`)
	b.Daemon.Signal(syscall.SIGCONT)
	Contains(t, b.Said("was denied a call by a rule").Text, "ask Dana", "psql postgres://app:⟦masked")

	held := call("npm publish")
	b.Tap(b.Card("Held: it publishes"), "Allow once")
	Equal(t, "the release", held.Wait().Stdout, "")
	Equal(t, "its prompt", b.Hook("codex", Bash("npm publish", where)).Wait().Stdout, Allowed)

	Equal(t, "a copied call", call("rm plan.md").Wait().Stdout, "")
	b.Hook("codex", Event("Stop", where)).Wait()
	Contains(t, b.Said("has finished").Text, "1 call", "approvalbot restore")

	b.Endings("user_rule", "owner_allow", "held_call_allowed")
	Contains(t, b.Run("audit", "log").Stdout, "user-rule", "deny by rule", "allow as held call")
	Contains(t, b.Run("audit", "--json").Stdout, `"auto-deny"`, `"user-rule"`)
	Equal(t, "verify", b.Run("audit", "verify").Status, 0)
	Lacks(t, Read(b.LedgerPath()), "Dana", "psql")
}
