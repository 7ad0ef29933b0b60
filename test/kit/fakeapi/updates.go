package fakeapi

import (
	"context"
	"slices"
	"time"
)

const (
	firstUpdateID = 500_000_001
	maxBatch      = 100
	maxPollSecs   = 50
	offsetSlack   = 10 // an offset further ahead than this is ignored
	tapLifetime   = 150 * time.Second
	otherLifetime = 24 * time.Hour
)

// A queue holds updates until the bot acknowledges them. Server.mu guards it.
type queue struct {
	pending []queued
	nextID  int64
	latest  *wireUpdate
	allowed []string      // empty allows all
	poller  chan *refusal // the waiting poll, if any; has room for its one wake-up
}

type queued struct {
	update  wireUpdate
	expires time.Time
}

func (q *queue) push(u wireUpdate) {
	q.latest = &u
	if len(q.allowed) > 0 && !slices.Contains(q.allowed, u.kind()) {
		return
	}
	lifetime := otherLifetime
	if u.Query != nil {
		lifetime = tapLifetime
	}
	u.ID = q.nextID
	q.nextID++
	q.pending = append(q.pending, queued{u, time.Now().Add(lifetime)})
	q.wake(nil)
}

// wake ends the waiting poll: with a refusal, or with nil to have it fetch.
func (q *queue) wake(no *refusal) {
	if q.poller != nil {
		q.poller <- no
		q.poller = nil
	}
}

// acknowledge drops the updates before offset or, if it is negative, all but
// that many of the newest.
func (q *queue) acknowledge(offset int64) {
	if offset < 0 {
		q.pending = q.pending[max(0, int64(len(q.pending))+offset):]
	}
	for offset <= q.nextID+offsetSlack && len(q.pending) > 0 && q.pending[0].update.ID < offset {
		q.pending = q.pending[1:]
	}
}

func (q *queue) expire(now time.Time) {
	q.pending = slices.DeleteFunc(q.pending, func(p queued) bool { return now.After(p.expires) })
}

func (q *queue) batch(limit int64) []wireUpdate {
	if limit <= 0 || limit > maxBatch {
		limit = maxBatch
	}
	updates := make([]wireUpdate, min(int(limit), len(q.pending)))
	for i := range updates {
		updates[i] = q.pending[i].update
	}
	return updates
}

func (s *Server) getUpdates(ctx context.Context, f form) ([]wireUpdate, *refusal) {
	allowed, no := decode[[]string](f, "allowed_updates")
	if no != nil {
		return nil, no
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case ctx.Err() != nil: // an abandoned call must not displace its successor
		return []wireUpdate{}, nil
	case s.revoked:
		return nil, unauthorized()
	case s.webhook != "":
		return nil, conflict("can't use getUpdates method while webhook is active; use deleteWebhook to delete the webhook first")
	}
	q := &s.queue
	if allowed != nil { // the setting outlives the call
		q.allowed = allowed
	}
	q.wake(rivalPoller())
	q.expire(time.Now())
	q.acknowledge(f.number("offset"))

	if seconds := min(f.number("timeout"), maxPollSecs); seconds > 0 && len(q.pending) == 0 {
		woken := make(chan *refusal, 1)
		q.poller = woken
		s.mu.Unlock()
		select {
		case no = <-woken:
		case <-time.After(time.Duration(seconds) * time.Second):
		case <-ctx.Done():
		}
		s.mu.Lock()
		if q.poller == woken {
			q.poller = nil
		}
	}
	return q.batch(f.number("limit")), no
}

// Replay queues the content of the most recent update again, under a new
// update id. A replayed tap keeps its query id, which takes only one answer.
func (s *Server) Replay() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if u := s.queue.latest; u != nil {
		s.queue.push(*u)
	}
}
