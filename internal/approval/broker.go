package approval

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"approvalbot/internal/config/operators"
	"approvalbot/internal/fingerprint"
	"approvalbot/internal/ledger/journal"
	"approvalbot/internal/render"
)

// Limits on open requests. A remote host gets a quarter, so that it cannot shut out the rest.
const (
	MaxOpen        = 1024
	MaxOpenSession = 64
	MaxOpenBytes   = 256 << 20
	remoteShare    = 4
)

// Options are what a Broker needs.
type Options struct {
	Presenter Presenter
	Journal   *journal.Journal
	StoredKey fingerprint.Key // makes references that survive a restart; never keys request text
	Operators func() []int64
	Chat      int64 // if zero, each operator's private chat
	Timeout   time.Duration
	Delay     time.Duration
	ShowDiffs bool
	Notices   bool
	QuoteLast bool // notices carry the agent's last message
	Log       zerolog.Logger
}

// A Broker decides requests.
type Broker struct {
	Options
	key   fingerprint.Key
	life  context.Context // ends the calls that outlive their request
	end   context.CancelFunc
	tasks sync.WaitGroup

	mu       sync.Mutex // guards all below, and every ask and session
	open     map[fingerprint.ID]*ask
	bytes    int
	hosts    map[Origin]*host
	past     recent
	notices  int
	here     bool
	stopping bool
}

// New returns a Broker, and starts closing what an earlier run left open.
func New(o Options) *Broker {
	b := &Broker{Options: o, key: fingerprint.NewKey(), open: map[fingerprint.ID]*ask{}, hosts: map[Origin]*host{}, here: o.Journal.Here()}
	b.life, b.end = context.WithCancel(context.Background())
	for _, left := range o.Journal.Recover() {
		b.tasks.Go(func() { b.closeLeftover(left) })
	}
	return b
}

// Ask blocks until r is settled and both of its rows are written. Cancelling
// ctx withdraws the request.
func (b *Broker) Ask(ctx context.Context, r *Request) Verdict {
	a := b.newAsk(ctx, r)
	operators := b.Operators()

	b.mu.Lock()
	late := b.stopping // Close may have finished waiting for tasks
	if !late {
		b.tasks.Add(1)
	}
	b.admit(a, operators)
	row := b.askedRow(a)
	b.mu.Unlock()

	b.Journal.Record(a.id.String(), row)
	var presenting sync.WaitGroup
	for _, c := range a.copies {
		presenting.Go(func() { b.present(a, c) })
	}
	deadline := time.NewTimer(time.Until(a.deadline))
	defer deadline.Stop()
	select {
	case <-a.waiting.Done():
	case <-ctx.Done():
	case <-deadline.C:
	}

	b.mu.Lock()
	b.lapse(a)
	b.settle(a, TimedOut, Actor{}) // the timer can fire while a clock that was set back says otherwise
	row = b.answeredRow(a, row)
	verdict := a.verdict
	b.mu.Unlock()

	b.Journal.Record(a.id.String(), row)
	b.Log.Info().Str("provider", row.Provider).Str("tool", row.Tool).Str("outcome", row.Outcome).Str("reason", row.Reason).
		Int64("latency_ms", *row.LatencyMS).Msg("request settled")
	if late {
		b.Journal.Done(a.id.String())
		return verdict
	}
	go func() {
		defer b.tasks.Done()
		presenting.Wait()
		b.closeCards(a.closing())
	}()
	return verdict
}

// admit opens a, or settles it where nobody is to be asked.
func (b *Broker) admit(a *ask, operators []int64) {
	r := a.request
	s := b.session(r.Source)
	a.session = s
	for _, other := range slices.Clone(s.open) {
		if r.Name != "" && other.request.Name == r.Name {
			b.settle(other, Changed, Actor{})
		}
	}
	s.claim(a)
	switch a.verdict.Reason = b.refusal(a, len(operators)); {
	case b.stopping:
		b.settle(a, Stopped, Actor{})
	case a.verdict.Reason != "":
		b.Log.Warn().Str("why", a.verdict.Reason).Msg("request refused")
		b.settle(a, Refused, Actor{})
	case b.here && a.hasTerminal():
		b.settle(a, HandedBack, Actor{})
	case r.TerminalOnly || !a.answerable():
		b.settle(a, HandedBack, Actor{})
		b.notify(s, render.Notice(r.Provider, r.Origin.Host, r.Snapshot.Directory.Raw, "has a question that must be answered at the terminal", ""))
	case s.covers(a, operators):
		b.settle(a, Repeated, Actor{})
	default:
		b.open[a.id], s.open = a, append(s.open, a)
		b.count(a, 1)
		for _, chat := range b.chats(operators) {
			a.copies = append(a.copies, &copyOf{place: Place{Chat: chat}, busy: true, wake: make(chan struct{}, 1)})
		}
	}
}

