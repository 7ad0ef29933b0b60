package cards

import (
	"fmt"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/ask"
	"approvalbot/internal/approval/grants"
	"approvalbot/internal/inspect/reach"
	"approvalbot/internal/render"
)

var sayings = []string{
	ask.SendingRest:     "Sending the full view.",
	ask.SendingDiff:     "Sending the diff.",
	ask.ChooseFirst:     "Choose at least one option first.",
	ask.Toggled:         "Tap Confirm when you are done.",
	ask.NextQuestion:    "Noted. On to the next question.",
	ask.AskingAgain:     "Asking again. A new card is on its way.",
	ask.Fetching:        "Its card is on its way to the bottom of the chat.",
	ask.NotApprover:     "You are not an approver of this request, so nothing was decided.",
	ask.NotOffered:      "The card has changed or does not offer that, so nothing was decided. Please read it again.",
	ask.StaleCopy:       "This copy of the card is stale, and nothing was decided. Use the newer one.",
	ask.TextUnknown:     "Telegram did not say what that card showed, so nothing was decided. A new card is on its way.",
	ask.NextIsUp:        "The next question came up as you typed, so that reply did not count. Read it, and reply again.",
	ask.NoAllow:         "This card has no Allow button now, so nothing was decided.",
	ask.Unclear:         "Nothing was decided. Reply with just yes to allow, or with no and a reason to deny.",
	ask.AlreadyAllowed:  "You have already allowed this. It needs another approver.",
	ask.PinsChanged:     "A file or the branch behind this request has changed, so your allow was not used.",
	ask.Unconfirmed:     "The asker did not confirm that its files are unchanged, so nothing was decided. It may be suspended. Try again.",
	ask.CannotEdit:      "This request cannot take a new command, so nothing was decided. Deny it, and say what to run.",
	ask.EditsAreOff:     "Edits are off, so nothing was decided. An agent's need APPROVAL_EDITS=true, and a script's need exec --editable.",
	ask.EditNotAlone:    "Only someone who could decide this request alone may edit it, so nothing was decided.",
	ask.EditIsEmpty:     "Nothing was decided: write the command after run:",
	ask.EditHasMark:     "Nothing was decided: that command holds a card's mark for masked or hidden text. Type what the mark stands for.",
	ask.EditIsTypeset:   "Nothing was decided: that command has a curly quote, a long dash or an ellipsis, which your keyboard may have put in. Type it with plain ones.",
	ask.EditHasHidden:   "Nothing was decided: that command has a hidden character. Type it afresh.",
	ask.EditIsFormatted: "Nothing was decided: Telegram formatted that reply, and may have dropped characters. Put the command between triple backticks.",
	ask.EditNeedsShell:  "Nothing was decided: exec uses no shell. Give one program and its words, with no pipe, redirect, glob or expansion.",
	ask.NoCardHere:      "Its card could not be sent to this chat.",
}

// Declined tells a person that their answer did nothing.
func Declined(words string) Feedback { return Feedback{Text: render.Say(words)} }

// TooLate tells a person how the request that they answered had ended.
func TooLate(e action.Ending) Feedback {
	if e == action.TimedOut {
		return Declined("Expired: this request has passed its deadline, so nothing was decided.")
	}
	return Declined("Already settled, so this changed nothing. " + e.Error() + ".")
}

// Feedback puts a response into words.
func (f *Face) Feedback(a ask.Ask, r ask.Respond) Feedback {
	var words string
	switch r.Says {
	case ask.Done:
		words = f.outcome(a)
	case ask.Counted:
		words = fmt.Sprintf("Counted: %d of %d approvals. Nothing runs yet.", len(a.Yeses), a.Route.Quorum)
	case ask.TooLate:
		return TooLate(a.Outcome.Ending)
	case ask.StillParked:
		words = TooLate(a.Outcome.Ending).Text.String() + " Tap Ask again for a new card."
	default:
		words = sayings[r.Says]
	}
	feedback := Feedback{Text: render.Say(words), Taken: r.Says.Taken(), Orphan: r.Disarm}
	if r.Token != "" {
		feedback.Buttons = []Button{{Label: Label("Deny with this reason"), Token: r.Token, Tone: Denying}}
	}
	return feedback
}

// outcome says what happened. A deny can lose a race with the terminal, so then
// the card claims only that it was sent.
func (f *Face) outcome(a ask.Ask) string {
	o := a.Outcome
	words := o.Ending.Error()
	switch {
	case o.Stops && !f.EndsTurn:
		return words + ", but the agent's turn cannot be ended from here"
	case o.Stops && f.Live:
		return "Denied from here: deny and stop sent"
	case o.Stops:
		return words + ", and the agent's turn is ended"
	case o.Ending == action.Denied && f.Live:
		return "Denied from here: deny sent"
	case o.Ending == action.TimedOut && f.Snapshot.Hold.InHook:
		return words + ": the call is refused"
	case o.YesVoided:
		return words + " while this card waited, so the allow was not used"
	case o.Ending == action.AllowedForSession:
		return words + ": " + Reach(o.Scope, f.Snapshot.Reach, o.At.Add(grants.Life))
	case o.Ending == action.Refused:
		return words + ": " + o.Reason
	case o.Ending == action.Answered:
		return words + " with " + a.Questions.Summary()
	}
	return words
}

// Reach spells out what a grant covers, and for how long.
func Reach(scope grants.Scope, r reach.Reach, until time.Time) string {
	what := "this same request"
	switch scope {
	case grants.Similar:
		what = familyNames(r) + " in this project"
	case grants.Kept:
		return familyNames(r) + " for any agent in this repository and its worktrees, until " + until.Local().Format("Jan 2")
	case grants.Edits:
		what = "edits to this project's ordinary files"
	}
	return what + ", until " + render.Clock(until)
}
