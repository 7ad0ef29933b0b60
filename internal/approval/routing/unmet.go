package routing

import (
	"iter"
	"slices"

	"approvalbot/internal/config/routes"
)

// UnmetAlone returns why each rule that nobody could meet by itself cannot be met.
func (r Router) UnmetAlone(operators []int64) (refusals []string) {
	for _, rule := range r.Rules {
		if why := r.shortage([]routes.Rule{rule}, operators); why != "" {
			refusals = append(refusals, why)
		}
	}
	return refusals
}

// shortage leaves out a fault of the default chat, since another rule may name one.
func (r Router) shortage(rules []routes.Rule, operators []int64) string {
	route := r.Apply(rules, operators)
	namesChat := slices.ContainsFunc(rules, func(rule routes.Rule) bool { return rule.Chat != 0 })
	if namesChat || len(route.Approvers) < route.Quorum {
		return route.Refusal
	}
	return ""
}

// UnmetPairs yields why two rules that can each be met cannot be met together, and whether they name the same places.
// If not, they meet only in a request that names two, as ssh from a laptop to a server does; that is told only of a quorum.
func (r Router) UnmetPairs(operators []int64) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		rules := slices.DeleteFunc(slices.Clone(r.Rules), func(rule routes.Rule) bool { return r.shortage([]routes.Rule{rule}, operators) != "" })
		for i, a := range rules {
			for _, b := range rules[i+1:] {
				samePlaces := overlap(a.Hosts, b.Hosts, eitherFits) && overlap(a.Directories, b.Directories, nest)
				mayMeet := overlap(a.Providers, b.Providers, eitherFits) && (samePlaces || max(a.Approvals, b.Approvals) > 1)
				if !mayMeet {
					continue
				}
				if why := r.shortage([]routes.Rule{a, b}, operators); why != "" && !yield(why, samePlaces) {
					return
				}
			}
		}
	}
}

// overlap is true if either list is absent, which matches all, or if two of their values agree.
func overlap[T any](some, others []T, agree func(a, b T) bool) bool {
	return some == nil || others == nil || slices.ContainsFunc(some, func(a T) bool {
		return slices.ContainsFunc(others, func(b T) bool { return agree(a, b) })
	})
}

func eitherFits(a, b string) bool { return fits(a, b) || fits(b, a) }

// nest reports whether one pattern of folders may lie in the other.
func nest(a, b []string) bool {
	depth := min(len(a), len(b))
	return slices.EqualFunc(a[:depth], b[:depth], eitherFits)
}
