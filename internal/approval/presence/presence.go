// Package presence knows which operators are at which terminals, and until when.
package presence

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"approvalbot/internal/approval/routing"
	"approvalbot/internal/clock"
	"approvalbot/internal/ledger/journal"
)

// A Stay is an operator's time at the terminal of one host, or of all.
type Stay = journal.Stay

// Stays says who is at which terminal.
type Stays []Stay

// Includes reports whether a stay's host, which is empty for all, takes in another.
func Includes(named, host string) bool { return named == "" || named == host }

// At reports whether a stay takes in a host. Only one for all hosts takes in the empty name.
func (stays Stays) At(host string) bool {
	return slices.ContainsFunc(stays, func(s Stay) bool { return Includes(s.Host, host) })
}

// Attend reports whether someone at a host's terminal could decide a route's requests
// alone. A stay that was stored with no sender counts only where every operator could.
func (stays Stays) Attend(host string, route routing.Route, operators []int64) bool {
	cannotDecide := func(person int64) bool { return !route.DecidesAlone(person) }
	return slices.ContainsFunc(stays, func(s Stay) bool {
		senders := []int64{s.By}
		if s.By == 0 {
			senders = operators
		}
		return Includes(s.Host, host) && !slices.ContainsFunc(senders, cannotDecide)
	})
}

// A Board keeps the stays, also across a restart. It is safe for concurrent use.
type Board struct {
	journal *journal.Journal
	now     func() time.Time
	left    func(host string)
	stays   atomic.Pointer[Stays]

	mu     sync.Mutex // orders changes
	timer  *time.Timer
	closed bool
}

// Open returns the stored stays. It calls left, with the host or with none for all, whenever an operator leaves.
func Open(j *journal.Journal, now func() time.Time, left func(host string)) *Board {
	b := &Board{journal: j, now: now, left: left}
	b.stays.Store(new(Stays(j.Stays())))
	return b
}

// Stays never blocks.
func (b *Board) Stays() Stays { return slices.Clone(*b.stays.Load()) }

// Arrive starts a stay, in place of the operator's last one at that host.
func (b *Board) Arrive(stay Stay) {
	b.mu.Lock()
	defer b.mu.Unlock()
	stays := slices.DeleteFunc(b.Stays(), func(old Stay) bool {
		return old.Host == stay.Host && (old.Host == "" && old.By == 0 || old.By == stay.By)
	})
	stay.Until = stay.Until.Round(0)
	b.set(append(stays, stay))
	b.watch()
}

// Leave ends every stay at a host. With no host, it ends the operator's own stays and those that name none.
func (b *Board) Leave(by int64, host string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.end(host, func(s Stay) bool { return s.Host == host || host == "" && s.By == by })
}

func (b *Board) end(host string, over func(Stay) bool) {
	b.set(slices.DeleteFunc(b.Stays(), over))
	b.left(host)
}

func (b *Board) set(stays Stays) {
	b.stays.Store(&stays)
	b.journal.SetStays(stays)
}

// Watch ends each stay when its time is up, from now until Close.
func (b *Board) Watch() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.watch()
}

func (b *Board) watch() {
	if b.timer != nil {
		b.timer.Stop()
	}
	var waits []time.Duration
	for _, stay := range b.Stays() {
		left := clock.Left(stay.Until, b.now())
		switch {
		case stay.Until.IsZero(), b.closed:
		case left > 0:
			waits = append(waits, min(left, clock.Check))
		default:
			b.end(stay.Host, func(s Stay) bool { return s == stay })
		}
	}
	if len(waits) > 0 {
		b.timer = time.AfterFunc(slices.Min(waits), b.Watch)
	}
}

// Close leaves the stays as they are.
func (b *Board) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
	b.watch()
}
