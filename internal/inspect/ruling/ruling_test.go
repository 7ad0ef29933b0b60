package ruling_test

import (
	"testing"

	"approvalbot/internal/inspect/ruling"
	. "approvalbot/test/kit"
)

func TestGroundsHoldOnlyOurWords(t *testing.T) {
	r := ruling.Ruling{Verdict: ruling.Ask, Causes: []ruling.Cause{ruling.Privileged, "made up", ruling.Rule, ruling.Rule}, Reason: "theirs"}
	Equal(t, "grounds", r.Grounds(), "a rule says so; it is privileged")
	Equal(t, "why", r.Why(), "a rule says so; it is privileged (theirs)")
}
