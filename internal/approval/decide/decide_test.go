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
	// yes gives a yes to the request's deed, and then makes a change.
	yes := func(change func(facts, world)) func(facts, world) {
		return func(f facts, w world) {
			f.Deed = decide.Deed{Doer: fingerprint.Keyed{3}, What: fingerprint.Keyed{4}}
			w.Grants = nil
			w.Yeses = []decide.Yes{{Deed: f.Deed, Thread: fingerprint.Keyed{5}, Givers: []int64{1}, Until: w.Now.Add(time.Second)}}
			change(f, w)
		}
	}
	for name, c := range map[string]struct {
		change func(facts, world)
		want   decide.Kind
	}{
		"a repeat":                    {func(facts, world) {}, decide.Covered},
		"another request":             {func(f facts, _ world) { f.Need.Repeat = fingerprint.Keyed{9} }, decide.Ask},
		"a stopped host":              {func(_ facts, w world) { w.Stopped = true }, decide.Halted},
		"a yes on a stopped host":     {yes(func(_ facts, w world) { w.Stopped = true }), decide.Halted},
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
		"an edit, over a grant":       {func(f facts, _ world) { f.IsEdit = true }, decide.Ask},
		"a rule's no, over a grant":   {func(f facts, _ world) { f.RuledOut = true }, decide.RuledOut},
		"a rule's no, with nobody":    {func(f facts, w world) { f.RuledOut, w.Operators = true, nil }, decide.RuledOut},
		"a hold that fits no phone":   {func(f facts, _ world) { f.InHook, f.FitsPhone = true, false }, decide.Refuse},
		"a yes":                       {yes(func(facts, world) {}), decide.AlreadyAllowed},
		"a yes, at the desk":          {yes(func(_ facts, w world) { w.Stays = presence.Stays{{By: 1}} }), decide.AlreadyAllowed},
		"a yes, to its thread":        {yes(func(f facts, _ world) { f.Deed.Doer = fingerprint.Keyed{5} }), decide.AlreadyAllowed},
		"a yes of a quorum": {yes(func(_ facts, w world) {
			w.Router.Rules, w.Yeses[0].Givers = []routes.Rule{{Approvals: 2}}, []int64{1, 2}
		}), decide.AlreadyAllowed},
		"a yes short of a quorum": {yes(rule(routes.Rule{Approvals: 2})), decide.Ask},
		"a yes of no approver":    {yes(rule(routes.Rule{Approvers: []int64{2}})), decide.Ask},
		"a yes that has run out":  {yes(func(_ facts, w world) { w.Now = w.Yeses[0].Until }), decide.Ask},
		"a yes to another doer":   {yes(func(f facts, _ world) { f.Deed.Doer = fingerprint.Keyed{9} }), decide.Ask},
		"a yes to another deed":   {yes(func(f facts, _ world) { f.Deed.What = fingerprint.Keyed{9} }), decide.Ask},
		"a yes to no known deed":  {yes(func(f facts, w world) { f.Deed, w.Yeses[0].Deed = decide.Deed{}, decide.Deed{} }), decide.Ask},
		"a yes, and a new hold":   {yes(func(f facts, _ world) { f.InHook = true }), decide.Ask},
		"a yes, and a step to its call": {yes(func(f facts, w world) {
			f.Deed.What, f.Deed.Attempt, w.Yeses[0].Attempt = fingerprint.Keyed{9}, fingerprint.Keyed{6}, fingerprint.Keyed{6}
		}), decide.AlreadyAllowed},
		"a yes, and a step to another": {yes(func(f facts, w world) {
			f.Deed.What, f.Deed.Attempt, w.Yeses[0].Attempt = fingerprint.Keyed{9}, fingerprint.Keyed{6}, fingerprint.Keyed{7}
		}), decide.Ask},
		"a yes, and an edit":     {yes(func(f facts, _ world) { f.IsEdit = true }), decide.Ask},
		"a yes, and a rule's no": {yes(func(f facts, _ world) { f.RuledOut = true }), decide.RuledOut},
		"no operator":            {func(_ facts, w world) { w.Operators = nil }, decide.Refuse},
	} {
		need := grants.Need{Session: fingerprint.Keyed{1}, Repeat: fingerprint.Keyed{2}}
		f := decide.Facts{Need: need, FitsPhone: true, HasTerminal: true}
		w := decide.World{Policy: decide.Policy{Operators: []int64{1, 2}}, Now: time.Unix(1e9, 0)}
		w.Grants = []grants.Grant{{Scope: grants.Exact, For: need, Giver: 1, Until: w.Now.Add(time.Hour)}}
		c.change(&f, &w)
		Equal(t, name, decide.Decide(f, w).Kind, c.want)
	}
}
