package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"approvalbot/internal/ledger"
	"approvalbot/internal/telegram/fakeapi"
	. "approvalbot/test/kit"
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
		}
		return fakeapi.Fault{}
	})

	var hooks []*Process
	command := func(i int) string { return fmt.Sprintf("make job%02d", i) }
	tapped := map[string]bool{}
	answer := func(card fakeapi.Message, label string) {
		job := card.Text[strings.LastIndexByte(card.Text, '\n')+1:]
		tapped[job] = tapped[job] || label == "Allow once"
		b.Telegram.Tap(Operator, card, Token(t, card, label))
	}
	armed := func() []fakeapi.Message {
		return slices.DeleteFunc(b.Telegram.Messages(), func(m fakeapi.Message) bool { return len(m.Buttons) == 0 })
	}
	for i := range asks {
		hooks = append(hooks, b.Hook("claude", Bash(command(i))))
		time.Sleep(time.Duration(person.IntN(150)) * time.Millisecond)
		switch cards, n := armed(), person.IntN(100); {
		case i%10 == 7:
			b.Stop(syscall.SIGKILL)
			b.Serve()
		case n < 10:
			hooks[person.IntN(len(hooks))].Signal(syscall.SIGKILL)
		case len(cards) > 0:
			answer(cards[person.IntN(len(cards))], []string{"Allow once", "Allow once", "Deny"}[n%3])
			b.Telegram.Replay()
		}
	}

	// Once the network has healed, every hook that still waits has a card that works.
	b.Telegram.Inject(nil)
	Eventually(t, "every hook to end", func() bool {
		for _, card := range armed() {
			answer(card, "Deny")
		}
		time.Sleep(100 * time.Millisecond)
		return !slices.ContainsFunc(hooks, (*Process).Running)
	})
	printed := 0
	for i, hook := range hooks {
		if strings.Contains(hook.Wait().Stdout, `"allow"`) {
			printed++
			Equal(t, command(i)+" was tapped", tapped[command(i)], true)
		}
	}
	statusSays(t, b, `"open_requests":0`)
	for _, card := range armed() {
		if said := b.Tap(card, "Allow once"); !strings.HasPrefix(said, "Expired") && !strings.HasPrefix(said, "Already settled") {
			t.Errorf("a leftover button answers %q", said)
		}
	}
	b.Stop(syscall.SIGTERM)

	recorded, events := 0, map[string]string{}
	for _, row := range b.Rows() {
		if events[row.ApprovalRef] += row.Event + " "; row.Event == ledger.Answered && row.Decision == "allow" {
			recorded++
		}
	}
	for _, both := range events {
		Equal(t, "rows of an approval", both, "asked answered ")
	}
	if printed == 0 || recorded < printed || recorded > len(tapped) {
		t.Errorf("%d allows were printed and %d recorded", printed, recorded)
	}
}
