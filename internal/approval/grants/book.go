package grants

import (
	"slices"
	"sync"

	"approvalbot/internal/fingerprint"
)

// A Book holds grants. The zero Book is empty and ready.
type Book struct {
	writing sync.Mutex // held across a write, so that mu never is
	file    file

	mu      sync.Mutex
	grants  []*Grant // oldest first
	damage  error    // why the file was not taken in
	unsaved error    // why it still holds grants that have ended
}

// Give adds a grant, in place of any with the same reach.
func (b *Book) Give(g Grant) {
	g.ID = fingerprint.NewID().String()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.drop(g.sameAs)
	b.drop((*Grant).expired)
	b.grants = append(b.grants, &g)
}

// Of returns the grants that could bear on a request.
func (b *Book) Of(need Need) (held []Grant) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, g := range b.grants {
		if g.bearsOn(need) {
			held = append(held, *g)
		}
	}
	return held
}

// CountUse notes that some grants have allowed one request.
func (b *Book) CountUse(used []Grant) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, g := range b.grants {
		if slices.ContainsFunc(used, func(other Grant) bool { return other.ID == g.ID }) {
			g.Uses++
		}
	}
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

// EndSession ends every grant of a session.
func (b *Book) EndSession(session fingerprint.Keyed) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.drop(func(g *Grant) bool { return g.For.Session == session })
}

// EndHost ends every grant of a machine, as End does.
func (b *Book) EndHost(host string) error {
	return b.End(func(g *Grant) bool { return g.Subject.Host == host && (g.Remote || g.Scope != Kept) })
}

func (b *Book) drop(match func(*Grant) bool) (dropped int) {
	before := len(b.grants)
	b.grants = slices.DeleteFunc(b.grants, match)
	return before - len(b.grants)
}
