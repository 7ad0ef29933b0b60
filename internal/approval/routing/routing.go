// Package routing says where a request goes and who may answer it.
package routing

import (
	"slices"

	"approvalbot/internal/inspect/risk"
)

// A Subject is what a route may depend on.
type Subject struct {
	Host      string
	SSH       string // the target of exec --ssh
	Provider  string
	Directory string
	Hints     risk.Hints
}

// A Route is where a request's cards go, and whose answers count.
type Route struct {
	Chats     []int64
	Topic     int // of a forum; if set, there is one chat
	Approvers []int64
	Quorum    int    // how many different approvers must allow
	Refusal   string // why the route cannot be met, if it cannot
}

// DecidesAlone reports whether one person's answer settles a request.
func (r Route) DecidesAlone(person int64) bool {
	return r.Quorum == 1 && slices.Contains(r.Approvers, person)
}

// A Router routes requests.
type Router struct {
	Chat int64 // if zero, each approver's private chat
}

// Route gives every subject the same route: any one of the operators decides.
// With no operator there is no chat either.
func (r Router) Route(_ Subject, operators []int64) Route {
	route := Route{Chats: operators, Approvers: operators, Quorum: 1}
	if r.Chat != 0 && len(operators) > 0 {
		route.Chats = []int64{r.Chat}
	}
	return route
}
