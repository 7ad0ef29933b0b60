package e2e

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"approvalbot/internal/wire"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/fakeapi"
)

func TestSeededFaultRun(t *testing.T) {
	t.Parallel()
	const asks = 40
	b := Start(t, "CLAUDE_CODE_SESSION_ATTENDED=1")
	network, person := rand.New(rand.NewPCG(1, 1)), rand.New(rand.NewPCG(2, 2))
	b.Telegram.Inject(func(c fakeapi.Call) fakeapi.Fault {
		switch n := network.IntN(100); {
		case n < 3:
			return fakeapi.Fault{Status: 429, RetryAfter: 1}
		case n < 12:
			return fakeapi.Fault{Status: 502}
		case n < 20:
			return fakeapi.Fault{LoseReply: true}
		case n < 23 && c.Method != "getMe" && c.Method != "getUpdates":
			return fakeapi.Fault{Hang: true}
		case n < 45 && c.Method == "sendMessage":
			return fakeapi.Fault{Slow: 1500 * time.Millisecond}
		}
		return fakeapi.Fault{}
	})

	var hooks []*Process
	command := func(i int) string { return fmt.Sprintf("touch job%02d", i) }
	tapped := map[string]bool{}
	answer := func(card fakeapi.Message, label string) {
		job := strings.Split(card.Text, "\n\n")[1]
		tapped[job] = tapped[job] || label == "Allow once"
		b.Telegram.Tap(Operator, card, Token(t, card, label))
	}
	restarts := []func(){func() { serveWithFewDescriptors(b) }, func() { serveWithABlockedLog(t, b) }, b.Serve, b.Serve}
	var release func()
	for i := range asks {
		switch i {
		case 4, 25: // each spans a crash
			release = HoldLedgerLock(b.Dir)
		case 12:
			release = crowdSocket(b)
		case 9, 15, 29:
			release()
		case 21, 33, 37:
			if i == 37 { // a crash follows at once, and nothing could bring back a row that was only in this folder
				statusSays(t, b, `"owed_rows":0`)
			}
			_ = os.RemoveAll(filepath.Join(b.Dir, "open-requests")) // the daemon may be filling it again
		}
		hooks = append(hooks, b.Hook("claude", Bash(command(i))))
		time.Sleep(time.Duration(person.IntN(150)) * time.Millisecond)
		switch cards, n := armedCards(b), person.IntN(100); {
		case i%10 == 7:
			b.Stop(syscall.SIGKILL)
			restarts[i/10]()
		case n < 10:
			hooks[person.IntN(len(hooks))].Signal(syscall.SIGKILL)
		case len(cards) > 0:
			answer(cards[person.IntN(len(cards))], []string{"Allow once", "Allow once", "Deny"}[n%3])
			b.Telegram.Replay()
		}
	}

	// Once the network has healed, every hook that still waits has a card that works.
	b.Telegram.Inject(nil)
	denied := map[int]bool{} // each card once, or the taps would pile up on a busy machine
	Eventually(t, "every hook to end", func() bool {
		for _, card := range armedCards(b) {
			if !denied[card.ID] {
				denied[card.ID] = true
				answer(card, "Deny")
			}
		}
		time.Sleep(100 * time.Millisecond)
		return !slices.ContainsFunc(hooks, (*Process).Running)
	})
	hooks = append(hooks, b.Hook("claude", Bash(command(asks)))) // on a slow machine, the faults may have spoilt every allow
	answer(b.Card(command(asks)), "Allow once")
	printed := 0
	for i, hook := range hooks {
		if strings.Contains(hook.Wait().Stdout, `"allow"`) {
			printed++
			Equal(t, command(i)+" was tapped", tapped[command(i)], true)
		}
	}
	statusSays(t, b, `"open_requests":0`)
	for _, card := range armedCards(b) {
		if said := b.Tap(card, "Allow once"); !strings.HasPrefix(said, "Expired") && !strings.HasPrefix(said, "Already settled") {
			t.Errorf("a leftover button answers %q", said)
		}
	}
	b.Stop(syscall.SIGTERM)

	recorded := recordedAllows(t, b)
	if printed == 0 || recorded < printed || recorded > len(tapped) {
		t.Errorf("%d allows were printed and %d recorded", printed, recorded)
	}
}

// crowdSocket opens more idle connections than a daemon with few descriptors can hold.
func crowdSocket(b *Bot) (release func()) {
	var idle []net.Conn
	for range 80 {
		conn, err := wire.Dial(b.Dir)
		if err == nil { // a daemon may turn some away
			idle = append(idle, conn)
		}
	}
	return func() {
		for _, conn := range idle {
			_ = conn.Close()
		}
	}
}

// serveWithABlockedLog starts a daemon whose log is a full pipe that nobody reads.
func serveWithABlockedLog(t *testing.T, b *Bot) {
	reader, writer, err := os.Pipe()
	Check(err)
	t.Cleanup(func() { _ = reader.Close() })
	Check(writer.SetWriteDeadline(time.Now().Add(100 * time.Millisecond)))
	_, _ = writer.Write(make([]byte, 1<<20)) // as much as it takes
	serve := b.Command("serve")
	serve.Stderr = writer
	b.Daemon = Spawn(t, serve)
	Check(writer.Close())
	statusSays(t, b, `"running":true`)
}
