package wire

import (
	"context"
	"errors"
	"time"
)

// answerGrace is how long past the deadline a client waits for the daemon's own answer.
const answerGrace = 3 * time.Second

var errExpired = errors.New("the deadline has passed")

// outlast waits until a request's deadline is well past, and reports false if ctx ends first.
func outlast(ctx context.Context, timeout time.Duration) bool {
	// The grace starts when the deadline is noticed, so a client that was itself
	// suspended still reads an answer that came in time.
	return sleepUntil(ctx, time.Now().Add(timeout)) && sleepUntil(ctx, time.Now().Add(answerGrace))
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
