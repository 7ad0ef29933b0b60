package ask

import (
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/decide"
	"approvalbot/internal/approval/grants"
	"approvalbot/internal/approval/routing"
)

// An Event is one of the types below. One with a Route carries the request's route as it is at that moment.
type Event interface{ isEvent() }

type (
	// Decided says what is to be done with a new ask.
	Decided struct{ Decision decide.Decision }
	// Recorded says that its asked row is written.
	Recorded struct{}
	// Answered is an operator's tap or reply.
	Answered struct {
		Answer Answer
		Route  routing.Route
	}
	// Fetched is an operator's wish, from a list, to see its card again.
	Fetched Answered
	// Confirmed says whether the client still finds all that was shown.
	Confirmed struct {
		Holds bool
		Route routing.Route
	}
	// Arrived says that an operator is now at its terminal.
	Arrived struct {
		By    Actor
		Route routing.Route
	}
	// Ended takes the request away, whether it is open or parked.
	Ended struct {
		Why    action.Ending
		Reason string
	}
	// Recalled wants a parked request asked anew.
	Recalled struct{}
	// Ticked says that time has passed.
	Ticked struct{ Attended bool }
	// Returned says how a Call went. Place is where the card stands after a send or a move.
	Returned struct {
		Call   Call
		Place  Place
		Failed bool
	}
	// Retired says that an earlier copy of a card has lost its buttons.
	Retired struct{ Place Place }
)

// An Effect is one of the types below.
type Effect interface{ isEffect() }

type (
	// Call has Telegram do a job for a card. A card has one at a time.
	Call struct {
		Job   Job
		Place Place
		View  View
	}
	// Remind replies to a card that has waited long.
	Remind struct{ Place Place }
	// CheckPins asks the client whether anything has changed.
	CheckPins struct{}
	// Respond tells an operator what their answer did. Each answer gets one.
	Respond struct {
		To     Answer
		Says   Saying
		Token  string // of a button that denies with the reply as its reason
		Disarm bool   // the message that was tapped has served its purpose
	}
	// Give adds a session grant.
	Give struct {
		Scope grants.Scope
		By    Actor
		Until time.Time
	}
	// Settle hands the Outcome to the asker. It comes once.
	Settle struct{}
	// Recall has the asker of a parked request ask anew.
	Recall struct{}
	// Release frees all that the request holds. It comes once, and last.
	Release struct{}
)

func (Decided) isEvent()   {}
func (Recorded) isEvent()  {}
func (Answered) isEvent()  {}
func (Fetched) isEvent()   {}
func (Confirmed) isEvent() {}
func (Arrived) isEvent()   {}
func (Ended) isEvent()     {}
func (Recalled) isEvent()  {}
func (Ticked) isEvent()    {}
func (Returned) isEvent()  {}
func (Retired) isEvent()   {}

func (Call) isEffect()      {}
func (Remind) isEffect()    {}
func (CheckPins) isEffect() {}
func (Respond) isEffect()   {}
func (Give) isEffect()      {}
func (Settle) isEffect()    {}
func (Recall) isEffect()    {}
func (Release) isEffect()   {}

// An Answer is a tap or a reply from an operator. Nothing in it is trusted but who sent it.
type Answer struct {
	Ticket uint64 // tells it from the others
	By     Actor
	On     Place // its Message is zero if Telegram did not say which was tapped
	Seen   Seen
	Token  string // of a tap
	Reply  *Reply

	question   int       // the one that a reply's writer can have read
	leadsUntil time.Time // while it is held, it keeps later answers waiting until then
}

// Seen says what the answered message read as.
type Seen struct {
	IsCard   bool // a text that was sent as this ask's card
	Question int  // the number of the question in that text, if any
	Unquoted bool // a reply came without the text, and is bound by its message alone
}

// A Reply is typed text.
type Reply struct {
	Message    int // its own id
	Text       string
	Formatted  bool // Telegram may have taken characters of it for formatting
	BeforeEdit bool // the card was edited after it was sent
}

// A Saying is what an operator is told of an answer.
type Saying int

// The sayings for an answer that counted.
const (
	Done Saying = iota + 1 // it settled the ask
	Counted
	SendingRest
	SendingDiff
	ChooseFirst
	Toggled
	NextQuestion
	AskingAgain
	Fetching
)

// The sayings for one that did not.
const (
	TooLate Saying = iota + Fetching + 1
	StillParked
	NotApprover
	NotOffered
	StaleCopy
	TextUnknown
	NextIsUp
	NoAllow
	Unclear
	AlreadyAllowed
	PinsChanged
	Unconfirmed
	CannotEdit
	EditsAreOff
	EditNotAlone
	EditIsEmpty
	EditHasMark
	EditIsTypeset
	EditHasHidden
	EditIsFormatted
	EditNeedsShell
	NoCardHere
)

// Taken reports whether the answer counted.
func (s Saying) Taken() bool { return s >= Done && s <= Fetching }
