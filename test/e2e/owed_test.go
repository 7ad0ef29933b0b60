package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"approvalbot/internal/ledger"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/fakeapi"
)

// serveWithFewDescriptors starts a daemon that may open 64 files.
func serveWithFewDescriptors(b *Bot) {
	b.Env = append(b.Env, "PROGRAM="+Binary())
	b.DaemonBinary = b.Program("limited", `ulimit -n 64 && exec "$PROGRAM" "$@"`)
	b.Serve()
	b.DaemonBinary = ""
}

func armedCards(b *Bot) []fakeapi.Message {
	return slices.DeleteFunc(b.Telegram.Messages(), func(m fakeapi.Message) bool { return len(m.Buttons) == 0 })
}

// recordedAllows checks that every ask is paired and the chain whole, and counts the allows.
func recordedAllows(t *testing.T, b *Bot) (allows int) {
	t.Helper()
	events := map[string]string{}
	for _, row := range b.Rows() {
		events[row.ApprovalRef] += row.Event + " "
		if row.Event == ledger.Answered && row.Decision == "allow" {
			allows++
		}
	}
	for _, both := range events {
		Equal(t, "rows of an approval", both, "asked answered ")
	}
	changes := strings.Count(b.Run("audit", "log", "--changes").Stdout, "\n")
	Contains(t, b.Run("audit", "verify").Stdout, fmt.Sprintf("whole: %d rows", 2*len(events)+changes))
	return allows
}

// awaitNotedCard waits until a restart would know of an open card.
func awaitNotedCard(t *testing.T, b *Bot) {
	Eventually(t, "a card's id to be stored", func() bool {
		files := Must(filepath.Glob(filepath.Join(b.Dir, "open-requests", "*")))
		return len(files) == 1 && strings.Contains(Read(files[0]), `"card"`)
	})
}

func TestEveryAllowIsRecordedWithFewDescriptors(t *testing.T) {
	Slow(t, "starts 60 hooks")
	t.Parallel()
	b := New(t)
	serveWithFewDescriptors(b)
	var hooks []*Process
	for i := range 60 {
		hooks = append(hooks, b.Hook("claude", Bash(fmt.Sprint("make job", i))))
	}
	b.Card("make job")
	time.Sleep(time.Second) // for the rest to crowd in
	Eventually(t, "every hook to end", func() bool {
		for _, card := range armedCards(b) {
			b.Telegram.Tap(Operator, card, Token(t, card, "Allow once"))
		}
		time.Sleep(200 * time.Millisecond)
		return !slices.ContainsFunc(hooks, (*Process).Running)
	})
	printed := 0
	for _, hook := range hooks {
		if hook.Wait().Stdout == Allowed {
			printed++
		}
	}
	t.Logf("%d of %d were allowed", printed, len(hooks))
	Equal(t, "some were allowed", printed > 0, true)
	statusSays(t, b, `"owed_rows":0`)
	Equal(t, "recorded allows", recordedAllows(t, b), printed)
}

func TestOwedRowsOutliveARestart(t *testing.T) {
	t.Parallel()
	b := Start(t)
	release := HoldLedgerLock(b.Dir)
	allow(t, b, "make")
	Contains(t, b.Run("status").Stdout, "2 owed", "locked by another process")
	for i, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		b.Stop(signal)
		b.Serve() // each start owes a row of its own
		Contains(t, b.Run("status", "--json").Stdout, `"healthy":false`, fmt.Sprintf(`"owed_rows":%d`, 3+i))
	}
	release()
	b.Endings("owner_allow")
	Contains(t, b.Run("status").Stdout, "0 owed")
	Equal(t, "recorded allows", recordedAllows(t, b), 1)
}

func TestARestartEndsAnOpenAsk(t *testing.T) {
	t.Parallel()
	deleteJournal := func(b *Bot) { Check(os.RemoveAll(filepath.Join(b.Dir, "open-requests"))) }
	crashWithACard := func(t *testing.T, b *Bot) fakeapi.Message {
		hook := b.Hook("claude", Bash("make"))
		card := b.Card("make")
		awaitNotedCard(t, b)
		b.Stop(syscall.SIGKILL)
		hook.Signal(syscall.SIGKILL)
		hook.Wait()
		return card
	}
	t.Run("opened after its directory was deleted", func(t *testing.T) {
		b := Start(t)
		b.Daemon.Freeze()
		deleteJournal(b)
		b.Daemon.Signal(syscall.SIGCONT)
		card := crashWithACard(t, b)
		b.Serve()
		b.Closed(card)
		b.Endings("shutdown")
	})
	t.Run("whose file a power cut lost", func(t *testing.T) {
		b := Start(t)
		card := crashWithACard(t, b)
		deleteJournal(b)
		b.Serve()
		b.Endings("shutdown")
		Contains(t, b.Tap(card, "Allow once"), "Expired")
	})
}
