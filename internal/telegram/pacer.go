package telegram

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	"approvalbot/internal/approval/cards"
	"approvalbot/internal/fingerprint"
)

// Telegram's guidance, in units of the rate of one private chat.
const (
	burst       = 3
	overallRate = 30
	// groupRate keeps a burst and the minute after it within a group's 20 sends and edits.
	groupRate = (20 - burst) / 60.0
)

// maxAwaitedRun is how many turns in a row awaited calls may take from waiting cards.
const maxAwaitedRun = 4

// A pacer hands out turns to call. It never waits for a call, so a slow one
// holds up no other.
type pacer struct {
	rate    float64
	overall *rate.Limiter

	mu    sync.Mutex
	chats map[int64]*queue
}

// A queue is the calls that wait for one chat.
type queue struct {
	limiter  *rate.Limiter
	paused   time.Time // until when Telegram asked us to wait
	tickets  []*ticket
	draining bool
	outage   outage

	sinceUrgent int // turns that other calls have had since the last urgent one

	turn     int // when each host and session was last served, while the queue is busy
	hosts    map[action.Origin]int
	sessions map[fingerprint.Keyed]int
}

// A ticket is a message that waits for its turn.
type ticket struct {
	cards.Message
	ready chan struct{}
}

func newPacer(perSecond float64) *pacer {
	return &pacer{rate: perSecond, overall: rate.NewLimiter(rate.Limit(overallRate*perSecond), overallRate), chats: map[int64]*queue{}}
}

func (p *pacer) queue(chat int64) *queue {
	if p.chats[chat] == nil {
		limit := p.rate
		if chat < 0 {
			limit *= groupRate
		}
		p.chats[chat] = &queue{
			limiter: rate.NewLimiter(rate.Limit(limit), burst),
			outage:  outage{sends: map[*pendingSend]bool{}},
		}
	}
	return p.chats[chat]
}

// wait blocks until it is m's turn.
func (p *pacer) wait(ctx context.Context, chat int64, m cards.Message) error {
	t := &ticket{Message: m, ready: make(chan struct{})}
	p.join(chat, t)
	select {
	case <-t.ready:
	case <-ctx.Done():
		p.leave(chat, t)
	}
	return ctx.Err()
}

func (p *pacer) join(chat int64, t *ticket) {
	p.mu.Lock()
	defer p.mu.Unlock()
	q := p.queue(chat)
	q.tickets = append(q.tickets, t)
	if !q.draining {
		q.hosts = map[action.Origin]int{}
		q.sessions = map[fingerprint.Keyed]int{}
		p.drain(q)
	}
}

func (p *pacer) leave(chat int64, t *ticket) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.queue(chat).remove(t)
}

func (q *queue) remove(t *ticket) {
	q.tickets = slices.DeleteFunc(q.tickets, func(other *ticket) bool { return other == t })
}

// drain serves the tickets that are due, and comes back for the rest. A ticket
// is chosen only when its turn has come, so that a later one can overtake.
func (p *pacer) drain(q *queue) {
	q.draining = true
	for len(q.tickets) > 0 {
		now := time.Now()
		if wait := max(q.paused.Sub(now), untilToken(q.limiter, now), untilToken(p.overall, now)); wait > 0 {
			time.AfterFunc(wait, func() {
				p.mu.Lock()
				defer p.mu.Unlock()
				p.drain(q)
			})
			return
		}
		q.limiter.ReserveN(now, 1)
		p.overall.ReserveN(now, 1)
		close(q.next().ready)
	}
	q.draining = false
}

func untilToken(l *rate.Limiter, now time.Time) time.Duration {
	return time.Duration((1 - l.TokensAt(now)) / float64(l.Limit()) * float64(time.Second))
}

// rank is lowest for the tickets that go first. What an operator is waiting to see
// leads, new cards and closing edits alternate, and notices come last.
func (q *queue) rank(t *ticket) int {
	switch {
	case t.Awaited && q.sinceUrgent < maxAwaitedRun:
		return 0
	case t.Closing && q.sinceUrgent == 0:
		return 1
	case t.Urgent && !t.Awaited:
		return 2
	case t.Awaited:
		return 3
	case t.Closing:
		return 4
	}
	return 5
}

// next takes the oldest of the best ranked tickets, from the host and then the
// session that have waited longest for a turn.
func (q *queue) next() *ticket {
	t := slices.MinFunc(q.tickets, func(a, b *ticket) int {
		return cmp.Or(q.rank(a)-q.rank(b), q.hosts[a.Origin]-q.hosts[b.Origin], q.sessions[a.Session]-q.sessions[b.Session])
	})
	q.remove(t)
	if len(q.sessions) > 4*approval.MaxOpen { // a queue that never empties would remember every session
		clear(q.sessions)
	}
	q.sinceUrgent++
	if t.Urgent && !t.Awaited {
		q.sinceUrgent = 0
	}
	q.turn++
	q.hosts[t.Origin] = q.turn
	q.sessions[t.Session] = q.turn
	return t
}
