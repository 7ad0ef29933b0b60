// Package ask is the state machine of one request. Step takes an ask and an event to the
// next ask and a list of effects. It is pure: it has no lock, clock, file or goroutine.
//
//	New → Open ⇄ Confirming → Settled
//	        └──→ Parked ──────→ Settled
//
// An ask ends in an allow in three places, all in step.go: admit, for a request that grants or a held call's
// yes cover; confirmed, for the yes that completes a quorum; and answerQuestion. A tap is a yes
// only if view.go finds its token on a button that is both shown and due.
package ask

import (
	"slices"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/grants"
	"approvalbot/internal/approval/questions"
	"approvalbot/internal/approval/routing"
	"approvalbot/internal/fingerprint"
	"approvalbot/internal/ledger/journal"
)

// A Phase is where an ask stands.
type Phase int

// The phases.
const (
	New        Phase = iota // it has not been decided whom to ask
	Open                    // it waits for answers
	Confirming              // the last yes has come, and waits for the client to check its pins
	Parked                  // it ended with no answer, while the agent's own prompt is still up
	Settled
)

// A Place is where a message stands.
type Place = journal.Place

// An Actor is the person behind a tap or a reply. The zero Actor is nobody.
type Actor struct {
	ID   int64
	Name string
}

// Terms are what is fixed when a request comes.
type Terms struct {
	Signer      Signer
	Offer       Offer
	SendAt      time.Time // its cards wait until then
	Deadline    time.Time
	Parks       bool          // the asker stays for as long as the agent's own prompt is up
	ResendAfter time.Duration // if it is parked and no card of it arrived
}

// An Ask is one request on its way to an ending.
type Ask struct {
	Terms
	Phase     Phase
	Route     routing.Route // it only ever narrows
	Cards     []Card
	Questions questions.Questionnaire // empty unless the request is one

	Yeses   []Actor // of different approvers, in order; never the one that settles the ask
	Said    []Actor // everyone who has said yes, whatever came of it
	LastYes Yes     // while Confirming
	Outcome Outcome // once Parked or Settled
	Parking Parking

	DisplayedAt time.Time // when the first card arrived

	recorded   bool     // its asked row is written, so cards may go
	held       []Answer // they wait for a send, an edit or a confirmation to return
	reasons    []offeredReason
	advancedBy int64 // who answered the last question
	reminded   bool
}

// IsOpen reports whether an answer can still decide a.
func (a Ask) IsOpen() bool { return a.Phase == Open || a.Phase == Confirming }

// A Yes is an approver's allow.
type Yes struct {
	Answer Answer
	Ending action.Ending
	Scope  grants.Scope // of the grant that comes with it, if one does
}

// An Outcome is how an ask ended.
type Outcome struct {
	Ending action.Ending
	By     Actor
	At     time.Time
	Reason string // the operator's, for a deny; ours, for a refusal
	Stops  bool   // the deny is to end the agent's turn too

	Command    string         // the operator's, for an edit
	Scope      grants.Scope   // of the grant that it gave or used
	Yes        fingerprint.ID // the held call whose yes it used
	RouteUnmet bool           // it was refused because its route cannot be met
	YesVoided  bool           // its pins had changed when a yes came
}

// Deciders returns everyone whose answer counted towards a's ending.
func (a Ask) Deciders() []Actor {
	switch {
	case a.Outcome.By.ID == 0:
		return nil
	case a.Outcome.Ending.Allows():
		return append(a.Yeses[:len(a.Yeses):len(a.Yeses)], a.Outcome.By)
	}
	return []Actor{a.Outcome.By}
}

// ShortYeses returns everyone whose yes did not allow the ask.
func (a Ask) ShortYeses() []Actor {
	return slices.DeleteFunc(slices.Clone(a.Said), func(said Actor) bool {
		return a.Outcome.Ending.Allows() && slices.ContainsFunc(a.Deciders(), said.is)
	})
}

func (a Actor) is(other Actor) bool { return a.ID == other.ID }

// A Parking is what has become of an ask since it was parked.
type Parking struct {
	Recalled bool          // a new ask is wanted
	Summoned bool          // by an operator, for this very request
	Unseen   bool          // Telegram took none of its cards
	Sequel   action.Ending // why it is parked no more

	resendAt time.Time
}
