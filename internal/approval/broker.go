// Package approval holds the open requests. For each event it takes its lock, has ask.Step say
// what follows, and carries that out once the lock is released. It reads no file under its lock.
// It is the only maker of a Grant, and makes one only for an ask that Step has ended in an allow.
package approval

import (
	"context"
	"runtime/debug"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/ask"
	"approvalbot/internal/approval/cards"
	"approvalbot/internal/approval/decide"
	"approvalbot/internal/approval/grants"
	"approvalbot/internal/approval/notices"
	"approvalbot/internal/approval/presence"
	"approvalbot/internal/approval/routing"
	"approvalbot/internal/config/routes"
	"approvalbot/internal/fingerprint"
	"approvalbot/internal/ledger/journal"
)

// Options are what a Broker needs.
type Options struct {
	Presenter cards.Presenter
	Journal   *journal.Journal
	Leftovers []journal.Leftover // what an earlier run left to close
	StoredKey fingerprint.Key    // makes references that survive a restart; never keys request text
	DataDir   string             // holds the kept grants
	Operators func() []int64
	Chat      int64                     // if zero, each operator's private chat
	Rules     func() []routes.Rule      // the routes in force; may be nil
	Routed    func() []routing.Audience // the chats and topics that they name; may be nil
	Timeout   time.Duration
	Delay     time.Duration
	ShowDiffs bool
	Notices   bool
	QuoteLast bool                // notices carry the agent's last message
	OnStops   func(journal.Stops) // is told of each change; may be nil
	Log       zerolog.Logger
	WallClock func() time.Time // if nil, time.Now
}

// A Broker opens and settles requests.
type Broker struct {
	Options
	Book     grants.Book
	Presence *presence.Board

	key      fingerprint.Key
	desk     cards.Desk
	notifier *notices.Notifier
	endCalls context.CancelFunc
	tasks    sync.WaitGroup

	stopsOrder sync.Mutex // keeps the stored stops in step with stops

	mu       sync.Mutex // guards all below, and every entry and session
	entries  map[fingerprint.ID]*entry
	hosts    map[action.Origin]*host
	usage    usage
	stops    journal.Stops
	settled  settledCache
	tickets  uint64 // answers so far
	stopping bool
	after    []func() // what is to be done once the lock is released
}

// New returns a Broker, and starts closing what an earlier run left open.
func New(o Options) *Broker {
	if o.WallClock == nil {
		o.WallClock = time.Now
	}
	b := &Broker{Options: o, key: fingerprint.NewKey(), entries: map[fingerprint.ID]*entry{}, hosts: map[action.Origin]*host{}}
	b.Book.Open(o.DataDir, o.StoredKey)
	b.endLapsed(o.Operators())
	b.desk = cards.Desk{Presenter: o.Presenter, Journal: o.Journal}
	b.desk.Life, b.endCalls = context.WithCancel(context.Background())
	b.stops = o.Journal.Stops()
	b.notifier = notices.New(b.sendNotice)
	b.Presence = presence.Open(o.Journal, o.WallClock, b.recallParked)
	b.Presence.Watch()
	for _, left := range o.Leftovers {
		b.tasks.Add(1)
		b.closeEach(left.ID, len(left.Cards), b.tasks.Done, func(i int, closed func(error)) {
			closed(b.desk.CloseLeftover(left, left.Cards[i]))
		})
	}
	return b
}

// Policy reads who may decide what, as the files now have it, and ends the grants that have lapsed by that.
func (b *Broker) Policy() decide.Policy {
	policy := decide.Policy{Operators: b.Operators(), Router: routing.Router{Chat: b.Chat}}
	if b.Rules != nil {
		policy.Router.Rules = b.Rules()
	}
	b.endLapsed(policy.Operators)
	return policy
}

// locked makes a change under the lock, and then does what the change has left to be done.
func (b *Broker) locked(change func()) {
	for _, act := range b.underLock(change) {
		act()
	}
}

func (b *Broker) underLock(change func()) (after []func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
	after, b.after = b.after, nil
	return after
}

// later leaves something to be done once the lock is released.
func (b *Broker) later(act func()) { b.after = append(b.after, act) }

// Close settles every open request, and closes cards for as long as ctx allows. The next run closes the rest.
func (b *Broker) Close(ctx context.Context) {
	b.locked(func() {
		b.stopping = true
		for _, e := range b.entries {
			b.step(e, ask.Ended{Why: action.Stopped})
		}
	})
	stopWatching := context.AfterFunc(ctx, b.endCalls)
	defer stopWatching()
	b.Presence.Close()
	b.notifier.Close()
	b.tasks.Wait()
	b.endCalls()
}

// survive, deferred, ends a panic. The request that it struck, if any, gets no decision unless it has one already.
func (b *Broker) survive(struck *entry) {
	if recover() == nil {
		return
	}
	b.logPanic()
	if struck != nil {
		b.report(struck, internalError)
	}
}

var internalError = ask.Ended{Why: action.Refused, Reason: "an internal error; please report this"}

// logPanic logs a panic's stack, but not its value, which could hold request text.
func (b *Broker) logPanic() {
	b.Log.Error().Str("stack", string(debug.Stack())).Msg("a panic was contained; please report this")
}

// contained runs a part of a request's work, and survives its panic.
func (b *Broker) contained(e *entry, work func()) {
	defer b.survive(e)
	work()
}
