package history

import (
	"cmp"
	"maps"
	"slices"
)

// window is how many asks are held back, to put them in order and to notice a repeated row.
const window = 10_000

// A queue joins the rows of each ask, and passes asks on in the order in which they began.
// One that is still open when it leaves the window is passed on when it ends, or with the last window.
type queue struct {
	pass   func(*record)
	held   map[uint64]*heldAsk // by approval: those in the window, and the overdue
	recent [window]*heldAsk
	seen   int
}

type heldAsk struct {
	*record     // of its answered row, once there is one
	number  int // among all asks
	overdue bool
}

func newQueue(pass func(*record)) *queue {
	return &queue{pass: pass, held: map[uint64]*heldAsk{}}
}

func (q *queue) add(r *record) {
	ask := q.held[r.approval]
	if ask == nil {
		q.begin(r)
		return
	}
	isRepeat := ask.answered || !r.answered
	outranks := r.trusted && !ask.trusted
	if isRepeat && !outranks {
		return
	}
	ask.record = r
	if ask.overdue && r.answered {
		q.release(ask)
	}
}

func (q *queue) begin(r *record) {
	slot := q.seen % window
	if oldest := q.recent[slot]; oldest != nil {
		oldest.overdue = !oldest.answered
		if oldest.answered {
			q.release(oldest)
		}
	}
	ask := &heldAsk{record: r, number: q.seen}
	q.recent[slot] = ask
	q.held[r.approval] = ask
	q.seen++
}

func (q *queue) release(ask *heldAsk) {
	delete(q.held, ask.approval)
	q.pass(ask.record)
}

// drain passes on every ask that is still held.
func (q *queue) drain() {
	byNumber := func(a, b *heldAsk) int { return cmp.Compare(a.number, b.number) }
	for _, ask := range slices.SortedFunc(maps.Values(q.held), byNumber) {
		q.release(ask)
	}
}
