package wire

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json"
)

const (
	// answerGrace is how long past the deadline a client waits for the daemon's own answer.
	answerGrace = 3 * time.Second
	// longestTimeout is the most that a daemon can be set to wait.
	longestTimeout = 24 * time.Hour
)

var errExpired = errors.New("the deadline has passed")

// outlast waits until a request's deadline is well past, and reports false if ctx ends first.
func (c Call) outlast(ctx context.Context, waiting Answer) bool {
	opened := time.Now()
	timeout := time.Duration(waiting.TimeoutMS) * time.Millisecond
	if timeout <= 0 && c.Hello.Kind != Status && ctx.Err() == nil {
		timeout = timeoutInStatus(ctx, c.DataDir)
	}
	deadline := opened.Add(timeout)
	ownIsSooner := !c.Deadline.IsZero() && c.Deadline.Before(deadline)
	if ownIsSooner && waiting.TimeoutMS == 0 { // an older daemon does not know of it, so no answer is due
		return sleepUntil(ctx, c.Deadline)
	}
	// The grace starts when the deadline is noticed, so a client that was itself
	// suspended still reads an answer that came in time.
	return sleepUntil(ctx, deadline) && sleepUntil(ctx, time.Now().Add(answerGrace))
}

// timeoutInStatus asks a daemon whose waiting line names no timeout.
func timeoutInStatus(ctx context.Context, dataDir string) time.Duration {
	var status struct {
		Seconds float64 `json:"timeout_seconds"`
	}
	answer, err := Call{DataDir: dataDir, Hello: Hello{Kind: Status}}.Do(ctx)
	if err != nil || json.Unmarshal(answer.Reply, &status) != nil || status.Seconds <= 0 {
		return longestTimeout
	}
	return time.Duration(status.Seconds * float64(time.Second))
}

// sleepUntil reads the wall clock too, because the monotonic one stands still while a laptop sleeps.
func sleepUntil(ctx context.Context, end time.Time) bool {
	for {
		left := min(time.Until(end), time.Until(end.Round(0)))
		if left <= 0 {
			return ctx.Err() == nil
		}
		select {
		case <-ctx.Done():
			return false
		case <-time.After(min(left, 5*time.Second)):
		}
	}
}
