// Package notices follows each session's turn, and decides when an operator is
// told of something that needs no answer. It is safe for concurrent use.
package notices

import (
	"sync"
	"time"

	"approvalbot/internal/approval/routing"
	"approvalbot/internal/fingerprint"
	"approvalbot/internal/render"
)

const (
	// shortTurn is how long a turn must have run for a notice: whoever started a
	// shorter one is probably still watching.
	shortTurn = time.Minute
	// promptLag covers the seconds after which an agent reports its own prompt.
	promptLag = 10 * time.Second
	// maxUnsent bounds the notices that wait to be sent. More are dropped.
	maxUnsent = 64
)

// A Notice is one message about a session. One whose news says nothing is never sent.
type Notice struct {
	Session fingerprint.Keyed
	Subject routing.Subject
	News    render.News
	Silent  bool // it calls for no action
}

type turn struct {
	started  time.Time   // zero between turns
	attended time.Time   // when a request was last answered or knowingly handed back
	prompt   *time.Timer // set from when a prompt is reported until work goes on
}

func (t *turn) resume() {
	if t.prompt != nil {
		t.prompt.Stop()
	}
	t.prompt = nil
}

func (t *turn) work() {
	t.resume()
	if t.started.IsZero() {
		t.started = time.Now()
	}
}

// A Notifier sends the notices that are due.
type Notifier struct {
	send    func(Notice)
	sending sync.WaitGroup

	mu     sync.Mutex
	turns  map[fingerprint.Keyed]*turn
	unsent int
	closed bool
}

// New returns a Notifier. It calls send, which may block, in a goroutine of its own.
func New(send func(Notice)) *Notifier {
	return &Notifier{send: send, turns: map[fingerprint.Keyed]*turn{}}
}

func (n *Notifier) turnOf(session fingerprint.Keyed) *turn {
	if n.turns[session] == nil {
		n.turns[session] = &turn{}
	}
	return n.turns[session]
}

// Working notes that a session's agent is busy.
func (n *Notifier) Working(session fingerprint.Keyed) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.turnOf(session).work()
}

// Attended notes that an operator knows of the session's latest prompt.
func (n *Notifier) Attended(session fingerprint.Keyed) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.turnOf(session).attended = time.Now()
}

// Waiting sends a notice of a prompt at the terminal, if it is still up once the turn is long enough.
func (n *Notifier) Waiting(notice Notice) {
	n.mu.Lock()
	defer n.mu.Unlock()
	t := n.turnOf(notice.Session)
	if t.prompt != nil || time.Since(t.attended) < promptLag {
		return
	}
	t.work()
	var timer *time.Timer
	timer = time.AfterFunc(shortTurn-time.Since(t.started), func() {
		n.mu.Lock()
		defer n.mu.Unlock()
		if t.prompt == timer {
			n.queue(notice)
		}
	})
	t.prompt = timer
}

// Ended ends a session's turn, and sends the notice if the turn was long enough, or had a card or a copy.
func (n *Notifier) Ended(notice Notice) {
	n.mu.Lock()
	defer n.mu.Unlock()
	t := n.turnOf(notice.Session)
	if !t.started.IsZero() {
		notice.News.Took = time.Since(t.started)
	}
	if notice.News.Took >= shortTurn || notice.News.Cards > 0 || notice.News.Copies > 0 {
		n.queue(notice)
	}
	t.resume()
	t.started = time.Time{}
}

// Announce sends a notice however short the turn is.
func (n *Notifier) Announce(notice Notice) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.queue(notice)
}

// Forget drops what is known of a session.
func (n *Notifier) Forget(session fingerprint.Keyed) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.turnOf(session).resume()
	delete(n.turns, session)
}

// Close drops all later notices, and waits for those that are being sent.
func (n *Notifier) Close() {
	defer n.sending.Wait()
	n.mu.Lock()
	defer n.mu.Unlock()
	n.closed = true
}

func (n *Notifier) queue(notice Notice) {
	if n.closed || n.unsent >= maxUnsent || notice.News.What == "" {
		return
	}
	n.unsent++
	n.sending.Go(func() {
		defer n.sent()
		n.send(notice)
	})
}

func (n *Notifier) sent() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.unsent--
}