func (b *Broker) refusal(a *ask, paired int) string {
	h, size := a.session.host, a.request.size()
	switch remote := a.request.Origin.Remote; {
	case a.request.Refusal != "":
		return a.request.Refusal
	case paired == 0:
		return operators.Nobody
	case len(a.session.open) >= MaxOpenSession:
		return "this session has 64 requests open, which is the limit; answer some first"
	case len(b.open) >= MaxOpen:
		return "1,024 requests are open, which is the limit; answer some first"
	case b.bytes+size > MaxOpenBytes:
		return "open requests hold 256 MiB, which is the limit; answer some first"
	case remote && (h.open >= MaxOpen/remoteShare || h.bytes+size > MaxOpenBytes/remoteShare):
		return "this host has 256 requests or 64 MiB open, which is the limit; answer some first"
	}
	return ""
}

func (b *Broker) count(a *ask, sign int) {
	size := sign * a.request.size()
	b.bytes += size
	a.session.host.bytes += size
	a.session.host.open += sign
}

func (b *Broker) chats(operators []int64) []int64 {
	if b.Chat != 0 && len(operators) > 0 {
		return []int64{b.Chat}
	}
	return operators
}

// lapse settles a if its asker has gone or its time is up. The wall clock is
// read too, because the monotonic one stands still while a laptop sleeps.
func (b *Broker) lapse(a *ask) {
	var why Ending
	switch now := time.Now(); {
	case a.asker.Err() != nil:
		errors.As(context.Cause(a.asker), &why)
		b.settle(a, Withdrawal(why.Reason()), Actor{})
	case !now.Before(a.deadline) || !now.Round(0).Before(a.deadline.Round(0)):
		b.settle(a, TimedOut, Actor{})
	}
}

// settle ends a, unless it has ended. Every ending passes through here.
func (b *Broker) settle(a *ask, e Ending, by Actor) {
	if a.verdict.Ending != 0 {
		return
	}
	a.verdict.Ending, a.by, a.settled = e, by, time.Now()
	if e.allows() {
		a.verdict.Grant = newGrant(b.key, a.fingerprint)
	}
	a.stop()
	a.session.settled(a)
	if b.open[a.id] == a {
		delete(b.open, a.id)
		b.count(a, -1)
		b.past.add(a)
		b.unpark(a)
	}
}

// Close settles every open request, and closes cards for as long as ctx allows.
// The next run closes the rest.
func (b *Broker) Close(ctx context.Context) {
	b.mu.Lock()
	b.stopping = true
	for _, a := range b.open {
		b.settle(a, Stopped, Actor{})
	}
	b.mu.Unlock()
	defer context.AfterFunc(ctx, b.end)()
	b.tasks.Wait()
	b.end()
}

// SetHere says whether the operator is at the terminal. While so, every agent's
// request is handed back at once.
func (b *Broker) SetHere(here bool, by Actor) {
	b.mu.Lock()
	b.here = here
	for _, a := range b.open {
		if here && a.hasTerminal() {
			b.settle(a, HandedBack, by)
		}
	}
	b.mu.Unlock()
	b.Journal.SetHere(here)
}

// State returns the number of open requests, and whether the operator is at the terminal.
func (b *Broker) State() (open int, here bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.open), b.here
}

// OpenFrom returns the number of one host's open requests.
func (b *Broker) OpenFrom(origin Origin) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	if h := b.hosts[origin]; h != nil {
		return h.open
	}
	return 0
}

// Pending lists the open requests, oldest first.
func (b *Broker) Pending() render.Text {
	b.mu.Lock()
	asks := slices.Collect(maps.Values(b.open))
	b.mu.Unlock()
	if len(asks) == 0 {
		return render.Say("Nothing is waiting.")
	}
	slices.SortFunc(asks, func(x, y *ask) int { return x.asked.Compare(y.asked) })
	items := make([]render.Text, len(asks))
	for i, a := range asks[:min(len(asks), render.MaxListed)] {
		items[i] = render.Summary(a.request.Snapshot, a.request.Origin.Host)
	}
	list, _ := render.List("Waiting for an answer on their cards:", items)
	return list
}
