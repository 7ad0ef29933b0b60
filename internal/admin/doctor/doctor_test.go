package doctor

import (
	"testing"

	"approvalbot/internal/providers/agent"
	"approvalbot/test/kit"
)

func TestAMessageIsSplitIntoCauseAndFix(t *testing.T) {
	for message, want := range map[string]Check{
		"fine":            {Status: agent.OK, Detail: "fine"},
		"one; two; do it": {Status: agent.Warn, Detail: "one; two", Fix: "do it"},
		"broken\nmore; x": {Status: agent.Fail, Detail: "broken", Fix: "see docs/troubleshooting.md"},
	} {
		var e exam
		e.add("", want.Status, message)
		kit.Equal(t, message, e.Checks[0], want)
	}
}
