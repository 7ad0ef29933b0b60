// Package grants remembers what operators have allowed for a session. It lives
// only in memory, and is safe for concurrent use.
package grants

import (
	"slices"
	"sync"
	"time"

	"approvalbot/internal/fingerprint"
	"approvalbot/internal/render"
)

// Life is the longest that a grant lasts.
const Life = 8 * time.Hour

// A Grant allows exact repeats of one request.
type Grant struct {
	Session fingerprint.Keyed
	Repeat  fingerprint.Keyed
	Giver   int64
	Summary render.Text

	ID    string // Give sets these two
	Until time.Time
}

// expired reads the wall clock too, because the monotonic one stands still while a laptop sleeps.
func (g Grant) expired() bool {
	now := time.Now()
	return !now.Before(g.Until) || !now.Round(0).Before(g.Until.Round(0))
}

// A Book holds grants. The zero Book is empty and ready.
type Book struct {
	mu     sync.Mutex
	grants []Grant // oldest first
}

// Give adds a grant, in place of any for the same request.
func (b *Book) Give(g Grant) {
	g.ID = fingerprint.NewID().String()
	g.Until = time.Now().Add(Life)

	b.mu.Lock()
	defer b.mu.Unlock()
	b.drop(func(old Grant) bool { return old.Session == g.Session && old.Repeat == g.Repeat })
	b.drop(Grant.expired)
	b.grants = append(b.grants, g)
}

// Covers reports whether a live grant allows a request. A grant counts only
// while its giver could decide that request.
func (b *Book) Covers(session, repeat fingerprint.Keyed, decides func(person int64) bool) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.ContainsFunc(b.grants, func(g Grant) bool {
		return g.Session == session && g.Repeat.Equal(repeat) && !g.expired() && decides(g.Giver)
	})
}

// List returns the live grants, newest first.
func (b *Book) List() []Grant {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.drop(Grant.expired)
	list := slices.Clone(b.grants)
	slices.Reverse(list)
	return list
}

// Revoke ends a grant, and reports whether there was one.
func (b *Book) Revoke(id string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.drop(func(g Grant) bool { return g.ID == id }) > 0
}

// EndSession ends every grant of a session.
func (b *Book) EndSession(session fingerprint.Keyed) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.drop(func(g Grant) bool { return g.Session == session })
}

func (b *Book) drop(match func(Grant) bool) (dropped int) {
	before := len(b.grants)
	b.grants = slices.DeleteFunc(b.grants, match)
	return before - len(b.grants)
}
