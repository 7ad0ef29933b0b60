package approval

import (
	"sync/atomic"

	"approvalbot/internal/approval/questions"
	"approvalbot/internal/fingerprint"
)

// A Verdict is how a request ended.
type Verdict struct {
	Ending  Ending
	Grant   Grant
	Reason  string             // the operator's, for a deny; ours, for a refusal
	Answers []questions.Answer // one for each question
	Parked  *Parking           // set if the request can still be asked anew

	routeUnmet bool // it was refused because its route cannot be met
}

// Denies reports whether the agent is to be told no. Other refusals leave it with no decision.
func (v Verdict) Denies() bool { return v.Ending == Denied || v.routeUnmet }

// Denial returns what the agent is told of a deny.
func (v Verdict) Denial() string {
	if v.routeUnmet {
		return "Denied by approvalbot: " + v.Reason
	}
	if v.Reason == "" {
		return "Denied from Telegram."
	}
	return "Denied from Telegram: " + v.Reason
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

// An Answer answers one question.
type Answer = questions.Answer
