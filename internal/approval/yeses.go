package approval

import (
	"slices"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/calls"
	"approvalbot/internal/approval/decide"
	"approvalbot/internal/clock"
)

// A keptYes is a yes to a held call, with what ends it early.
type keptYes struct {
	decide.Yes
	session *session
	turn    calls.Turn
}

func (h *host) dropYeses(match func(keptYes) bool) { h.yeses = slices.DeleteFunc(h.yeses, match) }

func (h *host) listYeses() (all []decide.Yes) {
	for _, kept := range h.yeses {
		all = append(all, kept.Yes)
	}
	return all
}

// rememberYes keeps a person's yes to a call that waited in its hook.
func (b *Broker) rememberYes(e *entry) {
	o := e.ask.Outcome
	if !e.facts.InHook || o.Ending != action.AllowedOnce && o.Ending != action.AllowedForSession {
		return
	}
	thread := e.request.Source
	if thread.Agent != "" {
		thread.Session, thread.Agent = thread.Agent, ""
	}
	yes := decide.Yes{Deed: e.facts.Deed, Thread: doerRef(thread, b.key), Ask: e.id(), Until: o.At.Add(decide.YesLife)}
	if e.request.Appeal == action.Appealed {
		yes.Until = o.At.Add(decide.AppealTime)
	}
	for _, giver := range e.ask.Deciders() {
		yes.Givers = append(yes.Givers, giver.ID)
	}
	h := e.session.host
	h.dropYeses(func(old keptYes) bool { return clock.Passed(old.Until, o.At) })
	h.yeses = append(h.yeses, keptYes{Yes: yes, session: e.session, turn: e.turn})
}

// spendYes drops the yes that a prompt has used, unless its tool's own prompt is still to come.
// A deed that is asked anew loses all of its own.
func (h *host) spendYes(deed decide.Deed, d decide.Decision) {
	h.dropYeses(func(y keptYes) bool {
		return y.Ask == d.Yes && !y.IsAheadOf(deed) || d.Kind != decide.AlreadyAllowed && y.IsFor(deed)
	})
}
