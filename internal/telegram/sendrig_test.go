package telegram

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"
	"github.com/rs/zerolog"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	"approvalbot/internal/approval/cards"
	"approvalbot/internal/config"
	"approvalbot/internal/ledger"
	"approvalbot/internal/ledger/journal"
	"approvalbot/internal/providers/claude"
	"approvalbot/test/kit"
	"approvalbot/test/kit/fakeapi"
	"approvalbot/test/kit/requests"
)

const rigOperator = 1

// A shownMessage is a message as its chat shows it.
type shownMessage struct {
	at       cards.Place
	text     string
	buttons  []models.InlineKeyboardButton
	editedAt time.Time
}

// A memoryAPI answers sends and edits without a socket, which would stop a fake clock.
type memoryAPI struct {
	mu       sync.Mutex
	fate     func(fakeapi.Call) fakeapi.Fault
	calls    []time.Time
	messages []shownMessage
}

func (m *memoryAPI) Do(r *http.Request) (*http.Response, error) {
	fault, body := m.perform(r)
	if fault.Hang {
		fault.Slow = 24 * time.Hour
	}
	select {
	case <-time.After(fault.Slow):
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(body))}, nil
	case <-r.Context().Done():
		return nil, r.Context().Err()
	}
}

func (m *memoryAPI) perform(r *http.Request) (fakeapi.Fault, []byte) {
	chat := kit.Must(strconv.ParseInt(r.FormValue("chat_id"), 10, 64))
	method := path.Base(r.URL.Path)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.calls = append(m.calls, time.Now())
	fault := m.fate(fakeapi.Call{Method: method, Chat: chat})
	if fault.Status != 0 || fault.Hang {
		return fault, fmt.Appendf(nil, `{"ok":false,"error_code":%d,"parameters":{"retry_after":%d}}`, fault.Status, fault.RetryAfter)
	}
	id, _ := strconv.Atoi(r.FormValue("message_id"))
	if method == "sendMessage" {
		id = len(m.messages) + 1
		m.messages = append(m.messages, shownMessage{at: cards.Place{Chat: chat, Message: id}})
	}
	shown := &m.messages[id-1]
	if text := r.FormValue("text"); text != "" {
		shown.text = text
	}
	var markup models.InlineKeyboardMarkup
	_ = json.Unmarshal([]byte(r.FormValue("reply_markup")), &markup) // none means no buttons
	shown.buttons = slices.Concat(markup.InlineKeyboard...)
	shown.editedAt = time.Now()
	return fault, fmt.Appendf(nil, `{"ok":true,"result":{"message_id":%d,"text":%s}}`, id, kit.JSON(shown.text))
}

// showing returns the messages that hold part, oldest first.
func (m *memoryAPI) showing(part string) []shownMessage {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(m.messages), func(s shownMessage) bool { return !strings.Contains(s.text, part) })
}

func (m *memoryAPI) callTimes() []time.Time {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.calls)
}

// A sendRig is a real broker and client at the default rate, on a fake clock.
type sendRig struct {
	memoryAPI
	t      *testing.T
	broker *approval.Broker
	start  time.Time
}

func noFault(fakeapi.Call) fakeapi.Fault { return fakeapi.Fault{} }

// runSends runs a test in which cards go to group, or if that is zero to each operator.
func runSends(t *testing.T, group int64, fate func(fakeapi.Call) fakeapi.Fault, test func(*testing.T, *sendRig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &sendRig{memoryAPI: memoryAPI{fate: fate}, t: t, start: time.Now()}
		c := kit.Must(New(config.Settings{Token: func() string { return "1:x" }, APIURL: "http://127.0.0.1:1", Rate: 1}, zerolog.Nop()))
		c.api = kit.Must(bot.New("1:x", bot.WithServerURL("http://127.0.0.1:1"), bot.WithSkipGetMe(), bot.WithHTTPClient(time.Minute, &r.memoryAPI)))
		dir := kit.TempDir(t)
		key := kit.Must(ledger.EnsureKey(dir))
		book := ledger.New(dir, key, ledger.Options{})
		defer book.Close()
		open := kit.Must(journal.Open(dir, book, zerolog.Nop()))
		defer open.Close()
		r.broker = approval.New(approval.Options{
			Presenter: c, Journal: open, StoredKey: key, Chat: group, Timeout: time.Hour, Log: zerolog.Nop(),
			Operators: func() []int64 { return []int64{rigOperator} },
		})
		defer func() {
			c.Close()
			stopped, stop := context.WithCancel(context.Background())
			stop()
			r.broker.Close(stopped)
		}()
		test(t, r)
	})
}

// An askResult says how a request ended, and how long after the test began.
type askResult struct {
	ending action.Ending
	after  time.Duration
}

// ask opens n requests, named "job 0." and so on. Unless live, they hold their prompts back.
func (r *sendRig) ask(n int, live bool) <-chan askResult {
	results := make(chan askResult, n)
	for i := range n {
		request := requests.Live(claude.Read(kit.Bash(fmt.Sprintf("job %d.", i))))
		request.Live = live
		go func() {
			ending := r.broker.Ask(r.t.Context(), request).Ending
			results <- askResult{ending: ending, after: time.Since(r.start)}
		}()
		synctest.Wait()
	}
	return results
}

// allow taps the first button of a card.
func (r *sendRig) allow(card shownMessage) {
	tap := cards.Tap{Actor: cards.Actor{ID: rigOperator}, On: card.at, Text: card.text, Token: card.buttons[0].CallbackData}
	r.broker.Tap(tap, func(cards.Feedback) {})
	synctest.Wait()
}

func (r *sendRig) pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}
