package kit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"approvalbot/internal/ledger"
	"approvalbot/internal/safefile"
	"approvalbot/test/kit/fakeapi"
)

// The people in tests. Only Operator is allowed by default.
var (
	Operator = fakeapi.User{ID: 1001, Name: "Operator"}
	Second   = fakeapi.User{ID: 1002, Name: "Second"}
	Stranger = fakeapi.User{ID: 6666, Name: "Stranger"}
)

// Forum is the id of a supergroup, which fakeapi.Server.AddTopic gives topics.
const Forum int64 = -1001234567890

// A Bot is a data directory, a stand-in, and the daemon between them.
type Bot struct {
	Telegram  *fakeapi.Server
	Home, Dir string
	Env       []string // of every process; a later entry wins
	Daemon    *Process
	// ClientBinary and DaemonBinary, if set, run in place of this checkout's program.
	ClientBinary, DaemonBinary string

	t     testing.TB
	taken map[cardKey]bool // the cards that Card has returned
}

// A cardKey names a message across its edits.
type cardKey struct {
	chat int64
	id   int
}

func keyOf(m fakeapi.Message) cardKey { return cardKey{chat: m.Chat, id: m.ID} }

// New returns a bot whose daemon is not started.
func New(t testing.TB, env ...string) *Bot {
	b := &Bot{t: t, Telegram: Must(fakeapi.Start()), Home: TempDir(t), taken: map[cardKey]bool{}}
	t.Cleanup(b.Telegram.Close)
	b.Telegram.AddChat(Operator.ID)
	b.Telegram.AddChat(Second.ID)
	b.Dir = filepath.Join(b.Home, "data")
	b.Env = []string{
		"HOME=" + b.Home,
		"PATH=" + b.Home + "/bin:/usr/bin:/bin",
		"BOT_DATA_DIR=" + b.Dir,
		"GORACE=atexit_sleep_ms=0",
		"TELEGRAM_API_URL=" + b.Telegram.URL(),
		"TELEGRAM_BOT_TOKEN=" + b.Telegram.Token(),
		"TELEGRAM_RATE=100000",
		fmt.Sprint("ALLOWED_USER_IDS=", Operator.ID),
	}
	b.Env = append(b.Env, env...)
	for _, manager := range []string{"systemctl", "launchctl"} { // no test may reach the real one
		b.Program(manager, `echo "$@" >>`+b.Home+"/managed")
	}
	return b
}

// Start returns a bot whose daemon is ready.
func Start(t testing.TB, env ...string) *Bot {
	b := New(t, env...)
	b.Serve()
	return b
}

// Serve starts the daemon. Its log must never hold the token, a race or a panic.
func (b *Bot) Serve() {
	b.t.Helper()
	cmd := b.Command("serve")
	cmd.Path = cmp.Or(b.DaemonBinary, daemonBinary())
	daemon := Spawn(b.t, cmd)
	b.t.Cleanup(func() {
		Lacks(b.t, daemon.Stderr.String(), b.Telegram.Token(), "DATA RACE", "panic")
		if b.t.Failed() {
			b.t.Logf("the daemon's log:\n%.6000s", &daemon.Stderr)
		}
	})
	daemon.Await(`"ready"`)
	b.Daemon = daemon
}

// Program puts a shell script on the bot's PATH, and returns its path.
func (b *Bot) Program(name, script string) string {
	syscall.ForkLock.RLock() // a child that inherits the open file would make it busy
	defer syscall.ForkLock.RUnlock()
	path := Write(filepath.Join(b.Home, "bin", name), "#!/bin/sh\n"+script+"\n")
	Check(os.Chmod(path, 0o700))
	return path
}

// Stop ends the daemon with a signal.
func (b *Bot) Stop(signal syscall.Signal) Result {
	b.t.Helper()
	b.Daemon.Signal(signal)
	return b.Daemon.Wait()
}

// Command returns a run of the binary in the bot's environment.
func (b *Bot) Command(args ...string) *exec.Cmd {
	cmd := exec.Command(cmp.Or(b.ClientBinary, Binary()), args...)
	cmd.Env = append([]string{}, b.Env...) // never nil, which would pass on the test's own
	cmd.Dir = b.Home
	return cmd
}

// Spawn starts the binary with the given input.
func (b *Bot) Spawn(stdin []byte, args ...string) *Process {
	cmd := b.Command(args...)
	cmd.Stdin = bytes.NewReader(stdin)
	return Spawn(b.t, cmd)
}

// Run runs the binary to its end.
func (b *Bot) Run(args ...string) Result {
	b.t.Helper()
	return b.Spawn(nil, args...).Wait()
}

// Hook starts an agent's hook.
func (b *Bot) Hook(agent string, payload []byte) *Process { return b.Spawn(payload, "hook", agent) }

// Await waits for a message of the bot.
func (b *Bot) Await(what string, match func(fakeapi.Message) bool) fakeapi.Message {
	b.t.Helper()
	m, err := b.Telegram.Await(patient(b.t), match)
	if err != nil {
		b.t.Fatalf("gave up waiting for %s; the chat holds:\n%.4000s", what, b.Transcript())
	}
	return m
}

// Transcript returns every message of the bot, with its buttons.
func (b *Bot) Transcript() string {
	var all strings.Builder
	for _, m := range b.Telegram.Messages() {
		fmt.Fprintf(&all, "%s\n%q\n\n", m.Text, m.Labels())
	}
	return all.String()
}

