package action

// An Ending is how a request settled. As the cause of a cancelled context, it
// says why the asker withdrew.
type Ending int

// The endings.
const (
	NoEnding Ending = iota // the request is still open
	AllowedOnce
	AllowedForSession
	AllowedForTurn
	Answered
	Repeated
	Denied
	TimedOut
	AnsweredElsewhere
	HandedBack
	Cancelled
	TurnOver
	Changed
	Stopped
	Unreachable
	Refused
	AskedAgain // only of a parked request, whose place a new ask takes
	Edited     // an operator has put another command in its place
	RuledOut
	Halted         // its host was stopped when it came
	AlreadyAllowed // as a held call, a moment ago
)

var endings = [...]struct {
	outcome, decision, reason string
	words                     string
}{
	AllowedOnce:       {"allow-once", "allow", "owner_allow", "Allowed once"},
	AllowedForSession: {"allow-with-scope", "allow", "owner_allow", "Allowed for this session"},
	AllowedForTurn:    {"allow-with-scope", "allow", "owner_allow", "Allowed for this turn"},
	Answered:          {"allow-once", "allow", "owner_allow", "Answered"},
	Repeated:          {"auto-allow", "allow", "session_grant", "Allowed under a session grant"},
	Denied:            {"deny", "deny", "owner_deny", "Denied"},
	TimedOut:          {"timeout", "timeout", "timeout", "Expired with no answer"},
	AnsweredElsewhere: {"abort", "invalidated", "answered_elsewhere", "Answered at the terminal"},
	HandedBack:        {"abort", "invalidated", "handed_back", "Handed back to the terminal"},
	Cancelled:         {"abort", "invalidated", "cancelled", "Cancelled: the asker is gone"},
	TurnOver:          {"abort", "invalidated", "stale_generation", "Closed: the agent's turn is over"},
	Changed:           {"abort", "invalidated", "fingerprint_mismatch", "Void: the request changed"},
	Stopped:           {"abort", "invalidated", "shutdown", "Closed with no decision: approvalbot stopped"},
	Unreachable:       {"abort", "invalidated", "send_failure", "Closed: the card could not be sent to Telegram"},
	Refused:           {"auto-deny", "invalidated", "refused", "Refused"},
	AskedAgain:        {"abort", "invalidated", "cancelled", "Asked again"},
	Edited:            {"abort", "invalidated", "edited", "Replaced by an edit, which needs its own yes"},
	RuledOut:          {"auto-deny", "deny", "user_rule", "Denied by a rule"},
	Halted:            {"auto-deny", "deny", "host_stopped", "Denied: its host is stopped"},
	AlreadyAllowed:    {"auto-allow", "allow", "held_call_allowed", "Allowed already, as a held call"},
}

// Error returns the words that a card ends with.
func (e Ending) Error() string { return endings[e].words }

// Reason returns the ledger's label for why the request ended.
func (e Ending) Reason() string { return endings[e].reason }

// Outcome returns the ledger's label for what came of the request.
func (e Ending) Outcome() string { return endings[e].outcome }

// Decision returns the ledger's label for what was decided.
func (e Ending) Decision() string { return endings[e].decision }

// Allows reports whether the request was allowed.
func (e Ending) Allows() bool { return e.Decision() == "allow" }

// LeavesPromptUp reports whether the phone gave no answer, with nothing to show that the terminal has.
func (e Ending) LeavesPromptUp() bool { return e == TimedOut || e == HandedBack || e == Unreachable }

// Withdrawal returns the ending for a reason that an asker gives. An asker can
// only take its request away, so anything unexpected is Cancelled.
func Withdrawal(reason string) Ending {
	for _, e := range [...]Ending{AnsweredElsewhere, TurnOver, Changed} {
		if e.Reason() == reason {
			return e
		}
	}
	return Cancelled
}

// FindEnding returns the first ending that matches, or NoEnding.
func FindEnding(matches func(Ending) bool) Ending {
	for e := range Ending(len(endings)) {
		if matches(e) {
			return e
		}
	}
	return NoEnding
}
