package decide_test

import (
	"testing"
	"time"

	"approvalbot/internal/approval/decide"
	"approvalbot/internal/approval/grants"
	"approvalbot/internal/approval/presence"
	"approvalbot/internal/config/routes"
	"approvalbot/internal/fingerprint"
	. "approvalbot/test/kit"
)

func TestDecide(t *testing.T) {
	type (
		facts = *decide.Facts
		world = *decide.World
	)
	rule := func(r routes.Rule) func(facts, world) {
		return func(_ facts, w world) { w.Router.Rules = []routes.Rule{r} }
	}
	for name, c := range map[string]struct {
		change func(facts, world)
		want   decide.Kind
	}{
		"a repeat":                    {func(facts, world) {}, decide.Covered},
		"another request":             {func(f facts, _ world) { f.Need.Repeat = fingerprint.Keyed{9} }, decide.Ask},
		"another session":             {func(f facts, _ world) { f.Need.Session = fingerprint.Keyed{9} }, decide.Ask},
		"a grant that has run out":    {func(_ facts, w world) { w.Now = w.Grants[0].Until }, decide.Ask},
		"a giver who has gone":        {func(_ facts, w world) { w.Operators = []int64{2} }, decide.Ask},
		"a giver who may not decide":  {rule(routes.Rule{Approvers: []int64{2}}), decide.Ask},
		"a quorum":                    {rule(routes.Rule{Approvals: 2}), decide.Ask},
		"a quorum out of reach":       {rule(routes.Rule{Approvals: 3}), decide.Unmet},
		"one that is summoned":        {func(f facts, _ world) { f.Summoned = true }, decide.Ask},
		"an operator at the desk":     {func(_ facts, w world) { w.Stays = presence.Stays{{By: 1}} }, decide.HandBack},
		"a script, with one there":    {func(f facts, w world) { f.HasTerminal, w.Stays = false, presence.Stays{{By: 1}} }, decide.Covered},
		"one that fits no phone":      {func(f facts, _ world) { f.FitsPhone = false }, decide.TerminalOnly},
		"one with no room":            {func(f facts, _ world) { f.Crowding = "full" }, decide.Refuse},
		"no room, and a broken route": {func(f facts, w world) { f.Crowding, w.Router.Rules = "full", []routes.Rule{{Approvals: 9}} }, decide.Unmet},
		"an unreadable one":           {func(f facts, _ world) { f.Refusal = "junk" }, decide.Refuse},
		"no operator":                 {func(_ facts, w world) { w.Operators = nil }, decide.Refuse},
	} {
		need := grants.Need{Session: fingerprint.Keyed{1}, Repeat: fingerprint.Keyed{2}}
		f := decide.Facts{Need: need, FitsPhone: true, HasTerminal: true}
		w := decide.World{Policy: decide.Policy{Operators: []int64{1, 2}}, Now: time.Unix(1e9, 0)}
		w.Grants = []grants.Grant{{Scope: grants.Exact, For: need, Giver: 1, Until: w.Now.Add(time.Hour)}}
		c.change(&f, &w)
		Equal(t, name, decide.Decide(f, w).Kind, c.want)
	}
}