// Card waits for a message with buttons that holds text and has not been returned before.
func (b *Bot) Card(text string) fakeapi.Message {
	b.t.Helper()
	m := b.Await("a card with "+text, func(m fakeapi.Message) bool {
		return !isClosed(m) && strings.Contains(m.Text, text) && !b.taken[keyOf(m)]
	})
	b.taken[keyOf(m)] = true
	return m
}

func isClosed(m fakeapi.Message) bool {
	return len(m.Buttons) == 0 || slices.Equal(m.Labels(), []string{"Keep for 30 days"})
}

// Routes writes the routes file.
func (b *Bot) Routes(toml string) {
	Check(safefile.WriteFile(b.Dir, "routes.toml", []byte(toml)))
}

// Said waits for any message that holds text.
func (b *Bot) Said(text string) fakeapi.Message {
	b.t.Helper()
	return b.Await("a message with "+text, func(m fakeapi.Message) bool { return strings.Contains(m.Text, text) })
}

// Offering waits until a card has a button.
func (b *Bot) Offering(card fakeapi.Message, label string) fakeapi.Message {
	b.t.Helper()
	return b.Await("the button "+label, func(m fakeapi.Message) bool {
		return keyOf(m) == keyOf(card) && slices.Contains(m.Labels(), label)
	})
}

// Closed waits until a card has no buttons that answer it.
func (b *Bot) Closed(card fakeapi.Message) fakeapi.Message {
	b.t.Helper()
	return b.Await("the card to close", func(m fakeapi.Message) bool { return keyOf(m) == keyOf(card) && isClosed(m) })
}

// ClosedWith waits until a card has no buttons and holds text. A late tap can
// take a card's buttons away before its closing line is written.
func (b *Bot) ClosedWith(card fakeapi.Message, text string) {
	b.t.Helper()
	b.Await("the card to close with "+text, func(m fakeapi.Message) bool {
		return keyOf(m) == keyOf(card) && isClosed(m) && strings.Contains(m.Text, text)
	})
}

// Tap presses a button as Operator, and returns what the bot answers.
func (b *Bot) Tap(card fakeapi.Message, label string) string {
	b.t.Helper()
	return b.TapAs(Operator, card, Token(b.t, card, label))
}

// TapAs sends any callback data as anyone.
func (b *Bot) TapAs(who fakeapi.User, card fakeapi.Message, data string) string {
	b.t.Helper()
	answer, err := b.Telegram.AwaitAnswer(patient(b.t), b.Telegram.Tap(who, card, data))
	if err != nil {
		b.t.Fatal("a tap was never answered")
	}
	return answer
}

// Token returns the data of a card's button.
func Token(t testing.TB, card fakeapi.Message, label string) string {
	t.Helper()
	button, ok := card.Button(label)
	if !ok {
		t.Fatalf("no button %q among %q on:\n%s", label, card.Labels(), card.Text)
	}
	return button.Data
}

// Reply types text as Operator, in reply to a card.
func (b *Bot) Reply(card fakeapi.Message, text string) {
	b.Telegram.Say(fakeapi.Typed{From: Operator, Chat: card.Chat, Topic: card.Topic, Text: text, ReplyTo: card.ID})
}

// Type sends a message and returns the bot's response.
func (b *Bot) Type(typed fakeapi.Typed) fakeapi.Message {
	b.t.Helper()
	typed.Chat = cmp.Or(typed.Chat, typed.From.ID)
	latest := 0
	for _, m := range b.Telegram.Messages() {
		if m.Chat == typed.Chat {
			latest = m.ID
		}
	}
	b.Telegram.Say(typed)
	return b.Await("a response to "+typed.Text, func(m fakeapi.Message) bool { return m.Chat == typed.Chat && m.ReplyTo > latest })
}

// Say sends text as Operator and returns the bot's response.
func (b *Bot) Say(text string) fakeapi.Message {
	b.t.Helper()
	return b.Type(fakeapi.Typed{From: Operator, Text: text})
}

// LedgerPath returns the ledger's active file.
func (b *Bot) LedgerPath() string {
	return filepath.Join(ledger.Directory(b.Dir), "approval-audit.jsonl")
}

// Rows returns the well-formed rows of the active file.
func (b *Bot) Rows() (rows []ledger.Row) {
	data, _ := os.ReadFile(b.LedgerPath())
	for line := range bytes.Lines(data) {
		var row ledger.Row
		if json.Unmarshal(line, &row) == nil && row.Event != ledger.Changed {
			rows = append(rows, row)
		}
	}
	return rows
}

// Endings waits for the answered rows, checks their reasons in order, and checks
// that every approval has one row of each kind.
func (b *Bot) Endings(reasons ...string) {
	b.t.Helper()
	var got []string
	events := map[string]string{}
	Eventually(b.t, fmt.Sprint("rows for ", reasons), func() bool {
		got = nil
		clear(events)
		for _, row := range b.Rows() {
			events[row.ApprovalRef] += row.Event + " "
			if row.Event == ledger.Answered {
				got = append(got, row.Reason)
			}
		}
		return len(got) >= len(reasons)
	})
	Equal(b.t, "endings", strings.Join(got, " "), strings.Join(reasons, " "))
	for _, both := range events {
		Equal(b.t, "rows of an approval", both, "asked answered ")
	}
}
