package e2e

import (
	"bytes"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
)

func TestASuspendedDaemonHoldsNobody(t *testing.T) {
	Slow(t, "waits for a real deadline")
	t.Parallel()
	b := Start(t, "APPROVAL_TIMEOUT=8s")
	hook := b.Hook("codex", Bash("make one"))
	command := b.Spawn(nil, "exec", "--", "echo", "two")
	card := b.Card("make one")
	b.Card("echo two")
	b.Daemon.Freeze()

	event(t, b, "PostToolUse", `"tool_response":"`+strings.Repeat("x", 1<<20)+`"`)
	Contains(t, hook.Wait().Stdout, `"deny"`, "before the deadline")
	ended := command.Wait()
	Equal(t, "exec's status", ended.Status, 77)
	Equal(t, "exec's output", ended.Stdout, "")

	b.Daemon.Signal(syscall.SIGCONT)
	Lacks(t, b.Closed(card).Text, "Allowed")
}

func TestAnAllowIsDeliveredWhateverBecomesOfTheLog(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(reader, writer *os.File){
		"closed": func(reader, _ *os.File) { Check(reader.Close()) },
		"full": func(_, writer *os.File) {
			Check(writer.SetWriteDeadline(time.Now().Add(100 * time.Millisecond)))
			_, _ = writer.Write(make([]byte, 1<<20)) // as much as it takes
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := New(t)
			reader, writer, err := os.Pipe()
			Check(err)
			t.Cleanup(func() { _ = reader.Close() })
			spoil(reader, writer)
			serve := b.Command("serve")
			serve.Stderr = writer
			b.Daemon = Spawn(t, serve)
			Check(writer.Close())
			Eventually(t, "the daemon", func() bool { return strings.Contains(b.Run("status", "--json").Stdout, `"running":true`) })
			allow(t, b, "make")
			b.Endings("owner_allow")
			Equal(t, "status", b.Stop(syscall.SIGTERM).Status, 0)
		})
	}
}

func TestAHugeEventClosesItsCard(t *testing.T) {
	t.Parallel()
	b := Start(t)
	input := `{"file_path":"/srv/a.go","content":"` + strings.Repeat("x", 20_000) + `"}`
	hook := b.Hook("claude", Tool("Write", input))
	card := b.Card("/srv/a.go")
	ended := Event("PostToolUse", `"tool_name":"Write","tool_use_id":"t1","tool_response":"OUTPUT","tool_input":`+input)
	ended = bytes.Replace(ended, []byte("OUTPUT"), bytes.Repeat([]byte("\xff"), 9<<20), 1)
	Equal(t, "the event's hook", b.Hook("claude", ended).Wait(), Result{})
	Contains(t, b.Closed(card).Text, "Answered at the terminal")
	Equal(t, "the request's hook", hook.Wait(), Result{})
}

func TestUseTerminalIsOfferedUnlessThereIsNone(t *testing.T) {
	t.Parallel()
	b := Start(t, "CLAUDE_CODE_SESSION_ATTENDED=0")
	transcript := func(source string) string {
		path := Write(TempDir(t)+"/rollout.jsonl", `{"type":"session_meta","payload":{"source":`+source+"}}\n{}\n")
		return `"transcript_path":` + JSON(path)
	}
	for _, c := range []struct {
		agent, command, member string
		want                   bool
	}{
		{"claude", "make one", `"prompt_id":"p1"`, false},
		{"codex", "make two", transcript(`"exec"`), false},
		{"codex", "make three", transcript(`"cli"`), true},
		{"codex", "make four", `"transcript_path":null`, true},
	} {
		b.Hook(c.agent, Bash(c.command, c.member))
		_, offered := b.Card(c.command).Button("Use terminal")
		Equal(t, c.command, offered, c.want)
	}
}

func TestRealHeadlessAgentsGetNoUseTerminal(t *testing.T) {
	b, m := withAgents(t)
	for command, start := range map[string]func(string) *agents.Run{
		"touch claude.txt": func(command string) *agents.Run { return m.ClaudePrint(m.Script(agents.ClaudeBash(command))) },
		"touch codex.txt":  func(command string) *agents.Run { return m.CodexExec(m.Script(agents.CodexCommand(command))) },
	} {
		run := start(command)
		card := b.Card(command)
		Lacks(t, strings.Join(card.Labels(), ","), "Use terminal")
		b.Tap(card, "Deny")
		run.Wait()
	}
}
