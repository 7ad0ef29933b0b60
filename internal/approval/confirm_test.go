package approval_test

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/providers/claude"
	"approvalbot/internal/snapshot"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/requests"
)

// confirmsAfter stands for a client whose pins hold.
func confirmsAfter(delay time.Duration) func(context.Context) bool {
	return func(ctx context.Context) bool {
		select {
		case <-time.After(delay):
			return true
		case <-ctx.Done():
			return false
		}
	}
}

func pinned(command, pins string, confirm func(context.Context) bool) *approval.Request {
	r := requests.In(project.Context{Tools: []string{pins}}, snapshot.Show{}, Must(claude.Read(Bash(command))).Action)
	r.Live = true
	if confirm != nil {
		r.Confirm = confirm
	}
	return r
}

func TestAnAllowWaitsForItsPins(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		a := r.ask(pinned("make", "", confirmsAfter(time.Second)))
		allow := r.tap(r.card("make"), "Allow once")
		Equal(t, "ending before the confirmation", a.ending(), 0)
		pass(time.Second)
		Equal(t, "allowed", a.spend(), true)
		Equal(t, "the allow's response", allow.words(), "Allowed once")
	})
}

func TestADenyPassesAnAllowThatWaitsForItsPins(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		a := r.ask(pinned("make", "", confirmsAfter(time.Second)))
		card := r.card("make")
		allow := r.tap(card, "Allow for session")
		Contains(t, r.tap(card, "Deny").words(), "Denied")
		pass(time.Second)
		Equal(t, "ending", a.ending(), action.Denied)
		Contains(t, allow.words(), "Already settled")
		Equal(t, "a repeat's ending", r.ask(pinned("make", "", nil)).ending(), 0)
	})
}

func TestAnApproverWhoIsRemovedWhileThePinsAreConfirmedAllowsNothing(t *testing.T) {
	var removed atomic.Bool
	twoOperators := func(o *approval.Options) {
		o.Operators = func() []int64 {
			if removed.Load() {
				return []int64{partner}
			}
			return []int64{owner, partner}
		}
	}
	run(t, twoOperators, func(t *testing.T, r *rig) {
		a := r.ask(pinned("make", "", confirmsAfter(time.Second)))
		cards := r.find("make")
		own := slices.IndexFunc(cards, func(m message) bool { return m.at.Chat == owner })
		allow := r.tap(cards[own], "Allow once")
		removed.Store(true)
		pass(time.Second)
		Contains(t, allow.words(), "not an approver")
		Equal(t, "ending", a.ending(), 0)
	})
}

func TestChangedPinsVoidAnAllowAndItsGrant(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		asking, withdraw := context.WithCancelCause(t.Context())
		changed := pinned("make", "", func(ctx context.Context) bool {
			withdraw(action.Changed)
			<-ctx.Done()
			return false
		})
		verdict := make(chan approval.Result, 1)
		go func() { verdict <- r.Ask(asking, changed) }()
		synctest.Wait()
		Contains(t, r.tap(r.card("make"), "Allow for session").words(), "not used")
		Equal(t, "allowed", (<-verdict).Grant.Spend(changed), false)
		Contains(t, r.card("make").text(), "» Void", "the allow was not used")
		Equal(t, "rows", r.history(), "asked fingerprint_mismatch")
		Equal(t, "a repeat's ending", r.ask(pinned("make", "", nil)).ending(), 0)
	})
}

func TestASilentClientGetsNoAllow(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		a := r.ask(pinned("make", "", confirmsAfter(time.Minute)))
		allow := r.tap(r.card("make"), "Allow once")
		pass(time.Minute)
		Contains(t, allow.words(), "did not confirm")
		Equal(t, "ending", a.ending(), 0)

		r.tap(r.card("make"), "Allow once")
		deny := r.tap(r.card("make"), "Deny")
		pass(time.Minute)
		Contains(t, deny.words(), "Denied")
		Equal(t, "ending", a.ending(), action.Denied)
	})
}

func TestAGrantCoversOnlyTheSamePins(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		r.ask(pinned("make", "one", confirmsAfter(0)))
		r.tap(r.card("make"), "Allow for session")
		Equal(t, "the same pins", r.ask(pinned("make", "one", nil)).ending(), action.Repeated)
		Equal(t, "other pins", r.ask(pinned("make", "two", nil)).ending(), 0)
	})
}
