package agents

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// settleTime covers the moment in which a new dialog may ignore keys, which
// nothing on the screen reveals.
const settleTime = time.Second

// keyPatience is how long a key may go without effect before it counts as dropped.
const keyPatience = 10 * time.Second

// A TUI is an agent in a terminal, under a tmux server of its own. The last
// screen is logged if the test fails.
type TUI struct {
	m           *Machine
	socket      string
	firstChoice string
}

func (m *Machine) openTUI(agent string, args []string, firstChoice string) *TUI {
	m.t.Helper()
	if _, err := exec.LookPath("tmux"); err != nil {
		m.t.Fatal(`tmux is not on PATH; run "apt install tmux" or "brew install tmux", or skip these tests with -short`)
	}
	dir, err := os.MkdirTemp(m.root, "tui")
	m.must(err)
	u := &TUI{m: m, socket: filepath.Join(dir, "tmux"), firstChoice: firstChoice}

	// The pane outlives the agent so that its last words can be read, and is
	// wide so that awaited text is seldom wrapped.
	pid, err := strconv.Atoi(strings.TrimSpace(u.tmux(append([]string{
		"set-option", "-g", "remain-on-exit", "on", ";",
		"new-session", "-d", "-P", "-F", "#{pid}", "-x", "200", "-y", "60", m.agent(agent),
	}, args...)...)))
	m.must(err)
	m.t.Cleanup(func() {
		defer m.endTree(pid)
		if m.t.Failed() {
			m.t.Logf("screen of %s:\n%s", agent, u.Screen())
		}
	})
	return u
}

// Screen returns the visible text.
func (u *TUI) Screen() string {
	u.m.t.Helper()
	return strings.TrimRight(u.tmux("capture-pane", "-p", "-J"), " \n")
}

// Keys presses keys, named as for tmux send-keys. What names no key is typed as text.
func (u *TUI) Keys(keys ...string) {
	u.m.t.Helper()
	u.tmux(append([]string{"send-keys", "--"}, keys...)...)
}

// PressUntil presses a key, or types text, until that has its effect. An agent drops
// keys while it starts or ends a turn, and on a busy machine no pause is sure to outlast that.
func (u *TUI) PressUntil(key string, hasEffect func() bool) {
	u.m.t.Helper()
	var pressed time.Time
	pressOrDone := func() bool {
		if hasEffect() {
			return true
		}
		if time.Since(pressed) > keyPatience {
			u.Keys(key)
			pressed = time.Now()
		}
		return false
	}
	if !eventually(pressOrDone) {
		u.m.t.Fatalf("%q had no effect", key)
	}
}

// Submit types a prompt that [Machine.Script] gave, and waits until the model has read it.
func (u *TUI) Submit(prompt string) {
	u.m.t.Helper()
	time.Sleep(settleTime)
	u.PressUntil(prompt, func() bool { return u.shows(prompt) })
	time.Sleep(settleTime) // or Codex takes the Enter for part of a paste
	u.PressUntil("Enter", func() bool { return u.m.ModelRead(prompt) })
}

// Quit ends the agent with Ctrl-D. A typed /exit would not do: Copilot queues one
// that comes while a turn is being cancelled, and never runs it.
func (u *TUI) Quit() {
	u.m.t.Helper()
	u.PressUntil("C-d", func() bool { return u.tmux("display-message", "-p", "#{pane_dead}") == "1\n" })
}

func (u *TUI) shows(text string) bool { return strings.Contains(u.Screen(), text) }

// Await waits until text is on the screen.
func (u *TUI) Await(text string) {
	u.m.t.Helper()
	if !eventually(func() bool { return u.shows(text) }) {
		u.m.t.Fatalf("the screen never showed %q", text)
	}
}

// AwaitPrompt waits until a dialog with numbered choices is ready for keys.
// Between two dialogs, first await text that only the second shows.
func (u *TUI) AwaitPrompt() {
	u.m.t.Helper()
	u.Await(u.firstChoice)
	time.Sleep(settleTime)
}

// Yes picks the open dialog's first choice. That allows a call once; for a
// plan, it also puts Claude Code in auto mode.
func (u *TUI) Yes() {
	u.m.t.Helper()
	u.Keys("1")
}

// Escape dismisses the open dialog, or interrupts the turn.
func (u *TUI) Escape() {
	u.m.t.Helper()
	u.Keys("Escape")
}

func (u *TUI) tmux(args ...string) string {
	u.m.t.Helper()
	out, err := u.m.command("tmux", append([]string{"-u", "-S", u.socket, "-f", os.DevNull}, args...)...).CombinedOutput()
	if err != nil {
		u.m.t.Fatalf("tmux %s: %v\n%s", args[0], err, out)
	}
	return string(out)
}
