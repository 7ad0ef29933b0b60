package grants

import (
	"slices"
	"sync"
	"time"

	"approvalbot/internal/fingerprint"
)

// A Book holds grants. The zero Book is empty and ready.
type Book struct {
	mu     sync.Mutex
	grants []*Grant // oldest first
}

// Give adds a grant, in place of any with the same reach, and returns when it ends.
func (b *Book) Give(g Grant) time.Time {
	g.ID = fingerprint.NewID().String()
	g.Until = time.Now().Add(Life)

	b.mu.Lock()
	defer b.mu.Unlock()
	b.drop(g.sameAs)
	b.drop((*Grant).expired)
	b.grants = append(b.grants, &g)
	return g.Until
}

// Use reports whether live grants cover a request, and counts the use if they do.
// A grant applies only while its giver could decide that request.
func (b *Book) Use(need Need, decides func(person int64) bool) (Scope, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	var held []*Grant
	for _, g := range b.grants {
		if g.For.Session == need.Session && !g.expired() && decides(g.Giver) {
			held = append(held, g)
		}
	}
	used := covering(held, need)
	if len(used) == 0 {
		return "", false
	}
	for _, g := range used {
		g.Uses++
	}
	return used[0].Scope, true
}

// List returns the live grants, newest first.
func (b *Book) List() []Grant {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.drop((*Grant).expired)
	var list []Grant
	for _, g := range slices.Backward(b.grants) {
		list = append(list, *g)
	}
	return list
}

// Revoke ends a grant, and reports whether there was one.
func (b *Book) Revoke(id string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.drop(func(g *Grant) bool { return g.ID == id }) > 0
}

// EndSession ends every grant of a session.
func (b *Book) EndSession(session fingerprint.Keyed) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.drop(func(g *Grant) bool { return g.For.Session == session })
}

// EndHost ends every grant of a machine.
func (b *Book) EndHost(host string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.drop(func(g *Grant) bool { return g.Subject.Host == host })
}

func (b *Book) drop(match func(*Grant) bool) (dropped int) {
	before := len(b.grants)
	b.grants = slices.DeleteFunc(b.grants, match)
	return before - len(b.grants)
}
