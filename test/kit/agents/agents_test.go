package agents_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"approvalbot/test/kit/agents"
)

const touch = "touch ran.txt"

func TestHookDecides(t *testing.T) {
	starters := map[string]func(m *agents.Machine, hook string) *agents.Run{
		"claude": func(m *agents.Machine, hook string) *agents.Run {
			m.HookClaude("/bin/sh", []string{hook}, "PermissionRequest")
			return m.ClaudePrint(m.Script(agents.ClaudeBash(touch)))
		},
		"codex": func(m *agents.Machine, hook string) *agents.Run {
			m.HookCodex("/bin/sh "+hook, "PermissionRequest")
			return m.CodexExec(m.Script(agents.CodexCommand(touch)))
		},
	}
	for agent, start := range starters {
		t.Run(agent+" allow", func(t *testing.T) {
			m := agents.New(t)
			finish(t, start(m, writeHook(t, m, `{"behavior":"allow"}`)))
			checkRan(t, m, true)
		})
		t.Run(agent+" deny", func(t *testing.T) {
			m := agents.New(t)
			finish(t, start(m, writeHook(t, m, `{"behavior":"deny","message":"Not <today>"}`)))
			checkRan(t, m, false)
			m.AwaitModelRead("Not <today>")
		})
	}
}

func TestTerminalAllows(t *testing.T) {
	t.Run("claude", func(t *testing.T) {
		m := agents.New(t)
		allow(t, m, m.ClaudeTUI(m.Script(agents.ClaudeBash(touch))))
	})
	t.Run("codex", func(t *testing.T) {
		m := agents.New(t)
		allow(t, m, m.CodexTUI(m.Script(agents.CodexCommand(touch))))
		if _, err := os.Stat(filepath.Join(m.CodexHome(), "app-server-control", "app-server-control.sock")); err != nil {
			t.Errorf("the shared daemon is not listening: %v", err)
		}
	})
}

func allow(t *testing.T, m *agents.Machine, tui *agents.TUI) {
	t.Helper()
	tui.AwaitPrompt()
	checkRan(t, m, false)
	tui.Yes()
	tui.Await("All done.")
	checkRan(t, m, true)
}

func writeHook(t *testing.T, m *agents.Machine, decision string) string {
	t.Helper()
	path := filepath.Join(m.Home, "hook.sh")
	script := fmt.Sprintf(`cat >/dev/null
printf %%s '{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":%s}}'
`, decision)
	if err := os.WriteFile(path, []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func finish(t *testing.T, run *agents.Run) {
	t.Helper()
	if !strings.Contains(run.Wait(), "All done.") {
		t.Fatal("the agent did not reach the end of its script")
	}
}

func checkRan(t *testing.T, m *agents.Machine, want bool) {
	t.Helper()
	_, err := os.Stat(filepath.Join(m.Project, "ran.txt"))
	if got := err == nil; got != want {
		t.Errorf("command ran = %v, want %v", got, want)
	}
}
