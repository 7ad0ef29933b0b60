package decide

import (
	"slices"

	"approvalbot/internal/approval/routing"
	"approvalbot/internal/config/routes"
)

// HostRoute returns the route of a host as a whole, by the rules that ask nothing more of a request.
// The empty name stands for every host, known or not.
func (p Policy) HostRoute(host string) routing.Route {
	rules := p.Router.Rules
	if host != "" {
		rules = p.Router.Matching(routing.Subject{Host: host})
	}
	rules = slices.DeleteFunc(slices.Clone(rules), func(r routes.Rule) bool {
		return len(r.Providers)+len(r.Risk)+len(r.Directories) > 0
	})
	return p.Router.Apply(rules, p.Operators)
}
