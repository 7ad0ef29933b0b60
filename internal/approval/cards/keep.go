package cards

import (
	"strings"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/ask"
	"approvalbot/internal/approval/grants"
	"approvalbot/internal/render"
)

// KeepLabel is on the one button of a settled Allow similar.
const KeepLabel = "Keep for 30 days"

const keepPrefix = "keep:"

// keepOffer says what was allowed and what Keep would do. It fits a closing line with the longest families.
func (f *Face) keepOffer(o ask.Outcome) string {
	until := render.Clock(o.At.Add(grants.Life))
	return o.Ending.Error() + ": " + familyNames(f.Snapshot.Reach) + ", until " + until + ". Keep: any agent, this repository, this host"
}

// KeepToken returns the token that would keep a grant of this request, or "" if it cannot be kept.
func (f *Face) KeepToken(scope grants.Scope) string {
	if scope != grants.Similar || f.Snapshot.Reach.Repository == "" {
		return ""
	}
	s := f.Signer
	return keepPrefix + s.Key.Token(s.ID, s.Request, s.Display, "keep")
}

// AsksToKeep reports whether a tap claims to be on Keep for 30 days.
func (t Tap) AsksToKeep() bool { return strings.HasPrefix(t.Token, keepPrefix) }

// keepButtons returns the buttons of a settled card, if its grant can be kept.
func (f *Face) keepButtons(o ask.Outcome) [][]Button {
	token := f.KeepToken(o.Scope)
	if o.Ending != action.AllowedForSession || token == "" {
		return nil
	}
	return [][]Button{{{Label: Label(KeepLabel), Token: token}}}
}
