package e2e

import (
	"fmt"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/fakeapi"
)

func statusSays(t *testing.T, b *Bot, text string) string {
	t.Helper()
	var status string
	Eventually(t, "a status with "+text, func() bool {
		status = b.Run("status", "--json").Stdout
		return strings.Contains(status, text)
	})
	return status
}

// faults has the next calls of a method fail in turn.
func faults(b *Bot, method string, next ...fakeapi.Fault) {
	b.Telegram.Inject(func(c fakeapi.Call) (f fakeapi.Fault) {
		if c.Method == method && len(next) > 0 {
			f, next = next[0], next[1:]
		}
		return f
	})
}

func always(b *Bot, method string, f fakeapi.Fault) {
	b.Telegram.Inject(func(c fakeapi.Call) fakeapi.Fault {
		if c.Method == method {
			return f
		}
		return fakeapi.Fault{}
	})
}

func TestRestartClosesOldCardsAndAsksAnew(t *testing.T) {
	t.Parallel()
	for signal, says := range map[syscall.Signal]string{syscall.SIGTERM: "approvalbot stopped", syscall.SIGKILL: "has restarted"} {
		b := Start(t)
		hook := b.Hook("claude", Bash("make"))
		old := b.Card("make")
		b.TapAs(Operator, old, Token(t, old, "Deny")[:16]+strings.Repeat("A", 43)) // answered only once the send has returned
		b.Stop(signal)
		b.Serve()
		Contains(t, b.Closed(old).Text, "make")
		b.Said(says)
		card := b.Card("make")
		Contains(t, b.Tap(old, "Allow once"), "Expired")
		b.Tap(card, "Allow once")
		Equal(t, "hook", hook.Wait().Stdout, Allowed)

		b.Hook("claude", Bash("make"))
		next := b.Card("make")
		b.Telegram.Replay()
		b.Tap(next, "Deny")
		b.Endings("shutdown", "owner_allow", "owner_deny")
	}
}

func TestPollingSurvivesAHangAndErrors(t *testing.T) {
	Slow(t, "waits for a hung poll to time out")
	t.Parallel()
	b := New(t)
	faults(b, "getUpdates", fakeapi.Fault{Hang: true}, fakeapi.Fault{Status: 502}, fakeapi.Fault{Status: 429, RetryAfter: 1})
	b.Serve()
	Contains(t, b.Run("status").Stdout, "Last good poll: none yet")
	allow(t, b, "make")
	Contains(t, statusSays(t, b, `"healthy":true`), `"last_good_poll":"20`, `"open_requests":0`, `"codex_attached":false`, `"ledger":{"ok":true`)
	Contains(t, b.Daemon.Stderr.String(), "no reply in time", "429")
}

func TestLostReplyLeavesAStaleOrphan(t *testing.T) {
	t.Parallel()
	b := Start(t)
	faults(b, "sendMessage", fakeapi.Fault{Status: 429, RetryAfter: 1}, fakeapi.Fault{Status: 502}, fakeapi.Fault{LoseReply: true})
	hook := b.Hook("claude", Bash("make"))
	orphan, card := b.Card("make"), b.Card("make")
	Contains(t, b.Tap(orphan, "Allow once"), "stale")
	b.Closed(orphan)
	b.Tap(card, "Deny")
	Contains(t, hook.Wait().Stdout, `"deny"`)
	b.Endings("owner_deny")
}

func TestFailingSendsGiveUpUnlessATerminalIsLive(t *testing.T) {
	Slow(t, "waits until the daemon gives up on a send")
	t.Parallel()
	b := Start(t)
	always(b, "sendMessage", fakeapi.Fault{Status: 502})
	headless := b.Hook("claude", Bash("make one"))
	b.Env = append(b.Env, "CLAUDE_CODE_SESSION_ATTENDED=1")
	b.Hook("claude", Bash("make two"))
	Contains(t, headless.Wait().Stderr, "could not be sent")
	b.Telegram.Inject(nil)
	b.Tap(b.Card("make two"), "Allow once")
	b.Endings("send_failure", "owner_allow")
}

func TestLongPauseHandsBackEveryHeldRequest(t *testing.T) {
	t.Parallel()
	b := Start(t)
	faults(b, "sendMessage", fakeapi.Fault{Status: 429, RetryAfter: 300})
	Contains(t, b.Hook("claude", Bash("make one")).Wait().Stderr, "could not be sent")
	for _, hook := range []*Process{b.Hook("claude", Bash("make two")), b.Hook("claude", Bash("make three"))} {
		Contains(t, hook.Wait().Stderr, "could not be sent")
	}
	Equal(t, "sends", b.Telegram.Calls("sendMessage"), 1)
	b.Endings("send_failure", "send_failure", "send_failure")
}

