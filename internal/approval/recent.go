package approval

import (
	"slices"

	"approvalbot/internal/fingerprint"
)

// A record lets a late tap be told how its request ended.
type record struct {
	id     fingerprint.ID
	ending Ending
	places []Place
}

func (r *record) has(at Place) bool { return slices.Contains(r.places, at) }

// recent holds the records of the last requests to settle.
type recent struct {
	ring [MaxOpen]record
	next int
}

func (p *recent) add(a *ask) {
	r := record{id: a.id, ending: a.verdict.Ending}
	for _, c := range a.copies {
		r.places = append(r.places, c.place)
	}
	p.ring[p.next], p.next = r, (p.next+1)%len(p.ring)
}

func (p *recent) find(match func(*record) bool) *record {
	for i := range p.ring {
		if r := &p.ring[i]; r.ending != 0 && match(r) {
			return r
		}
	}
	return nil
}
