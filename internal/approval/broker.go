// Package approval holds the open requests and settles each exactly once. It is
// the only maker of a Grant, and makes one only for its approvers' answers to the
// exact request, or for a request that an operator's session grant covers.
package approval

import (
	"context"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/grants"
	"approvalbot/internal/approval/notices"
	"approvalbot/internal/approval/routing"
	"approvalbot/internal/fingerprint"
	"approvalbot/internal/ledger"
	"approvalbot/internal/ledger/journal"
)

// Options are what a Broker needs.
type Options struct {
	Presenter Presenter
	Journal   *journal.Journal
	StoredKey fingerprint.Key // makes references that survive a restart; never keys request text
	Operators func() []int64
	Chat      int64                                        // if zero, each operator's private chat
	Route     func(routing.Subject, []int64) routing.Route // given the operators; if nil, any one of them decides in Chat
	Routed    func() []Audience                            // the chats and topics that routes name; may be nil
	Timeout   time.Duration
	Delay     time.Duration
	ShowDiffs bool
	Notices   bool
	QuoteLast bool // notices carry the agent's last message
	Log       zerolog.Logger
	WallClock func() time.Time // if nil, time.Now
}

type asksByID map[fingerprint.ID]*ask

// A Broker opens and settles requests.
type Broker struct {
	Options
	key      fingerprint.Key
	grants   grants.Book
	notifier *notices.Notifier

	life  context.Context // ends the calls that outlive their request
	end   context.CancelFunc
	tasks sync.WaitGroup

	presenceMu    sync.Mutex // guards the timer and orders changes of stays; it is taken before mu
	presenceTimer *time.Timer

	mu       sync.Mutex // guards all below, and every ask and session
	open     asksByID
	parked   asksByID
	usage    usage
	hosts    map[action.Origin]*host
	settled  settledCache
	stays    []Stay
	stopping bool
}

// New returns a Broker, and starts closing what an earlier run left open.
func New(o Options) *Broker {
	if o.WallClock == nil {
		o.WallClock = time.Now
	}
	if o.Route == nil {
		o.Route = routing.Router{Chat: o.Chat}.Route
	}
	b := &Broker{
		Options: o,
		key:     fingerprint.NewKey(),
		open:    asksByID{},
		parked:  asksByID{},
		hosts:   map[action.Origin]*host{},
		stays:   o.Journal.Stays(),
	}
	b.life, b.end = context.WithCancel(context.Background())
	b.notifier = notices.New(b.sendNotice)
	b.checkPresence()
	for _, leftover := range o.Journal.Recover() {
		b.tasks.Go(func() {
			defer b.survive()
			b.closeLeftover(leftover)
		})
	}
	return b
}

// Ask blocks until r is settled and both of its rows are kept. Cancelling ctx
// withdraws the request, even after it has been parked.
func (b *Broker) Ask(ctx context.Context, r *Request) Verdict {
	a := b.newAsk(ctx, r)
	counted := b.enlist(a)
	b.contained(a, func() { b.admit(a, b.Route(r.Subject(), b.Operators())) })
	b.contained(a, func() { b.keepHostName(a) })
	asked := b.askedRow(a)
	b.contained(a, func() { b.Journal.Record(a.id.String(), asked) })

	places := b.presentAll(a)
	a.await()
	verdict, answered := b.conclude(a, asked)
	b.contained(a, func() { b.keepAnswerNames(a) })
	b.contained(a, func() { b.Journal.Record(a.id.String(), answered) })

	finish := func() {
		b.logSettled(verdict, answered)
		b.closeCards(a, places)
	}
	if !counted {
		b.contained(a, finish)
		return verdict
	}
	go func() {
		defer b.tasks.Done()
		b.contained(a, finish)
	}()
	return verdict
}

// enlist gives a its session. It counts a among the broker's tasks, and says so,
// unless Close may have finished waiting for those.
func (b *Broker) enlist(a *ask) (counted bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	a.session = b.session(a.request.Source)
	if b.stopping {
		return false
	}
	b.tasks.Add(1)
	return true
}

// conclude returns the verdict and the answered row of an ask whose wait is over.
func (b *Broker) conclude(a *ask, asked ledger.Row) (Verdict, ledger.Row) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.settleIfOver(a)
	b.settle(a, TimedOut, Actor{}) // the timer can fire while a clock that was set back says otherwise
	return a.verdict, b.answeredRow(a, asked)
}

func (b *Broker) logSettled(verdict Verdict, row ledger.Row) {
	if verdict.Ending == Refused {
		b.Log.Warn().Str("why", verdict.Reason).Msg("request refused")
	}
	b.Log.Info().
		Str("provider", row.Provider).
		Str("tool", row.Tool).
		Str("outcome", row.Outcome).
		Str("reason", row.Reason).
		Int64("latency_ms", *row.LatencyMS).
		Msg("request settled")
}

// Close settles every open request, and closes cards for as long as ctx allows.
// The next run closes the rest.
func (b *Broker) Close(ctx context.Context) {
	b.stop()
	stopWatching := context.AfterFunc(ctx, b.end)
	defer stopWatching()
	b.notifier.Close()
	b.tasks.Wait()
	b.end()
}

func (b *Broker) stop() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.stopping = true
	for _, a := range b.open {
		b.settle(a, Stopped, Actor{})
	}
	for _, a := range b.parked {
		b.unpark(a, Stopped)
	}
}

// A State is how many requests wait, and where the operator is.
type State struct {
	Open, Parked int
	Here         bool
}

// State counts the requests of every host.
func (b *Broker) State() State {
	b.mu.Lock()
	defer b.mu.Unlock()
	return State{Open: len(b.open), Parked: len(b.parked), Here: b.hasStayAt("")}
}

// StateOf counts one host's requests.
func (b *Broker) StateOf(origin action.Origin) State {
	b.mu.Lock()
	defer b.mu.Unlock()
	state := State{Here: b.hasStayAt(origin.Host)}
	if h := b.hosts[origin]; h != nil {
		state.Open = h.usage.requests - h.parked
		state.Parked = h.parked
	}
	return state
}
