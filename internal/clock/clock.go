// Package clock is the one notion of a deadline. It reads the wall clock as well as the
// monotonic one, which stands still while a laptop sleeps.
package clock

import (
	"context"
	"time"
)

// Check is how soon a deadline that passed while the machine slept is noticed.
const Check = 2 * time.Second

// Left returns the time from now to a deadline, by whichever clock is further on.
func Left(deadline, now time.Time) time.Duration {
	return min(deadline.Sub(now), deadline.Round(0).Sub(now.Round(0)))
}

// Passed reports whether a deadline has come.
func Passed(deadline, now time.Time) bool { return Left(deadline, now) <= 0 }

// SleepUntil waits for a deadline, and reports false if ctx ends first.
func SleepUntil(ctx context.Context, deadline time.Time) bool {
	for ctx.Err() == nil && !Passed(deadline, time.Now()) {
		Sleep(ctx, min(Left(deadline, time.Now()), Check))
	}
	return ctx.Err() == nil
}

// Sleep pauses, and reports false if ctx ends first.
func Sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}
