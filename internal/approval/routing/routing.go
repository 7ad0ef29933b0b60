// Package routing says where a request goes and who may answer it.
package routing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"approvalbot/internal/config/routes"
	"approvalbot/internal/inspect/risk"
)

// A Subject is what a route may depend on.
type Subject struct {
	Host     string
	Provider string
	Folders  []string // every one that the request names, as in risk.Findings
	Targets  []string // the hosts that it reaches over SSH
	Hints    risk.Hints
	Unread   bool // it may do more than its hints say
}

// A Route is where a request's cards go, and whose answers count.
type Route struct {
	Chats     []int64
	Topic     int // of a forum; if set, there is one chat
	Approvers []int64
	Quorum    int    // how many different approvers must allow
	Refusal   string // why the route cannot be met, if it cannot
}

// Admits reports whether a person's answer counts.
func (r Route) Admits(person int64) bool { return slices.Contains(r.Approvers, person) }

// Narrowed returns the route that meets both r and a later one: the approvers that they share, and the higher quorum.
func (r Route) Narrowed(later Route) Route {
	r.Refusal = later.Refusal
	r.Quorum = max(r.Quorum, later.Quorum)
	r.Approvers = slices.DeleteFunc(slices.Clone(r.Approvers), func(person int64) bool { return !later.Admits(person) })
	return r
}

// Unmet says why nobody could allow a request on r any more, or is empty.
func (r Route) Unmet() string {
	if r.Refusal == "" && len(r.Approvers) < r.Quorum {
		return "too few of its approvers are left; ask again"
	}
	return r.Refusal
}

// DecidesAlone reports whether one person's answer settles a request.
func (r Route) DecidesAlone(person int64) bool {
	return r.Quorum == 1 && r.Admits(person)
}

// A Router routes requests.
type Router struct {
	Chat  int64 // where no rule names one; if zero, each approver's private chat
	Rules []routes.Rule
}

// Route applies every rule that matches. With none, any one of the operators decides.
func (r Router) Route(subject Subject, operators []int64) Route {
	return r.Apply(r.Matching(subject), operators)
}

// Apply combines rules: the operators that all of them accept, the highest
// quorum, and the first chat named. With no approver there is no chat either.
func (r Router) Apply(rules []routes.Rule, operators []int64) Route {
	route := Route{Approvers: slices.Clone(operators), Quorum: 1}
	var chat int64
	for _, rule := range rules {
		if rule.Approvers != nil {
			route.Approvers = slices.DeleteFunc(route.Approvers, func(id int64) bool { return !slices.Contains(rule.Approvers, id) })
		}
		route.Quorum = max(route.Quorum, rule.Approvals)
		if chat == 0 {
			chat = rule.Chat
			route.Topic = rule.Topic
		}
	}
	chat = cmp.Or(chat, r.Chat)
	route.Chats = route.Approvers
	if chat != 0 && len(route.Approvers) > 0 {
		route.Chats = []int64{chat}
	}
	if len(rules) > 0 && len(operators) > 0 {
		route.Refusal = refusal(route, chat, rules)
	}
	return route
}

func refusal(route Route, chat int64, rules []routes.Rule) string {
	isPrivate := chat > 0
	var why string
	switch {
	case len(route.Approvers) == 0:
		why = "no operator may approve; name approvers who are operators, and whom all matching routes share"
	case len(route.Approvers) < route.Quorum:
		why = fmt.Sprintf("%d must allow, but only %d may; add approvers who are operators, or lower approvals", route.Quorum, len(route.Approvers))
	case isPrivate && !route.DecidesAlone(chat):
		why = "the card would go to the private chat of someone who cannot decide alone; name a group as the chat"
	default:
		return ""
	}
	return fmt.Sprintf("the route (%s) cannot be met: %s", Locate(rules), why)
}

// Locate says where rules are written, as in "routes.toml lines 5, 11".
func Locate(rules []routes.Rule) string {
	const most = 8
	var lines []string
	for _, rule := range rules[:min(len(rules), most)] {
		lines = append(lines, fmt.Sprint(rule.Line))
	}
	if len(rules) == 1 {
		return "routes.toml line " + lines[0]
	}
	if len(rules) > most {
		lines = append(lines, "…")
	}
	return "routes.toml lines " + strings.Join(lines, ", ")
}