func TestSlowlyConfirmedCardIsSentOnceAndItsTapCounts(t *testing.T) {
	Slow(t, "waits for a late confirmation")
	t.Parallel()
	b := Start(t)
	always(b, "sendMessage", fakeapi.Fault{Slow: 12 * time.Second})
	hook := b.Hook("claude", Bash("make"))
	card := b.Card("make")
	b.Tap(card, "Allow once")
	Equal(t, "hook", hook.Wait().Stdout, Allowed)
	b.Closed(card)
	Equal(t, "sends", b.Telegram.Calls("sendMessage"), 1)
	b.Endings("owner_allow")
}

func TestLateTapOnAnUnconfirmedCardKeepsItsClosingLine(t *testing.T) {
	t.Parallel()
	b := Start(t, fmt.Sprint("ALLOWED_USER_IDS=", Operator.ID, ",", Second.ID))
	always(b, "sendMessage", fakeapi.Fault{Slow: 2 * time.Second})
	hook := b.Hook("codex", Bash("make"))
	one, other := b.Card("make"), b.Card("make")
	b.Tap(one, "Deny")
	Contains(t, b.Tap(other, "Allow once"), "Already settled")
	Contains(t, hook.Wait().Stdout, `"deny"`)
	b.ClosedWith(one, "Denied")
	b.ClosedWith(other, "Denied")
	b.Endings("owner_deny")
}

func TestEachFaultNamesItsFix(t *testing.T) {
	t.Parallel()
	for code, c := range map[string]struct {
		plant func(*Bot)
		sends bool // a card still gets through
		fix   string
	}{
		"unauthorized": {func(b *Bot) { b.Telegram.Revoke() }, false, "@BotFather"},
		"forbidden":    {func(b *Bot) { b.Telegram.Block(-500) }, false, "press Start"},
		"migrated":     {func(b *Bot) { b.Telegram.Migrate(-500, -100777) }, false, "TELEGRAM_CHAT_ID=-100777"},
		"webhook":      {func(b *Bot) { b.Telegram.SetWebhook("https://example.com/hook") }, true, "deleteWebhook"},
		"rival_poller": {func(b *Bot) {
			always(b, "getUpdates", fakeapi.Fault{Status: 409})
			b.Telegram.Say(fakeapi.Typed{From: Stranger, Text: "hi"})
		}, true, "stop that poller"},
	} {
		t.Run(code, func(t *testing.T) {
			b := New(t, "TELEGRAM_CHAT_ID=-500", "CLAUDE_CODE_SESSION_ATTENDED=1")
			b.Telegram.AddChat(-500)
			b.Serve()
			c.plant(b)
			if hook := b.Hook("claude", Bash("make")); c.sends {
				b.Card("make")
			} else {
				b.Endings("send_failure")
				statusSays(t, b, `"parked_requests":1`)
				Equal(t, "the hook stays", hook.Running(), true)
			}
			Contains(t, statusSays(t, b, `"code":"`+code+`"`), `"healthy":false`, c.fix)
		})
	}
}

func TestSlowCallsHoldUpNoDecision(t *testing.T) {
	t.Parallel()
	b := Start(t)
	var hanging atomic.Int32
	b.Telegram.Inject(func(c fakeapi.Call) fakeapi.Fault {
		if c.Method == "editMessageText" || c.Method == "answerCallbackQuery" {
			hanging.Add(1)
			return fakeapi.Fault{Hang: true}
		}
		return fakeapi.Fault{}
	})
	for range 20 { // one deadline for each would outlast the test's patience
		hook := b.Hook("claude", Bash("make"))
		card := b.Card("make")
		b.Telegram.Tap(Operator, card, Token(t, card, "Allow once"))
		Equal(t, "hook", hook.Wait().Stdout, Allowed)
	}
	Eventually(t, "the calls to hang", func() bool { return hanging.Load() >= 40 })
}

func TestStatusWithoutADaemon(t *testing.T) {
	t.Parallel()
	r := New(t).Run("status", "--json")
	Equal(t, "status", r.Status, 1)
	Contains(t, r.Stdout, `"running":false`, "approvalbot serve")
}
