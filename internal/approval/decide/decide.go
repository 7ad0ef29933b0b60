// Package decide says what is to be done with a request: refuse it, leave it to the terminal,
// let a grant or an earlier yes cover it, or ask, and whom. It is pure: it has no lock, clock or file.
package decide

import (
	"slices"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/grants"
	"approvalbot/internal/approval/presence"
	"approvalbot/internal/approval/routing"
	"approvalbot/internal/config/operators"
	"approvalbot/internal/config/routes"
	"approvalbot/internal/fingerprint"
)

// Facts are what a decision depends on in one request.
type Facts struct {
	Subject  routing.Subject
	Need     grants.Need
	Deed     Deed
	Appeal   action.AppealStage
	Refusal  string // why it cannot be read, if it cannot
	Crowding string // why there is no room for it, if there is none

	RuledOut    bool // a rule denies it
	InHook      bool // it is a held call that waits in its hook
	WasAppealed bool // its appeal in this turn is open, or has failed
	FitsPhone   bool // a card can answer it at all
	IsEdit      bool // an operator typed it, so only a yes to its own card allows it
	IsQuestion  bool
	HasTerminal bool
	Summoned    bool // an operator has asked to see this very request
}

// A Policy says who may decide what.
type Policy struct {
	Operators []int64
	Router    routing.Router
}

// Route returns where a request goes under p.
func (p Policy) Route(subject routing.Subject) routing.Route {
	return p.Router.Route(subject, p.Operators)
}

// A World is all that a decision depends on beside the request.
type World struct {
	Policy
	Grants []grants.Grant
	Yeses  []Yes
	Stays  presence.Stays
	Now    time.Time

	Stopped bool // an operator has stopped the request's host
}

// A Kind is what is to be done.
type Kind int

// The kinds. The zero Kind allows nothing.
const (
	Refuse         Kind = iota // the agent gets no decision
	Unmet                      // it gets a deny, so that a broken route does not fall back on the terminal
	RuledOut                   // a rule has denied it
	Halted                     // it is denied, since its host is stopped
	HandBack                   // someone who could decide alone is at the terminal
	TerminalOnly               // no card could answer it
	Covered                    // grants allow it
	AlreadyAllowed             // people have allowed it as a held call
	Ask
)

// A Decision is what is to be done with one request.
type Decision struct {
	Kind   Kind
	Rules  []routes.Rule // that match it
	Route  routing.Route
	Why    string         // of a refusal
	Grants []grants.Grant // that cover it together
	Yes    fingerprint.ID // the ask whose yes allows it
}

// Decide allows a request unseen only if grants cover it, each given by someone who could now decide it alone,
// or if those who could now decide it have just allowed it as a held call or on appeal.
func Decide(f Facts, w World) Decision {
	d := Decision{Rules: w.Router.Matching(f.Subject)}
	d.Route = w.Router.Apply(d.Rules, w.Operators)
	covering := grants.Covering(w.Grants, f.Need, d.Route.DecidesAlone, w.Now)
	yes := slices.IndexFunc(w.Yeses, func(y Yes) bool { return y.covers(f, d.Route, w.Now) })
	noAppeal := whyNoAppeal(f)
	unanswerable := !f.FitsPhone || f.IsQuestion && d.Route.Quorum > 1 // a question has one answer, so no quorum can give it
	switch {
	case f.RuledOut:
		d.Kind = RuledOut
	case w.Stopped:
		d.Kind = Halted
	case f.Refusal != "":
		d.Why = f.Refusal
	case d.Route.Refusal != "":
		d.Kind = Unmet
		d.Why = d.Route.Refusal
	case len(d.Route.Approvers) == 0:
		d.Why = operators.Nobody
	case f.Crowding != "":
		d.Why = f.Crowding
	case unanswerable && f.InHook:
		d.Why = "no card can answer this held call"
	case unanswerable:
		d.Kind = TerminalOnly
	case f.IsEdit, f.Summoned:
		d.Kind = Ask
	case yes >= 0:
		d.Kind = AlreadyAllowed
		d.Yes = w.Yeses[yes].Ask
	case noAppeal != "":
		d.Why = noAppeal
	case (f.HasTerminal || f.Appeal == action.Appealed) && w.Stays.Attend(f.Subject.Host, d.Route, w.Operators):
		d.Kind = HandBack
	case len(covering) > 0:
		d.Kind = Covered
		d.Grants = covering
	default:
		d.Kind = Ask
	}
	return d
}
