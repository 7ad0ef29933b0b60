package e2e

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
	"approvalbot/test/kit/openssh"
)

func TestAStopOutlastsTheDaemon(t *testing.T) {
	t.Parallel()
	b := Start(t, inClaudeTerminal)
	root := filepath.Dir(Write(filepath.Join(b.Home, "shop", "plan.md"), "A day's work\n"))
	call := func(agent, command string) Result {
		return b.Spawn(callIn(root, command), "hook", agent, "--guard").Wait()
	}
	allAreRefused := func() {
		t.Helper()
		for _, command := range []string{"ls", "rm plan.md", "npm publish"} {
			Contains(t, call("claude", command).Stdout, `"continue":false`, `"deny"`, "Stop now")
			Equal(t, "Codex's "+command, decisionOf(t, call("codex", command)), "deny")
		}
	}
	Equal(t, "a call before", decisionOf(t, call("claude", "ls")), "silence")
	open := b.Hook("codex", Bash("touch a", `"session_id":"unguarded"`))
	card := b.Card("touch a")
	Contains(t, b.Say("/sessions").Text, "Guarded", "1 call, 0 edits", "Waits for an answer to a card")

	answer := b.Say("/stop").Text
	Contains(t, answer, "every host", "cannot stop them", "1. Codex")
	Lacks(t, answer, "Claude", "touch")
	Contains(t, open.Wait().Stdout, `"deny"`, "Stop now")
	b.ClosedWith(card, "cannot be ended")
	Contains(t, b.Hook("claude", Bash("touch b")).Wait().Stdout, `"interrupt":true`)
	b.Endings("owner_deny", "host_stopped")
	call("claude", "ls")
	Equal(t, "sessions at work", strings.Count(b.Say("/sessions").Text, "Working"), 1) // the one with no guard
	allAreRefused()

	b.Stop(syscall.SIGTERM)
	allAreRefused()
	b.Serve()
	Contains(t, b.Run("status").Stdout, "Stopped:", "every host")
	allAreRefused()
	Equal(t, "verify", b.Run("audit", "verify").Status, 0)

	Contains(t, b.Say("/go").Text, "No host is stopped")
	b.Stop(syscall.SIGTERM)
	Equal(t, "a call after", decisionOf(t, call("claude", "ls")), "silence")

	Write(filepath.Join(b.Dir, "stopped-hosts"), "{")
	b.Serve()
	Equal(t, "with a damaged file", decisionOf(t, call("codex", "ls")), "deny")
}

func TestAStopEndsTheTurn(t *testing.T) {
	t.Parallel()
	b := Start(t)
	held := b.Spawn(callIn(b.Home, "npm publish"), "hook", "claude", "--guard")
	card := b.Card("npm publish")
	b.Tap(card, "Deny and stop")
	Contains(t, held.Wait().Stdout, `"continue":false`, `"deny"`)
	b.ClosedWith(card, "turn is ended")
	Lacks(t, b.Say("/sessions").Text, "Working")

	asked := b.Hook("claude", Bash("touch a"))
	b.Reply(b.Card("touch a"), "Stop, use the other branch")
	Contains(t, asked.Wait().Stdout, `"interrupt":true`, "Stop, use the other branch")
	b.Hook("claude", Event("Stop", `"cwd":`+JSON(b.Home))).Wait()
	Contains(t, b.Said("has finished").Text, "1 call, 0 edits, 2 cards, 0 copies")
}

func TestStopHaltsClaudeInBypassMode(t *testing.T) {
	b, m := withGuardedAgent(t, "claude")
	const untilResumed = "touch started; for i in $(seq 600); do test -e resume && break; sleep 0.1; done"
	run := m.ClaudePrint(m.Script(agents.ClaudeBash(untilResumed), agents.ClaudeBash("touch second"), agents.ClaudeBash("touch third")), claudeBypass)
	appears(t, m, "started")
	Contains(t, b.Say("/sessions").Text, "Guarded · mode bypassPermissions")
	Equal(t, "it is named as unguarded", strings.Contains(b.Say("/stop").Text, "cannot stop"), false)
	Write(filepath.Join(m.Project, "resume"), "")
	run.Wait()
	Equal(t, "a later call ran", Exists(m.Project, "second") || Exists(m.Project, "third"), false)
	Equal(t, "the turn went on", m.ModelRead("Stop now"), false)

	b.Say("/go")
	m.ClaudePrint(m.Script(agents.ClaudeBash("touch again")), claudeBypass)
	appears(t, m, "again")
}

func TestDenyAndStopEndsOpenCodesTurn(t *testing.T) {
	inEachOpenCode(t, func(t *testing.T, line agents.OpenCode, b *Bot, m *agents.Machine) {
		m.SetUpOpenCode("scripted", allowAll)
		run := m.OpenCodeRun(line, m.Script(line.Write(".approvalbot.toml", "# none\n"), line.Command("touch later.txt", ".")))
		awaitOpenCode(m)
		b.Tap(b.Card(".approvalbot.toml"), "Deny and stop")
		run.Wait()
		Equal(t, "a call ran", Exists(m.Project, ".approvalbot.toml") || Exists(m.Project, "later.txt"), false)
	})
}

func TestAStopReachesItsHostThroughAHub(t *testing.T) {
	t.Parallel()
	hub, server := Start(t), openssh.Serve(t)
	laptop, build := join(machine(t, hub, server, "laptop")), join(machine(t, hub, server, "build"))
	call := func(m *Bot) Result { return m.Spawn(callIn(m.Home, "ls"), "hook", "claude", "--guard").Wait() }
	held := laptop.Spawn(callIn(laptop.Home, "npm publish"), "hook", "claude", "--guard")
	hub.Card("npm publish")

	Contains(t, hub.Say("/stop laptop").Text, "Stopped")
	Contains(t, held.Wait().Stdout, `"continue":false`, `"deny"`)
	Contains(t, call(laptop).Stdout, `"continue":false`, `"deny"`)
	Equal(t, "another host", decisionOf(t, call(build)), "silence")
	Equal(t, "the hub itself", decisionOf(t, call(hub)), "silence")
	hub.Say("/go laptop")
	Eventually(t, "a call to pass", func() bool { return call(laptop).Stdout == "" })

	hub.Say("/stop")
	Eventually(t, "an idle machine to learn of it", func() bool { return Exists(build.Dir, "stopped") })
	server.Silent.Store(true)
	Contains(t, call(build).Stdout, `"continue":false`, `"deny"`)
}

func TestAStopEndsTheTurnOfCodexOnItsDaemon(t *testing.T) {
	b, m := withGuardedAgent(t, "codex")
	const interrupted = "Conversation interrupted"
	for file, call := range map[string]agents.Call{
		".approvalbot.toml": codexTools.shell("touch .approvalbot.toml"), // the guard holds it
		"escalated":         agents.CodexCommand("touch escalated"),      // Codex asks
	} {
		tui := codexOnItsDaemon(t, b, m, call, codexTools.shell("touch later"))
		card := b.Card(file)
		b.Reply(card, "Stop, leave "+file+" alone")
		b.Closed(card)
		tui.Await(interrupted)
		tui.Submit(m.Script())
		m.AwaitModelRead("leave " + file + " alone")
		Equal(t, "a call ran", Exists(m.Project, file) || Exists(m.Project, "later"), false)
	}
	Lacks(t, b.Transcript(), "cannot be ended")

	b.Say("/stop")
	m.CodexTUI(m.Script(codexTools.shell("touch later"))).Await(interrupted)
	Equal(t, "a call ran on a stopped host", Exists(m.Project, "later"), false)
}
