package wire

import (
	"context"
	"errors"
	"time"

	"approvalbot/internal/clock"
)

// answerGrace is how long past the deadline a client waits for the daemon's own answer.
const answerGrace = 3 * time.Second

var errExpired = errors.New("the deadline has passed")

// outlast waits until a request's deadline is well past, and reports false if ctx ends first.
func outlast(ctx context.Context, timeout time.Duration) bool {
	// The grace starts when the deadline is noticed, so a client that was itself
	// suspended still reads an answer that came in time.
	return clock.SleepUntil(ctx, time.Now().Add(timeout)) && clock.SleepUntil(ctx, time.Now().Add(answerGrace))
}
