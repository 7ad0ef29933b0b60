package approval

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/ask"
	"approvalbot/internal/approval/calls"
	"approvalbot/internal/approval/cards"
	"approvalbot/internal/approval/decide"
	"approvalbot/internal/approval/questions"
	"approvalbot/internal/fingerprint"
	"approvalbot/internal/ledger"
	"approvalbot/internal/render"
)

// A request whose card Telegram never took is tried again after a pause, which doubles each time.
const (
	firstResend = time.Minute
	lastResend  = time.Hour
)

// An entry is an ask with all that is not pure about it.
type entry struct {
	request *Request
	face    *cards.Face
	facts   decide.Facts
	turn    calls.Turn
	askedAt time.Time
	asker   context.Context

	open    context.Context // ends when the ask has its outcome
	settle  context.CancelFunc
	lasting context.Context // ends when it is not even parked
	release context.CancelFunc
	recall  chan struct{}    // closed once a parked one is wanted anew
	jobs    []sync.WaitGroup // of each card
	sequel  action.Ending    // why it is parked no more; set before lasting ends

	// The broker's lock guards the rest.
	ask      ask.Ask
	session  *session
	result   Result
	grantRef string // of the ask that gave the grant which covers it
	timer    *time.Timer
	texts    map[fingerprint.Display]int     // that were sent as its card, each with its question's number
	awaiting map[uint64]func(cards.Feedback) // by ticket
}

func (b *Broker) newEntry(ctx context.Context, r *Request) *entry {
	now := b.WallClock()
	terms := ask.Terms{Deadline: now.Add(cmp.Or(r.Timeout, b.Timeout)), Parks: r.Parks, ResendAfter: firstResend}
	if r.Live && r.Resumes == nil {
		terms.SendAt = now.Add(b.Delay)
	}
	if b.wouldOpenAll(r) {
		r.Snapshot.Notes |= action.OpensAll
	}
	card := render.NewCard(r.Snapshot, render.Heading{Host: r.Origin.Host, Session: r.Session, Until: terms.Deadline, Code: r.Code})
	terms.Signer = ask.Signer{Key: b.key, ID: fingerprint.NewID(), Request: r.fingerprint(b.key), Display: fingerprint.OfText(card.Text.String())}
	facts := b.factsOf(r, card)
	terms.Offer = r.offer(card, facts.Need, b.ShowDiffs)
	e := &entry{
		request: r,
		face:    &cards.Face{Signer: terms.Signer, Card: card, Snapshot: &r.Snapshot, Origin: r.Origin, Session: facts.Need.Session, Live: r.Live, EndsTurn: r.EndsTurn},
		facts:   facts,
		turn:    b.turn(r.Agent, r.Turn),
		askedAt: now,
		asker:   ctx,
		recall:  make(chan struct{}),
		ask:     ask.Ask{Terms: terms, Questions: questions.New(r.Snapshot.Questions)},
	}
	e.open, e.settle = context.WithCancel(context.Background())
	e.lasting, e.release = context.WithCancel(context.Background())
	return e
}

func (e *entry) id() fingerprint.ID { return e.face.Signer.ID }

// withdrawal says why the asker has gone.
func (e *entry) withdrawal() ask.Ended {
	var why action.Ending
	errors.As(context.Cause(e.asker), &why)
	return ask.Ended{Why: action.Withdrawal(why.Reason())}
}

// Ask blocks until r is settled and both of its rows are kept. Cancelling ctx
// withdraws the request, even after it has been parked.
func (b *Broker) Ask(ctx context.Context, r *Request) Result {
	settled, finish := b.begin(ctx, r)
	<-settled
	return finish()
}

// begin admits a request and records it. It stands apart so that a waiting request does not keep its large frame.
func (b *Broker) begin(ctx context.Context, r *Request) (settled <-chan struct{}, finish func() Result) {
	e := b.newEntry(ctx, r)
	policy := b.Policy()
	done := func() {}
	var admitted ask.Ask
	b.locked(func() {
		if !b.stopping { // or else Close may have finished waiting
			b.tasks.Add(1)
			done = b.tasks.Done
		}
		b.admit(e, policy)
		admitted = e.ask
	})
	if r.Admitted != nil {
		r.Admitted()
	}
	stopWatching := context.AfterFunc(ctx, func() { b.report(e, ask.Ticked{}) })
	context.AfterFunc(e.lasting, func() { stopWatching() })

	asked := b.askedRow(e, admitted)
	b.contained(e, func() { b.recordAsked(e, asked) })
	b.report(e, ask.Recorded{})
	return e.open.Done(), func() Result { return b.finish(e, asked, done) }
}

func (b *Broker) finish(e *entry, asked ledger.Row, done func()) Result {
	var result Result
	var settled ask.Ask
	b.locked(func() { result, settled = e.result, e.ask })
	b.contained(e, func() { b.recordAnswered(e, settled, asked) })
	b.closeCards(e, settled, done)
	return result
}

// A Parking holds the place of a request whose ask ended with no answer while the
// agent's own prompt is up. It counts against the limits, and ends as an open request
// would. It allows nothing: only a new ask, whose Request names it in Resumes, can.
type Parking struct{ entry *entry }

// Wait blocks until a new ask is wanted, or else until the request is over, and then says why.
func (p *Parking) Wait() action.Ending {
	select {
	case <-p.entry.recall:
	case <-p.Over():
	}
	if p.entry.lasting.Err() == nil {
		return action.NoEnding
	}
	return p.entry.sequel
}

// Over is closed when the request is parked no more.
func (p *Parking) Over() <-chan struct{} { return p.entry.lasting.Done() }
