package approval

import (
	"maps"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/calls"
	"approvalbot/internal/approval/decide"
	"approvalbot/internal/fingerprint"
)

// appeals holds the calls of a session whose appeal is open or has failed, each with its turn. None gets another card.
type appeals map[fingerprint.Keyed]calls.Turn

// appealedCall names a call within its turn, whatever its context.
func (b *Broker) appealedCall(r *Request) fingerprint.Keyed {
	return b.key.Sum("appealed", []byte(r.Agent), []byte(r.Turn), r.Repeat)
}

func (b *Broker) wasAppealed(e *entry) bool {
	_, found := e.session.appeals[b.appealedCall(e.request)]
	return found
}

// openAppeal notes an appeal that gets a card.
func (b *Broker) openAppeal(e *entry, d decide.Decision) {
	if e.request.Appeal == action.Appealed && d.Kind == decide.Ask {
		e.session.appeals[b.appealedCall(e.request)] = e.turn
	}
}

// closeAppeal lets a call be appealed again if its card ended in a yes, or must be shown anew.
func (b *Broker) closeAppeal(e *entry) {
	ending := e.ask.Outcome.Ending
	if e.request.Appeal == action.Appealed && len(e.ask.Cards) > 0 && (ending.Allows() || ending == action.Changed) {
		delete(e.session.appeals, b.appealedCall(e.request))
	}
}

func (a appeals) endTurn(over calls.Turn) {
	maps.DeleteFunc(a, func(_ fingerprint.Keyed, turn calls.Turn) bool { return turn.MayBe(over) })
}
