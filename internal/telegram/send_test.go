package telegram

import (
	"fmt"
	"testing"
	"time"

	"approvalbot/internal/action"
	"approvalbot/test/kit"
	"approvalbot/test/kit/fakeapi"
)

// inTurn has calls of a method meet these faults in turn, and the last one for ever.
func inTurn(method string, faults ...fakeapi.Fault) func(fakeapi.Call) fakeapi.Fault {
	return func(c fakeapi.Call) fakeapi.Fault {
		if c.Method != method {
			return fakeapi.Fault{}
		}
		fault := faults[0]
		if len(faults) > 1 {
			faults = faults[1:]
		}
		return fault
	}
}

func sends(faults ...fakeapi.Fault) func(fakeapi.Call) fakeapi.Fault {
	return inTurn("sendMessage", faults...)
}

func pauseOf(seconds int) fakeapi.Fault { return fakeapi.Fault{Status: 429, RetryAfter: seconds} }

var (
	works      = fakeapi.Fault{}
	badGateway = fakeapi.Fault{Status: 502}
	hangs      = fakeapi.Fault{Hang: true}
)

func TestHeldRequestsAreHandedBackTogether(t *testing.T) {
	for name, c := range map[string]struct {
		fault fakeapi.Fault
		after time.Duration
	}{
		"502":                  {badGateway, 30 * time.Second},
		"no reply":             {hangs, 30 * time.Second},
		"a long pause":         {pauseOf(300), 0},
		"a pause of 61 s":      {pauseOf(61), 0},
		"one pause on another": {pauseOf(35), 70 * time.Second},
	} {
		for _, chat := range []int64{0, -5} {
			t.Run(fmt.Sprint(name, " in ", chat), func(t *testing.T) {
				runSends(t, chat, sends(c.fault), func(t *testing.T, r *sendRig) {
					results := r.ask(10, false)
					for range 10 {
						kit.Equal(t, "result", <-results, askResult{action.Unreachable, c.after})
					}
				})
			})
		}
	}
}

func TestARefusedChatHandsBackItsWholeQueue(t *testing.T) {
	runSends(t, -5, sends(fakeapi.Fault{Status: 403, Slow: time.Second}), func(t *testing.T, r *sendRig) {
		results := r.ask(10, false)
		for range 10 {
			kit.Equal(t, "result", <-results, askResult{action.Unreachable, time.Second})
		}
	})
}

func TestPassingTroubleHandsNothingBack(t *testing.T) {
	for name, fate := range map[string]func(fakeapi.Call) fakeapi.Fault{
		"a long queue":            noFault,
		"a pause of 35 s":         sends(pauseOf(35), works),
		"a pause of 60 s":         sends(pauseOf(60), works),
		"two pauses":              sends(pauseOf(35), pauseOf(35), works),
		"failures around a pause": sends(badGateway, pauseOf(50), badGateway, works),
		"one hung send":           sends(hangs, works),
		"slow sends":              sends(fakeapi.Fault{Slow: 25 * time.Second}),
	} {
		t.Run(name, func(t *testing.T) {
			runSends(t, 0, fate, func(t *testing.T, r *sendRig) {
				results := r.ask(40, false)
				r.pass(5 * time.Minute)
				kit.Equal(t, "handed back", len(results), 0)
				kit.Equal(t, "cards", len(r.showing("job")), 40)
			})
		})
	}
}

func TestLiveRequestsOutlastAnOutage(t *testing.T) {
	runSends(t, 0, sends(pauseOf(300), badGateway, works), func(t *testing.T, r *sendRig) {
		live := r.ask(2, true)
		r.pass(100 * time.Second)
		kit.Equal(t, "a held request early in the pause", <-r.ask(1, false), askResult{action.Unreachable, 100 * time.Second})
		r.pass(150 * time.Second)
		held := r.ask(1, false)
		r.pass(time.Minute)
		kit.Equal(t, "handed back", len(live)+len(held), 0)
		kit.Equal(t, "cards", len(r.showing("job")), 3)
	})
}

func TestFailingEditsHandNothingBack(t *testing.T) {
	runSends(t, 0, inTurn("editMessageText", badGateway), func(t *testing.T, r *sendRig) {
		r.ask(10, false)
		r.pass(10 * time.Second)
		for _, card := range r.showing("job") {
			r.allow(card)
		}
		r.pass(time.Minute)
		results := r.ask(10, false)
		r.pass(21 * time.Second)
		kit.Equal(t, "handed back", len(results), 0)
		kit.Equal(t, "cards", len(r.showing("job")), 20)
	})
}

func TestSlowSendIsOneCardAndItsTapCounts(t *testing.T) {
	slow := func(fakeapi.Call) fakeapi.Fault { return fakeapi.Fault{Slow: 12 * time.Second} }
	for _, live := range []bool{false, true} {
		runSends(t, 0, slow, func(t *testing.T, r *sendRig) {
			results := r.ask(1, live)
			r.pass(2 * time.Second)
			r.allow(r.showing("job")[0])
			kit.Equal(t, "result", <-results, askResult{action.AllowedOnce, 12 * time.Second})
			r.pass(time.Minute)
			kit.Equal(t, "calls", len(r.callTimes()), 2)
			kit.Equal(t, "buttons", len(r.showing("job")[0].buttons), 0)
		})
	}
}

func TestPatienceGrowsForVerySlowSends(t *testing.T) {
	runSends(t, 0, sends(fakeapi.Fault{Slow: 40 * time.Second}), func(t *testing.T, r *sendRig) {
		results := r.ask(1, true)
		r.pass(5 * time.Minute)
		kit.Equal(t, "cards", len(r.showing("job")), 2)
		r.allow(r.showing("job")[1])
		kit.Equal(t, "ending", (<-results).ending, action.AllowedOnce)
	})
}

func TestCardConfirmedAfterGivingUpIsClosed(t *testing.T) {
	runSends(t, 0, sends(hangs, fakeapi.Fault{Slow: 12 * time.Second}), func(t *testing.T, r *sendRig) {
		kit.Equal(t, "result", <-r.ask(1, false), askResult{action.Unreachable, 30 * time.Second})
		r.pass(time.Minute)
		kit.Equal(t, "buttons", len(r.showing("job")[0].buttons), 0)
		kit.Equal(t, "replies", len(r.showing("too late")), 1)
	})
}

func TestAnsweredCardClosesAheadOfAQueue(t *testing.T) {
	for _, chat := range []int64{0, -5} {
		runSends(t, chat, noFault, func(t *testing.T, r *sendRig) {
			r.ask(25, false)
			for i := range 3 {
				r.allow(r.showing("job")[i])
				r.pass(4 * time.Second)
				kit.Equal(t, fmt.Sprint("buttons of card ", i, " in ", chat), len(r.showing("job")[i].buttons), 0)
			}
		})
	}
}

func TestGroupGetsAtMostTwentyCallsInAnyMinute(t *testing.T) {
	runSends(t, -5, noFault, func(t *testing.T, r *sendRig) {
		for range 2 { // the second round starts with a full burst
			r.ask(25, false)
			for range 60 {
				for _, card := range r.showing("job") {
					if len(card.buttons) > 0 {
						r.allow(card)
					}
				}
				r.pass(4 * time.Second)
			}
		}
		calls := r.callTimes()
		kit.Equal(t, "sends and edits", len(calls), 100)
		for i := 20; i < len(calls); i++ {
			if span := calls[i].Sub(calls[i-20]); span <= time.Minute {
				t.Fatalf("21 calls in %v, up to call %d", span, i)
			}
		}
	})
}
