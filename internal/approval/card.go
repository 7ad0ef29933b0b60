package approval

import (
	"slices"
	"time"
)

// A delivery is the state of the extra messages that a button asks for.
type delivery int

const (
	unasked delivery = iota
	wanted
	delivered
)

// A card is an ask's message in one chat. The broker's lock guards it.
type card struct {
	place     Place // its message is zero until the card is delivered
	shown     view  // as Telegram last confirmed it
	busy      bool  // a send or an edit has not returned yet
	failed    bool  // it could not be sent
	rest      delivery
	diff      delivery
	move      delivery // of a copy at the bottom of the chat
	former    []Place  // earlier copies that still have their buttons; only its presenting goroutine uses them
	lastReply int      // the id of the newest reply that was applied
	wake      chan struct{}

	questionSince time.Time // when its question was confirmed
	deniedAt      Place     // where a deny found it, if its send had not returned
}

func newCard(chat int64) *card {
	return &card{place: Place{Chat: chat}, busy: true, wake: make(chan struct{}, 1)}
}

func (c *card) isAt(at Place) bool { return c.place == at && at.Message != 0 }

// refresh has the card brought up to date. It never blocks.
func (c *card) refresh() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

func (a *ask) refreshCards() {
	for _, c := range a.cards {
		c.refresh()
	}
}

func (a *ask) cardIn(chat int64) *card {
	for _, c := range a.cards {
		if c.place.Chat == chat {
			return c
		}
	}
	return nil
}

func (a *ask) everyCardFailed() bool {
	for _, c := range a.cards {
		if !c.failed {
			return false
		}
	}
	return true
}

// outOfReach reports whether too few cards are left for a to be allowed. Where there are several, each approver has their own.
func (a *ask) outOfReach() bool {
	left := 0
	for _, c := range a.cards {
		if !c.failed {
			left++
		}
	}
	return left < min(a.route.Quorum, len(a.cards))
}

// show notes a view that Telegram has confirmed.
func (c *card) show(v view) {
	if v.question != c.shown.question {
		c.questionSince = time.Now()
	}
	c.shown = v
}

// places returns every message that is known to be this card.
func (c *card) places() (places []Place) {
	for _, at := range append([]Place{c.place, c.deniedAt}, c.former...) {
		if at.Message != 0 && !slices.Contains(places, at) {
			places = append(places, at)
		}
	}
	return places
}
