package approval

import (
	"sync/atomic"

	"approvalbot/internal/action"
	"approvalbot/internal/fingerprint"
)

// A Result is how a request ended.
type Result struct {
	Ending  action.Ending
	Grant   Grant
	Reason  string          // the operator's, for a deny; ours, for a refusal
	Command string          // the operator's, for an edit
	Answers []action.Answer // one for each question
	Parked  *Parking        // set if the request can still be asked anew

	routeUnmet bool // it was refused because its route cannot be met
	stops      bool // the denial is to end the agent's turn
}

// Verdict returns what the agent is to be told of r. It spends the grant, so it allows at most once.
func (result Result) Verdict(r *Request) action.Verdict {
	if result.Grant.Spend(r) {
		return action.Allow(result.Answers)
	}
	v := result.refusal()
	if result.stops {
		v.Denial += "\n" + action.StopNow
		v.HasReason = true
		v.Stops = true
	}
	return v
}

func (result Result) refusal() action.Verdict {
	switch {
	case result.routeUnmet:
		return action.Verdict{Ending: result.Ending, Denial: "Denied by approvalbot: " + result.Reason, HasReason: true}
	case result.Ending == action.Halted:
		return action.Verdict{Ending: result.Ending, Denial: action.HostStopped}
	case result.Ending == action.RuledOut:
		return action.Verdict{Ending: result.Ending, Denial: "Denied by an approvalbot rule."}
	case result.Ending != action.Denied:
		return action.Verdict{Ending: result.Ending}
	case result.Reason == "":
		return action.Verdict{Ending: result.Ending, Denial: "Denied from Telegram."}
	}
	return action.Verdict{Ending: result.Ending, Denial: "Denied from Telegram: " + result.Reason, HasReason: true}
}

// A Grant proves that one request was allowed. The zero Grant allows nothing.
type Grant struct{ state *grantState }

type grantState struct {
	key     fingerprint.Key
	request fingerprint.Keyed
	spent   atomic.Bool
}

func newGrant(key fingerprint.Key, request fingerprint.Keyed) Grant {
	return Grant{&grantState{key: key, request: request}}
}

// Spend reports whether g allows r as r stands now. Across all copies of g, it
// is true at most once.
func (g Grant) Spend(r *Request) bool {
	if g.state == nil || !g.state.request.Equal(r.fingerprint(g.state.key)) {
		return false
	}
	return g.state.spent.CompareAndSwap(false, true)
}
