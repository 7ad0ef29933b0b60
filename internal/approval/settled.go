package approval

import (
	"cmp"
	"slices"

	"approvalbot/internal/fingerprint"
)

// A settledAsk lets a late tap be told how its request ended.
type settledAsk struct {
	id     fingerprint.ID
	ending Ending
	places []Place
}

func (s *settledAsk) hadCardAt(at Place) bool { return slices.Contains(s.places, at) }

// A settledCache holds the last asks to settle.
type settledCache struct {
	ring [MaxOpen]settledAsk
	next int
}

func (c *settledCache) add(a *ask) {
	s := settledAsk{id: a.id, ending: a.verdict.Ending}
	for _, card := range a.cards {
		s.places = append(s.places, card.place, cmp.Or(card.deniedAt, card.place))
	}
	c.ring[c.next] = s
	c.next = (c.next + 1) % len(c.ring)
}

func (c *settledCache) withID(id fingerprint.ID) *settledAsk {
	return c.find(func(s *settledAsk) bool { return s.id == id })
}

func (c *settledCache) withCardAt(at Place) *settledAsk {
	return c.find(func(s *settledAsk) bool { return s.hadCardAt(at) })
}

func (c *settledCache) find(match func(*settledAsk) bool) *settledAsk {
	for i := range c.ring {
		if s := &c.ring[i]; s.ending != 0 && match(s) {
			return s
		}
	}
	return nil
}
