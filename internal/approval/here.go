package approval

import (
	"time"

	"approvalbot/internal/ledger/journal"
)

// SetHere says whether the operator is at the terminal. While so, every agent's
// request is handed back at once. Leaving has every parked request asked anew.
func (b *Broker) SetHere(here bool, by Actor) {
	b.setPresence(journal.Presence{Here: here}, by)
}

// SetHereUntil says that the operator is at the terminal, and will have left by a time.
func (b *Broker) SetHereUntil(until time.Time, by Actor) {
	b.setPresence(journal.Presence{Here: true, Until: until.Round(0)}, by)
}

func (b *Broker) setPresence(p journal.Presence, by Actor) {
	b.presenceMu.Lock()
	defer b.presenceMu.Unlock()
	b.hereUntil = p.Until
	b.applyPresence(p.Here, by)
	b.Journal.SetPresence(p)
	b.watchPresence()
}

func (b *Broker) applyPresence(here bool, by Actor) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.here = here
	b.notifier.SetQuiet(here)
	if !here {
		for _, a := range b.parked {
			a.verdict.Parked.recall()
		}
		return
	}
	for _, a := range b.open {
		if a.hasTerminal() {
			b.settle(a, HandedBack, by)
		}
	}
}

// watchPresence ends a stay at the terminal whose time is up, or else looks again
// soon. It goes by the wall clock, which runs on while a laptop sleeps. presenceMu is held.
func (b *Broker) watchPresence() {
	if b.presenceTimer != nil {
		b.presenceTimer.Stop()
	}
	if b.hereUntil.IsZero() || b.life.Err() != nil {
		return
	}
	if left := b.hereUntil.Sub(b.WallClock()); left > 0 {
		b.presenceTimer = time.AfterFunc(min(left, wakeCheck), b.checkPresence)
		return
	}
	b.hereUntil = time.Time{}
	b.applyPresence(false, Actor{})
	b.Journal.SetPresence(journal.Presence{})
}

func (b *Broker) checkPresence() {
	b.presenceMu.Lock()
	defer b.presenceMu.Unlock()
	b.watchPresence()
}
