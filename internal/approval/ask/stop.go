package ask

import "approvalbot/internal/action"

// Halted says that an operator has stopped the request's host.
type Halted struct{ By Actor }

func (Halted) isEvent() {}

// halt denies an open request. A parked one is asked anew, so that its denial has rows of its own.
func (s *step) halt(by Actor) {
	s.settle(Outcome{Ending: action.Denied, By: by, Stops: s.Offer.HasTurn})
	s.recall()
}

// stops reports whether a deny is to end the agent's turn too.
func (s *step) stops(ans Answer) bool {
	return s.Offer.HasTurn && (firstWord(ans.text()) == "stop" || s.Signer.Signs(Button{Verb: DenyAndStop}, ans.Token))
}
