package e2e

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"approvalbot/internal/wire"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/fakeapi"
)

// tapAtOnce answers every card while its send is still on the wire.
func tapAtOnce(b *Bot, label string) {
	b.Telegram.OnSend(func(m fakeapi.Message) {
		if button, ok := m.Button(label); ok {
			b.Telegram.Tap(Operator, m, button.Data)
		}
	})
}

// process returns a run of a program, which checks what it prints.
func process(b *testing.B, command func() *exec.Cmd, stdin []byte, want string) func() {
	return func() {
		cmd := command()
		cmd.Stdin = bytes.NewReader(stdin)
		if printed, err := cmd.CombinedOutput(); err != nil || string(printed) != want {
			b.Fatalf("%v printed %q: %v", cmd.Args, printed, err)
		}
	}
}

func hookProcess(b *testing.B, bot *Bot, payload []byte, want string) func() {
	return process(b, func() *exec.Cmd { return bot.Command("hook", "claude") }, payload, want)
}

// emptyProcess is the baseline: a Go program that does nothing.
func emptyProcess(b *testing.B, bot *Bot, stdin []byte) func() {
	path := Build("./test/e2e/testdata/empty", "empty")
	return process(b, func() *exec.Cmd { cmd := bot.Command(); cmd.Path = path; return cmd }, stdin, "")
}

func BenchmarkHook(b *testing.B) {
	event := Testdata("claude/event-post-tool-use.json")
	bot := Start(b)
	tapAtOnce(bot, "Allow once")
	empty := emptyProcess(b, bot, event)
	b.Run("event", func(b *testing.B) { Compare(b, func() {}, empty, hookProcess(b, bot, event, "")) })
	b.Run("allow", func(b *testing.B) {
		// The card is closed after the hook has exited, which must not slow the baseline.
		Compare(b, func() { time.Sleep(5 * time.Millisecond) }, empty, hookProcess(b, bot, Testdata("claude/request-bash.json"), Allowed))
	})
	b.Run("allow with a task", func(b *testing.B) {
		payload := bashIn(nodeProject(b, "vitest run && eslint ."), "npm test")
		Compare(b, func() { time.Sleep(5 * time.Millisecond) }, empty, hookProcess(b, bot, payload, Allowed))
	})
}

// memoryMiB returns a figure of a process, such as VmRSS, or VmHWM for its peak.
func memoryMiB(b *testing.B, p *Process, name string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.PID()))
	if err != nil {
		b.Skip("memory is read from /proc")
	}
	return Must(strconv.ParseFloat(string(regexp.MustCompile(name + `:\s*(\d+)`).FindSubmatch(status)[1]), 64)) / 1024
}

// ask is a hook without its process.
func ask(t testing.TB, dataDir string, payload []byte) string {
	answer, err := wire.Call{DataDir: dataDir, Hello: wire.Hello{Kind: "claude"}, Payload: payload}.Do(t.Context())
	if err != nil {
		return err.Error()
	}
	return string(answer.Reply) + answer.Note
}

// openMany opens n requests, so many at once, calls whileOpen, and checks that each answer reaches its own asker.
func openMany(t testing.TB, bot *Bot, n, atOnce int, whileOpen func()) {
	bot.Telegram.Forget()
	var asking sync.WaitGroup
	for i := range n {
		command := fmt.Sprintf("make job%04d", i)
		asking.Go(func() {
			Contains(t, ask(t, bot.Dir, Bash(command, fmt.Sprintf(`"session_id":"s%d"`, i/50))), "Telegram: no, "+command)
		})
		if opened := i + 1; opened%atOnce == 0 || opened == n {
			Eventually(t, "every card", func() bool { return len(bot.Telegram.Messages()) == opened })
		}
	}
	whileOpen()
	for _, card := range bot.Telegram.Messages() {
		bot.Reply(card, "no, "+strings.Split(card.Text, "\n\n")[1])
	}
	asking.Wait()
}

func TestOpenRequestsUpToTheLimit(t *testing.T) {
	for atOnce, b := range map[int]*Bot{1024: startReleased(t), 128: Start(t)} {
		openMany(t, b, 1024, atOnce, func() { Contains(t, b.Hook("claude", Bash("make")).Wait().Stderr, "1,024 requests are open") })
	}
}

