package approval

import (
	"cmp"
	"context"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/grants"
	"approvalbot/internal/approval/questions"
	"approvalbot/internal/approval/routing"
	"approvalbot/internal/fingerprint"
	"approvalbot/internal/render"
)

// An ask is a request on its way to a verdict.
type ask struct {
	id          fingerprint.ID
	request     *Request
	fingerprint fingerprint.Keyed
	turn        turn
	call        fingerprint.Keyed
	repeat      fingerprint.Keyed
	rendered    render.Card
	display     fingerprint.Display
	askedAt     time.Time
	deadline    time.Time
	wallClock   func() time.Time
	asker       context.Context
	waiting     context.Context // ends when the ask settles
	stopWaiting context.CancelFunc

	// These are fixed once the ask is admitted.
	session     *session
	cards       []*card
	topic       int
	resumed     bool          // it follows a parked ask
	summoned    bool          // and an operator asked for it
	resendAfter time.Duration // if it is parked and no card of it arrived

	// The broker's lock guards the rest.
	ballot
	route         routing.Route // it only ever narrows
	held          []answer      // they wait for a send or an edit to return
	confirming    *allowance
	allowVoided   bool // its pins had changed when an allow came
	reasons       []offeredReason
	scope         grants.Scope // of the grant that it gave or used
	grantedUntil  time.Time
	questionnaire *questions.Questionnaire
	advancedBy    int64 // who answered the last question
	displayedAt   time.Time
	verdict       Verdict
	settledBy     Actor
	settledAt     time.Time
}

func (b *Broker) newAsk(ctx context.Context, r *Request) *ask {
	now := time.Now()
	a := &ask{
		id:          fingerprint.NewID(),
		request:     r,
		fingerprint: r.fingerprint(b.key),
		turn:        b.turn(r.Agent, r.Turn),
		call:        b.key.Sum("call", r.Call),
		repeat:      b.key.Sum("repeat", r.Repeat, r.pins),
		askedAt:     now,
		deadline:    now.Add(cmp.Or(r.Timeout, b.Timeout)),
		wallClock:   b.WallClock,
		asker:       ctx,
		resumed:     r.Resumes != nil,
		resendAfter: firstResend,
	}
	a.rendered = render.NewCard(r.Snapshot, render.Heading{Host: r.Origin.Host, Session: r.Session, Until: a.deadline, Code: r.Code})
	a.display = fingerprint.OfText(a.rendered.Text.String())
	a.waiting, a.stopWaiting = context.WithCancel(context.Background())
	if r.Snapshot.Tool == action.Question {
		a.questionnaire = questions.New(r.Snapshot.Questions)
	}
	return a
}

// wakeCheck is how soon a deadline that passed while the machine slept is noticed.
const wakeCheck = 2 * time.Second

// await blocks until a has settled, or is due to.
func (a *ask) await() {
	for !a.pastDeadline() {
		select {
		case <-a.waiting.Done():
			return
		case <-a.asker.Done():
			return
		case <-time.After(min(wakeCheck, time.Until(a.deadline))):
		}
	}
}

func (a *ask) isSettled() bool { return a.verdict.Ending != 0 }

// pastDeadline reads the wall clock too, because the monotonic one stands still while a laptop sleeps.
func (a *ask) pastDeadline() bool {
	return !time.Now().Before(a.deadline) || !a.wallClock().Round(0).Before(a.deadline.Round(0))
}

func (a *ask) hasTerminal() bool { return a.request.Provider != action.Exec }

// fitsPhone reports whether a can be answered on a card at all. A question has one answer, so no quorum can give it.
func (a *ask) fitsPhone() bool {
	if a.request.TerminalOnly {
		return false
	}
	if a.questionnaire == nil {
		return true
	}
	return !a.needsSeveral() && a.rendered.Allowable && questions.Fit(a.request.Snapshot.Questions)
}

// outcome says what happened. A deny can lose a race with the terminal, so then
// the card claims only that it was sent.
func (a *ask) outcome() string {
	ending := a.verdict.Ending
	switch {
	case ending == Denied && a.request.Live:
		return "Denied from here: deny sent"
	case a.allowVoided:
		return ending.Error() + " while this card waited, so the allow was not used"
	case ending == AllowedForSession:
		return ending.Error() + ": " + reachOf(a.scope, a.request.Snapshot.Reach, a.grantedUntil)
	case ending == Refused:
		return ending.Error() + ": " + a.verdict.Reason
	case ending == Answered:
		return ending.Error() + " with " + a.questionnaire.Summary()
	}
	return ending.Error()
}
