package approval_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	"approvalbot/internal/approval/cards"
	"approvalbot/internal/approval/chat"
	"approvalbot/internal/approval/routing"
	"approvalbot/internal/ledger"
	"approvalbot/internal/ledger/journal"
	"approvalbot/internal/providers/claude"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/requests"
)

const (
	owner    int64 = 1
	partner  int64 = 2
	stranger int64 = 9

	timeout = time.Hour
)

var ownersChat = routing.Audience{Chat: owner}

// A message is what a chat shows at one moment.
type message struct {
	cards.Message
	at        cards.Place
	confirmed bool // its send returned its place
	missed    bool // its last edit failed
}

func (m message) text() string { return m.Text.String() }

// token returns the token of the button with that label, if there is one.
func (m message) token(label string) string {
	for _, b := range slices.Concat(m.Buttons...) {
		if b.Label.String() == label {
			return b.Token
		}
	}
	return ""
}

// A line is how calls fare. A call shows its effect at once, and returns after the lag.
type line struct {
	lag  time.Duration
	down bool // nothing arrives
	lost bool // the call arrives, and still fails
}

// A phone is a Presenter in memory.
type phone struct {
	mu       sync.Mutex
	lines    map[int64]line
	messages []message
}

func (p *phone) call(ctx context.Context, chat int64, effect func()) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	p.mu.Lock()
	l := p.lines[chat]
	if !l.down {
		effect()
	}
	p.mu.Unlock()
	if time.Sleep(l.lag); l.down || l.lost {
		return errors.New("no reply")
	}
	return nil
}

func (p *phone) Send(ctx context.Context, to cards.Place, m cards.Message) (cards.Place, error) {
	err := p.call(ctx, to.Chat, func() {
		to.Message = len(p.messages) + 1
		p.messages = append(p.messages, message{Message: m, at: to})
	})
	if err != nil {
		return cards.Place{}, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.messages[to.Message-1].confirmed = true
	return to, nil
}

func (p *phone) Edit(ctx context.Context, at cards.Place, m cards.Message) error {
	err := p.call(ctx, at.Chat, func() { p.messages[at.Message-1].Message = m })
	p.mu.Lock()
	defer p.mu.Unlock()
	p.messages[at.Message-1].missed = err != nil
	return err
}

func (p *phone) Disarm(ctx context.Context, at cards.Place) error {
	return p.call(ctx, at.Chat, func() { p.messages[at.Message-1].Buttons = nil })
}

func (p *phone) set(chat int64, l line) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lines[chat] = l
}

// find returns the messages that hold part, oldest first.
func (p *phone) find(part string) []message {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.messages), func(m message) bool { return !strings.Contains(m.text(), part) })
}

// A rig is a broker with a real journal and ledger. Its methods return once the broker is at rest.
type rig struct {
	*approval.Broker
	chat chat.Chat
	phone
	t       *testing.T
	dir     string
	replies int
}

// run gives a test a rig and a clock of its own. Any goroutine that outlives the broker fails it.
func run(t *testing.T, configure func(*approval.Options), test func(*testing.T, *rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{phone: phone{lines: map[int64]line{}}, t: t, dir: TempDir(t)}
		key := Must(ledger.EnsureKey(r.dir))
		book := ledger.New(r.dir, key, ledger.Options{})
		defer book.Close()
		o := approval.Options{Presenter: &r.phone, Journal: Must(journal.Open(r.dir, book, zerolog.Nop())), StoredKey: key, DataDir: r.dir,
			Operators: func() []int64 { return []int64{owner} }, Timeout: timeout, Notices: true, Log: zerolog.Nop()}
		defer o.Journal.Close()
		if configure != nil {
			configure(&o)
		}
		r.Broker = approval.New(o)
		r.chat.Broker = r.Broker
		defer r.Close(context.Background())
		test(t, r)
	})
}

func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func request(payload []byte) *approval.Request {
	return requests.Live(claude.Read(payload))
}

// An asker waits for a verdict.
type asker struct {
	*approval.Request
	leave   context.CancelFunc
	done    chan struct{}
	verdict approval.Result
}

// ending is zero while the request is open.
func (a *asker) ending() action.Ending {
	select {
	case <-a.done:
		return a.verdict.Ending
	default:
		return 0
	}
}

func (a *asker) spend() bool { return a.ending() != 0 && a.verdict.Grant.Spend(a.Request) }

func (r *rig) ask(request *approval.Request) *asker {
	ctx, leave := context.WithCancel(r.t.Context())
	a := &asker{Request: request, leave: leave, done: make(chan struct{})}
	go func() {
		defer close(a.done)
		a.verdict = r.Ask(ctx, request)
	}()
	synctest.Wait()
	return a
}

func (r *rig) bash(command string, members ...string) *asker {
	return r.ask(request(Bash(command, members...)))
}

func (r *rig) event(name, members string) {
	r.Observe(Must(claude.Read(Event(name, members))).Event)
	synctest.Wait()
}

func (r *rig) setHere(here bool) {
	if here {
		r.Arrive(cards.Actor{ID: owner}, "", time.Time{})
	} else {
		r.Presence.Leave(owner, "")
	}
}

// card returns the newest message that holds part.
func (r *rig) card(part string) message {
	r.t.Helper()
	found := r.find(part)
	if len(found) == 0 {
		r.t.Fatalf("no message holds %q", part)
	}
	return found[len(found)-1]
}

// A response holds the feedback that an answer has had so far.
type response chan cards.Feedback

func (r response) take(f cards.Feedback) { r <- f }

func (r response) words() string {
	if len(r) == 0 {
		return ""
	}
	return (<-r).Text.String()
}

func person(id int64) cards.Actor { return cards.Actor{ID: id, Name: fmt.Sprint("person ", id)} }

func (r *rig) press(who int64, m message, token string) response {
	got := make(response, 2)
	r.chat.Tap(cards.Tap{Actor: person(who), On: m.at, Text: m.text(), Token: token}, got.take)
	synctest.Wait()
	return got
}

func (r *rig) tap(m message, label string) response {
	r.t.Helper()
	if m.token(label) == "" {
		r.t.Fatalf("there is no %q button on:\n%s", label, m.text())
	}
	return r.press(m.at.Chat, m, m.token(label))
}

func (r *rig) reply(who int64, m message, text string) response {
	got := make(response, 2)
	r.replies++
	r.Reply(cards.Reply{Actor: person(who), To: m.at, Quoted: m.text(), Message: r.replies, Text: text}, got.take)
	synctest.Wait()
	return got
}

// rows returns the rows of asks.
func (r *rig) rows() (rows []ledger.Row) {
	for text := range bytes.Lines(Must(os.ReadFile(filepath.Join(ledger.Directory(r.dir), "approval-audit.jsonl")))) {
		var row ledger.Row
		Check(json.Unmarshal(text, &row))
		if row.Event != ledger.Changed {
			rows = append(rows, row)
		}
	}
	return rows
}

// history gives each row of the ledger as "asked", or as its reason.
func (r *rig) history() string {
	var words []string
	for _, row := range r.rows() {
		if row.Event == ledger.Asked {
			row.Reason = row.Event
		}
		words = append(words, row.Reason)
	}
	return strings.Join(words, " ")
}
