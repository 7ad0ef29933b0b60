package approval_test

import (
	"testing"
	"time"

	. "approvalbot/test/kit"
)

func TestSlowChatHoldsUpNoOtherCardsClosing(t *testing.T) {
	run(t, twoOperators, func(t *testing.T, r *rig) {
		r.set(partner, line{lag: 20 * time.Second})
		r.bash("make")
		r.tap(r.cardIn(owner, "make"), "Allow once")
		Equal(t, "buttons on the answered card", len(r.cardIn(owner, "make").Buttons), 0)
		pass(time.Minute)
		Equal(t, "buttons on the slow one", len(r.cardIn(partner, "make").Buttons), 0)
	})
}
