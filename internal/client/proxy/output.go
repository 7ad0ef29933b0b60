package proxy

import (
	"os"
	"sync/atomic"
	"time"
)

// An output is the agent's stdout. It knows how long the agent has said nothing.
// Time in which the editor is slow to read does not count.
type output struct {
	pipe         *os.File
	waitingSince atomic.Pointer[time.Time] // nil between reads
}

func (o *output) Read(p []byte) (int, error) {
	now := time.Now()
	o.waitingSince.Store(&now)
	defer o.waitingSince.Store(nil)
	return o.pipe.Read(p)
}

// awaitSilence reports true once the agent has said nothing for so long, or false if done comes first.
func (o *output) awaitSilence(long time.Duration, done <-chan struct{}) bool {
	wait := long
	for {
		select {
		case <-done:
			return false
		case <-time.After(wait):
		}
		since := o.waitingSince.Load()
		if since == nil {
			wait = long
			continue
		}
		wait = long - time.Since(*since)
		if wait <= 0 {
			return true
		}
	}
}