func BenchmarkThousandOpen(b *testing.B) {
	bot := Start(b)
	for b.Loop() {
		openMany(b, bot, 1000, 1000, func() { b.ReportMetric(memoryMiB(b, bot.Daemon, "VmRSS"), "waiting-MiB") })
	}
	b.ReportMetric(memoryMiB(b, bot.Daemon, "VmHWM"), "peak-MiB")
}

// parkMany opens n requests, parks them with /here, calls whileParked, and withdraws them.
func parkMany(b *testing.B, bot *Bot, n int, whileParked func()) {
	ctx, withdraw := context.WithCancel(b.Context())
	var asking sync.WaitGroup
	for i := range n {
		payload := Bash(fmt.Sprintf("make job%04d", i), fmt.Sprintf(`"session_id":"s%d"`, i/50))
		call := wire.Call{DataDir: bot.Dir, Hello: wire.Hello{Kind: "claude", Attended: true, Parks: true}, Payload: payload}
		asking.Go(func() { _, _ = call.Do(ctx) })
	}
	Eventually(b, "every card", func() bool { return len(bot.Telegram.Messages()) == n })
	bot.Say("/here")
	Eventually(b, "every card to be parked", func() bool {
		return strings.Count(bot.Transcript(), "Ask again") == n
	})
	whileParked()
	withdraw()
	asking.Wait()
}

func BenchmarkThousandParked(b *testing.B) {
	for b.Loop() {
		bot := Start(b)
		parkMany(b, bot, 1000, func() { b.ReportMetric(memoryMiB(b, bot.Daemon, "VmRSS"), "waiting-MiB") })
		b.ReportMetric(memoryMiB(b, bot.Daemon, "VmHWM"), "peak-MiB")
	}
}

// Each figure is taken from a daemon of its own, since counting goroutines ends it.
func BenchmarkInARow(b *testing.B) {
	for _, approvals := range []int{2_500, 10_000} {
		b.Run(fmt.Sprint(approvals), func(b *testing.B) {
			bot := Start(b)
			tapAtOnce(bot, "Allow once")
			for b.Loop() {
				for i := range approvals {
					Equal(b, "reply", ask(b, bot.Dir, Bash(fmt.Sprint("make job", i), fmt.Sprintf(`"session_id":"s%d"`, i))), Allowed)
					if i%500 == 0 {
						bot.Telegram.Forget()
					}
				}
			}
			Eventually(b, "the cards to close", func() bool { return len(Must(os.ReadDir(filepath.Join(bot.Dir, "open-requests")))) == 0 })
			b.ReportMetric(memoryMiB(b, bot.Daemon, "VmRSS"), "MiB")
			b.ReportMetric(float64(len(Must(os.ReadDir(fmt.Sprintf("/proc/%d/fd", bot.Daemon.PID()))))), "descriptors")
			b.ReportMetric(float64(strings.Count(bot.Stop(syscall.SIGQUIT).Stderr, "\ngoroutine ")), "goroutines")
		})
	}
}

// These are the shapes that cost the most memory for their size.
func BenchmarkCostlyRequests(b *testing.B) {
	for name, payload := range map[string]func(session string) []byte{
		"chains": func(session string) []byte { return Bash(strings.Repeat("a;", 31_000), session) },
		"arrays": func(session string) []byte {
			return Tool("mcp__a__b", `{"a":[`+strings.Repeat("1,", 31_000)+`1]}`, session)
		},
	} {
		b.Run(name, func(b *testing.B) {
			bot := Start(b)
			for b.Loop() {
				var asking sync.WaitGroup
				rows := len(bot.Rows())
				for i := range 100 {
					asking.Go(func() { ask(b, bot.Dir, payload(fmt.Sprintf(`"session_id":"s%d"`, i))) })
				}
				Eventually(b, "every request", func() bool { return len(bot.Rows()) >= rows+100 })
				bot.Say("/here")
				asking.Wait()
				bot.Say("/away")
			}
			b.ReportMetric(memoryMiB(b, bot.Daemon, "VmHWM"), "peak-MiB")
		})
	}
}
