package e2e

import (
	"bufio"
	"fmt"
	"strings"
	"syscall"
	"testing"

	"approvalbot/internal/wire"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/openssh"
)

// sendToStalled gives a payload a connection of its own, without waiting for the daemon.
func sendToStalled(t *testing.T, dir string, payload []byte) {
	conn := Must(wire.Dial(dir))
	t.Cleanup(func() { _ = conn.Close() })
	Check(wire.Write(conn, wire.Hello{Version: wire.Version, Kind: "claude", Size: len(payload)}))
	Must(conn.Write(payload))
	go func() {
		for in := bufio.NewReader(conn); ; {
			answer, err := wire.Read[wire.Answer](in)
			if err != nil {
				return
			}
			if answer.Confirm != 0 {
				_ = wire.Write(conn, wire.Update{Confirmed: answer.Confirm}) // the test may be over
			}
		}
	}()
}

func TestEventsAndRequestsKeepTheirOrderAcrossAStall(t *testing.T) {
	t.Parallel()
	for name, place := range map[string]func(t *testing.T, hub *Bot) (asker, stalls *Bot){
		"on one machine": func(_ *testing.T, hub *Bot) (_, _ *Bot) { return hub, hub },
		"the hub stalls": func(t *testing.T, hub *Bot) (_, _ *Bot) {
			return join(machine(t, hub, openssh.Serve(t), "laptop")), hub
		},
		"connect stalls": func(t *testing.T, hub *Bot) (_, _ *Bot) {
			m := join(machine(t, hub, openssh.Serve(t), "laptop"))
			return m, m
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := Start(t)
			asker, stalls := place(t, b)
			silent := Must(wire.Dial(asker.Dir))
			defer func() { _ = silent.Close() }()
			slowToRead := `"padding":[` + strings.Repeat("0,", 20_000) + "0]"
			for round := range 3 {
				command := fmt.Sprint("touch a", round)
				hook := asker.Hook("claude", Bash(command))
				b.Tap(b.Card(command), "Allow for session")
				hook.Wait()

				stalls.Daemon.Freeze()
				sendToStalled(t, asker.Dir, Event("SessionEnd", slowToRead))
				sendToStalled(t, asker.Dir, Bash(command))
				stalls.Daemon.Signal(syscall.SIGCONT)
				Contains(t, b.Tap(b.Card(command), "Allow once"), "Allowed once")
			}

			stalls.Daemon.Freeze()
			sendToStalled(t, asker.Dir, Bash("touch last", slowToRead))
			sendToStalled(t, asker.Dir, Event("Stop", `"stop_hook_active":false`))
			stalls.Daemon.Signal(syscall.SIGCONT)
			Eventually(t, "the turn's end to close its request", func() bool { return len(b.Rows()) == 14 })
		})
	}
}
