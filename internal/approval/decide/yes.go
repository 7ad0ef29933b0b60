package decide

import (
	"slices"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/routing"
	"approvalbot/internal/clock"
	"approvalbot/internal/fingerprint"
)

// YesLife is how long a yes to a held call waits for the agent's own prompt.
const YesLife = time.Minute

// A Deed is what one agent would do in one turn, in the context that was found. The zero Deed matches nothing.
type Deed struct {
	Doer fingerprint.Keyed // a session or a subagent, of one host
	What fingerprint.Keyed
	// Attempt names one call, of which OpenCode may first ask whether it can leave the project.
	Attempt fingerprint.Keyed
}

// A Yes is what people said to a call that waited in its hook. It spares them the agent's own prompt for that call.
type Yes struct {
	Deed
	Thread fingerprint.Keyed // the Doer, where a prompt names a subagent as a session of its own
	Ask    fingerprint.ID
	Givers []int64
	Until  time.Time
}

// IsFor reports whether y was given for a deed.
func (y Yes) IsFor(d Deed) bool {
	return d.What != fingerprint.Keyed{} && d.What == y.What && (d.Doer == y.Doer || d.Doer == y.Thread)
}

// IsAheadOf reports whether a deed is a step on the way to the very call that y was given for.
func (y Yes) IsAheadOf(d Deed) bool {
	return d.Attempt != fingerprint.Keyed{} && d.Attempt == y.Attempt && d.Doer == y.Doer
}

// covers is false of another held call, which is a new call however like the last, and of a route that the givers do not meet.
func (y Yes) covers(f Facts, route routing.Route, now time.Time) bool {
	isNewCall := f.InHook && f.Appeal != action.Retried
	admitted := slices.DeleteFunc(slices.Clone(y.Givers), func(person int64) bool { return !route.Admits(person) })
	return (y.IsFor(f.Deed) || y.IsAheadOf(f.Deed)) && !isNewCall && len(admitted) >= route.Quorum && !clock.Passed(y.Until, now)
}
