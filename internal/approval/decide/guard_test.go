package decide_test

import (
	"fmt"
	"testing"

	"approvalbot/internal/approval/decide"
	"approvalbot/internal/inspect/ruling"
	. "approvalbot/test/kit"
)

func TestGuardTakesTheStrictestVerdict(t *testing.T) {
	publishes := []ruling.Cause{ruling.Publishes}
	for _, c := range []struct {
		call decide.Call
		want string
	}{
		{decide.Call{}, "{pass [] }"},
		{decide.Call{Rule: ruling.Pass, RuleReason: "mine"}, "{pass [rule] mine}"},
		{decide.Call{Rule: ruling.Pass, RuleReason: "mine", Causes: publishes}, "{ask [publishes] }"},
		{decide.Call{Rule: ruling.Ask, RuleReason: "look", PlainRead: true}, "{ask [rule] look}"},
		{decide.Call{Rule: ruling.Deny, RuleReason: "no", Causes: publishes, WrongRules: "line 1"}, "{deny [rule] no}"},
		{decide.Call{WrongRules: "line 1"}, "{ask [wrong-rules] line 1}"},
		{decide.Call{WrongRules: "line 1", PlainRead: true}, "{pass [] }"},
		{decide.Call{Loses: true, Copied: true}, "{ask [loses] }"},
		{decide.Call{Loses: true, OnlyNamed: true}, "{ask [loses no-copy] }"},
		{decide.Call{Loses: true, OnlyNamed: true, Copied: true}, "{copy [] }"},
		{decide.Call{Loses: true, OnlyNamed: true, Copied: true, Causes: publishes}, "{ask [publishes loses] }"},
	} {
		Equal(t, fmt.Sprintf("%+v", c.call), fmt.Sprint(decide.Guard(c.call)), c.want)
	}
}
