package relay

import (
	"time"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/providers/acp/payload"
	"approvalbot/internal/wire"
)

const (
	maxReports = 256
	finishTime = time.Second
)

// A reporter tells the daemon of events, in order. If the daemon is too slow it drops them, and never blocks.
type reporter struct {
	dataDir string
	steps   chan func()
}

func startReporter(dataDir string) *reporter {
	r := &reporter{dataDir: dataDir, steps: make(chan func(), maxReports)}
	go func() {
		for step := range r.steps {
			step()
		}
	}()
	return r
}

func (r *reporter) add(step func()) (added bool) {
	select {
	case r.steps <- step:
		return true
	default:
		return false
	}
}

// caughtUp returns a channel that closes once what has been added so far is sent or dropped.
func (r *reporter) caughtUp() <-chan struct{} {
	done := make(chan struct{})
	if !r.add(func() { close(done) }) {
		close(done)
	}
	return done
}

func (r *reporter) tell(event payload.Envelope) {
	if r.dataDir == "" {
		return
	}
	r.add(func() {
		encoded, _ := json.Marshal(event, lenient) // it holds only strings
		call := wire.Call{DataDir: r.dataDir, Hello: wire.Hello{Kind: payload.Kind}, Payload: encoded}
		_, _ = call.Tell() // nobody waits for an event
	})
}

// waitFor holds later events back until a withdrawal has been sent, so that a card ends with the true reason.
func (r *reporter) waitFor(withdrawn <-chan struct{}) { r.add(func() { <-withdrawn }) }

// finish waits briefly for what has been added so far.
func (r *reporter) finish() {
	select {
	case <-r.caughtUp():
	case <-time.After(finishTime):
	}
}
