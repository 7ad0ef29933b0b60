package decide

import (
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/fingerprint"
)

// AppealTime is the longest that an appeal waits for a yes. The yes then waits as long for the retry, which another appeal may delay.
const AppealTime = 5 * time.Minute

// whyNoAppeal says why a call that auto mode has refused gets no card, or is empty.
func whyNoAppeal(f Facts) string {
	switch {
	case f.Appeal == action.NoAppeal:
		return ""
	case f.Appeal == action.Retried:
		return "no yes to an appeal covers this call as it now stands"
	case f.WasAppealed:
		return "this call has been appealed already in this turn"
	case f.Deed.What == fingerprint.Keyed{}:
		return "too little is known of this call for a yes to cover its retry"
	}
	return ""
}
