package daemon

import (
	"testing"
	"testing/synctest"
	"time"

	"approvalbot/internal/action"
	"approvalbot/test/kit"
)

func TestAConnectionWaitsOnlyForWhatMayConcernIt(t *testing.T) {
	here, there := action.Origin{Host: "here"}, action.Origin{Host: "there", Remote: true}
	const untilItLeaves = time.Minute
	for name, c := range map[string]struct {
		earlier   errand
		isParsing bool
		isRequest bool
		waits     time.Duration
	}{
		"a silent client":              {earlier: errand{}, waits: readPatience},
		"a slow event":                 {earlier: errand{origin: here, provider: oneAgent}, isRequest: true, waits: readPatience},
		"an event that we still parse": {earlier: errand{origin: here, provider: oneAgent}, isParsing: true, isRequest: true, waits: untilItLeaves},
		"another host":                 {earlier: errand{origin: there}},
		"another agent":                {earlier: errand{origin: here, provider: anotherAgent}},
		"another session":              {earlier: errand{origin: here, provider: oneAgent, isRead: true, session: "s2"}},
		"a request, before a request":  {earlier: errand{origin: here, provider: oneAgent, isRequest: true}, isRequest: true},
		"a request, before an event":   {earlier: errand{origin: here, provider: oneAgent, isRequest: true, isRead: true, session: "s1"}, waits: untilItLeaves},
		"an event of the same session": {earlier: errand{origin: here, provider: oneAgent, isRead: true, session: "s1"}, isRequest: true, waits: untilItLeaves},
	} {
		synctest.Test(t, func(t *testing.T) {
			var q queue
			earlier, later := q.join(), q.join()
			time.AfterFunc(untilItLeaves, earlier.leave)
			earlier.declare(c.earlier)
			if c.isParsing || c.earlier.isRead {
				earlier.arrive()
			}
			later.declare(errand{origin: here, provider: oneAgent})
			later.arrive()
			began := time.Now()
			later.awaitTurn("s1", c.isRequest)
			kit.Equal(t, name, time.Since(began), c.waits)
			later.leave()
			time.Sleep(2 * untilItLeaves)
			q.mu.Lock()
			defer q.mu.Unlock()
			kit.Equal(t, name+": places left", len(q.tickets), 0)
		})
	}
}
