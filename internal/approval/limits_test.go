package approval_test

import (
	"strconv"
	"testing"

	"approvalbot/internal/action"
	. "approvalbot/test/kit"
)

func TestLimitsRefuseAndRecover(t *testing.T) {
	const roomForContext = 64
	for _, c := range []struct {
		refusal        string
		fit, size      int
		spread, remote bool // over sessions; from another host
	}{
		{refusal: "64 requests open", fit: 64},
		{refusal: "1,024 requests are open", fit: 1024, spread: true},
		{refusal: "hold 256 MiB", fit: 32, size: 8 << 20},
		{refusal: "this host has", fit: 8, size: 8 << 20, remote: true},
	} {
		t.Run(c.refusal, func(t *testing.T) {
			run(t, nil, func(t *testing.T, r *rig) {
				model := request(Bash("make"))
				model.Canonical, model.Origin.Remote = make([]byte, max(0, c.size-roomForContext)), c.remote
				ask := func(i int) *asker {
					next := *model
					if c.spread {
						next.Session = strconv.Itoa(i)
					}
					return r.ask(&next)
				}
				for i := range c.fit {
					Equal(t, "ending within the limit", ask(i).ending(), 0)
				}
				over := ask(c.fit)
				Equal(t, "ending over the limit", over.ending(), action.Refused)
				Contains(t, over.verdict.Reason, c.refusal, "answer some first")
				Equal(t, "spent", over.spend(), false)
				Equal(t, "cards", len(r.find("make")), c.fit)
				rows := r.rows()
				Equal(t, "rows", len(rows), c.fit+2)
				Equal(t, "outcome", rows[len(rows)-1].Outcome, "auto-deny")

				r.tap(r.card("make"), "Deny")
				Equal(t, "ending once there is room", ask(c.fit).ending(), 0)
			})
		})
	}
}
