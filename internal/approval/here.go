package approval

import (
	"slices"
	"time"

	"approvalbot/internal/approval/routing"
	"approvalbot/internal/ledger/journal"
)

// A Stay is an operator's time at the terminal of one host, or of all.
type Stay = journal.Stay

// Arrive says that an operator is at the terminal of a host, or of every host if
// that is empty. Until the time given, if any, the agents' requests that this
// operator could decide alone are handed back at once.
func (b *Broker) Arrive(by Actor, host string, until time.Time) {
	b.presenceMu.Lock()
	defer b.presenceMu.Unlock()
	stay := Stay{By: by.ID, Host: host, Until: until.Round(0)}
	stays := slices.DeleteFunc(b.Stays(), func(old Stay) bool {
		return old.Host == host && (host == "" && old.By == 0 || old.By == by.ID)
	})
	stays = append(stays, stay)
	b.handBack(stays, by, host, b.Operators())
	b.Journal.SetStays(stays)
	b.watchPresence()
}

func (b *Broker) handBack(stays []Stay, by Actor, host string, operators []int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.stays = stays
	for _, a := range b.open {
		if !a.hasTerminal() || !includes(host, a.request.Origin.Host) {
			continue
		}
		b.narrow(a, operators)
		if a.route.DecidesAlone(by.ID) {
			b.settle(a, HandedBack, by)
		}
	}
}

// Leave ends every stay at a host. With no host, it ends the operator's own stays
// and those that name none. Parked requests that no stay still covers are asked anew.
func (b *Broker) Leave(by Actor, host string) {
	b.presenceMu.Lock()
	defer b.presenceMu.Unlock()
	b.endStays(host, func(s Stay) bool { return s.Host == host || host == "" && s.By == by.ID })
}

// endStays ends the stays that are over, and recalls what is parked on a host, or on all. presenceMu is held.
func (b *Broker) endStays(host string, over func(Stay) bool) {
	stays := slices.DeleteFunc(b.Stays(), over)
	b.recallParked(stays, host)
	b.Journal.SetStays(stays)
}

func (b *Broker) recallParked(stays []Stay, host string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.stays = stays
	for _, a := range b.parked {
		if includes(host, a.request.Origin.Host) && !b.isAttended(a) {
			a.verdict.Parked.recall()
		}
	}
}

// includes reports whether a stay's host, which is empty for all, takes in another.
func includes(named, host string) bool { return named == "" || named == host }

// Stays returns who is at which terminal.
func (b *Broker) Stays() []Stay {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.stays)
}

// Hosts returns the names of the hosts that have been heard from, or that a stay names.
func (b *Broker) Hosts() (names []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for origin := range b.hosts {
		names = append(names, origin.Host)
	}
	for _, s := range b.stays {
		names = append(names, s.Host)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func (b *Broker) isAttended(a *ask) bool { return b.attends(b.stays, a.request.Origin.Host, a.route) }

// attends reports whether someone at a host's terminal could decide a route's requests
// alone. A stay that was stored with no sender counts only where every operator could.
func (b *Broker) attends(stays []Stay, host string, route routing.Route) bool {
	cannotDecide := func(person int64) bool { return !route.DecidesAlone(person) }
	return slices.ContainsFunc(stays, func(s Stay) bool {
		senders := []int64{s.By}
		if s.By == 0 {
			senders = b.Operators()
		}
		return includes(s.Host, host) && !slices.ContainsFunc(senders, cannotDecide)
	})
}

// hasStayAt reports whether a stay takes in a host. Only one for all hosts takes in the empty name.
func (b *Broker) hasStayAt(host string) bool {
	return slices.ContainsFunc(b.stays, func(s Stay) bool { return includes(s.Host, host) })
}

// watchPresence ends the stays whose time is up, and looks again soon if more are to
// end. It goes by the wall clock, which runs on while a laptop sleeps. presenceMu is held.
func (b *Broker) watchPresence() {
	if b.presenceTimer != nil {
		b.presenceTimer.Stop()
	}
	if b.life.Err() != nil {
		return
	}
	var waits []time.Duration
	for _, stay := range b.Stays() {
		left := stay.Until.Sub(b.WallClock())
		switch {
		case stay.Until.IsZero():
		case left > 0:
			waits = append(waits, min(left, wakeCheck))
		default:
			b.endStays(stay.Host, func(s Stay) bool { return s == stay })
		}
	}
	if len(waits) > 0 {
		b.presenceTimer = time.AfterFunc(slices.Min(waits), b.checkPresence)
	}
}

func (b *Broker) checkPresence() {
	b.presenceMu.Lock()
	defer b.presenceMu.Unlock()
	b.watchPresence()
}
