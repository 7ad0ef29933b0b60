package daemon

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"approvalbot/internal/action"
)

// readPatience is how long a connection that has not said all it has to say holds later ones back.
const readPatience = 500 * time.Millisecond

// A queue has a session's events and requests take effect in the order in which they
// connected, even if the daemon was stalled and reads them all at once. The zero value is ready.
type queue struct {
	mu      sync.Mutex
	tickets []*ticket
}

// A ticket is one connection's place in the queue.
type ticket struct {
	queue   *queue
	changed sync.Cond
	gone    chan struct{}
	about   errand // the queue's lock guards it
	arrived atomic.Bool
}

// An errand is what a connection is known to be for. An empty field may yet turn out to be anything.
type errand struct {
	origin    action.Origin
	provider  action.Provider
	isRequest bool
	isRead    bool // its session is known
	session   string
}

// mayPrecede reports whether a later errand, which has been read, must wait for e.
func (e errand) mayPrecede(later errand) bool {
	switch {
	case e.origin != action.Origin{} && e.origin != later.origin:
		return false
	case e.provider != action.Provider{} && e.provider != later.provider:
		return false
	case e.isRequest && later.isRequest:
		return false
	}
	return !e.isRead || e.session == later.session
}

// join gives the next place. Call it in the order in which connections are accepted.
func (q *queue) join() *ticket {
	q.mu.Lock()
	defer q.mu.Unlock()
	t := &ticket{queue: q, gone: make(chan struct{})}
	t.changed.L = &q.mu
	q.tickets = append(q.tickets, t)
	go func() {
		if t.outlasts(readPatience) && !t.arrived.Load() {
			t.leave()
		}
	}()
	return t
}

// outlasts reports whether t still has its place after so long. It counts in steps, so that a stall uses up only one.
func (t *ticket) outlasts(long time.Duration) bool {
	const steps = 5
	for range steps {
		select {
		case <-t.gone:
			return false
		case <-time.After(long / steps):
		}
	}
	return true
}

func (t *ticket) errand() errand {
	t.queue.mu.Lock()
	defer t.queue.mu.Unlock()
	return t.about
}

// declare says more of a connection, which frees those that it does not concern.
func (t *ticket) declare(about errand) {
	t.queue.mu.Lock()
	defer t.queue.mu.Unlock()
	t.about = about
	t.changed.Broadcast()
}

// arrive says that the client has sent everything. The place is now kept, however long a busy daemon takes to parse it.
func (t *ticket) arrive() { t.arrived.Store(true) }

// awaitTurn returns once no earlier connection can concern the session.
func (t *ticket) awaitTurn(session string, isRequest bool) {
	about := t.errand()
	about.isRead, about.session, about.isRequest = true, session, isRequest
	t.declare(about)

	q := t.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	place := max(slices.Index(q.tickets, t), 0) // one that was too slow has lost its place
	for _, earlier := range slices.Clone(q.tickets[:place]) {
		for !earlier.hasLeft() && earlier.about.mayPrecede(about) {
			earlier.changed.Wait()
		}
	}
}

// leave gives the place up, if t still has it.
func (t *ticket) leave() {
	q := t.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	if t.hasLeft() {
		return
	}
	close(t.gone)
	q.tickets = slices.DeleteFunc(q.tickets, func(other *ticket) bool { return other == t })
	t.changed.Broadcast()
}

func (t *ticket) hasLeft() bool {
	select {
	case <-t.gone:
		return true
	default:
		return false
	}
}
