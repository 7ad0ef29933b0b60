package approval

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/ask"
	"approvalbot/internal/approval/decide"
	"approvalbot/internal/approval/routing"
	"approvalbot/internal/render"
)

// longSilence is how long a session counts as live with no word from it, since its end may never be reported.
const longSilence = 24 * time.Hour

// kept returns a text to hold on to. A long one is dropped, since a cut could leave half a secret unmasked.
func kept(text string) string {
	const longest = 1024
	if len(text) > longest {
		return ""
	}
	return strings.Clone(text)
}

func (s *session) locate(from action.Source, directory string) {
	s.activity.Source = action.Source{Origin: from.Origin, Provider: from.Provider, Session: kept(from.Session)}
	s.activity.Directory = cmp.Or(kept(directory), s.activity.Directory)
}

func (s *session) count(more render.Counts) {
	s.activity.Counts = s.activity.Plus(more)
	s.inTurn = s.inTurn.Plus(more)
}

func oneIf(is bool) int {
	if is {
		return 1
	}
	return 0
}

// noteEvent keeps what an event says of its session. A call on a stopped host does not run, so it is not counted.
func (s *session) noteEvent(e *action.Event, stopped bool) {
	s.locate(e.Source, e.Directory)
	s.activity.Mode = cmp.Or(kept(e.Mode), s.activity.Mode)
	switch e.Kind {
	case action.CallsStarting:
		s.activity.Guarded = e.Guarded
		s.activity.State = render.Idle // a turn that is stopped may report no end
		if !stopped {
			s.activity.State = render.Working
			s.count(render.Counts{Calls: 1, Edits: oneIf(e.Edits), Copies: oneIf(e.Copied)})
		}
	case action.TurnStarted, action.CallsEnded:
		s.activity.State = render.Working
	case action.Waiting:
		s.activity.State = render.AtTerminal
	default:
		if e.Agent == "" && !e.Busy {
			s.activity.State = render.Idle
		}
	}
}

// noteRequest keeps what a request says of its session. No event has told of a call that waits in its hook.
func (s *session) noteRequest(r *Request, decided decide.Kind) {
	s.activity.State = render.Working
	inHook := r.Snapshot.Hold.InHook
	s.activity.Guarded = s.activity.Guarded || inHook
	s.count(render.Counts{Calls: oneIf(inHook), Edits: oneIf(inHook && r.Tool.Edits()), Cards: oneIf(decided == decide.Ask)})
}

// Sessions returns the agents' live sessions that an audience may see, the last to be heard from first.
func (b *Broker) Sessions(to routing.Audience) (list []render.Activity) {
	b.locked(func() {
		for _, h := range b.hosts {
			for _, s := range h.sessions {
				if s.activity.Provider != action.Exec && (len(s.entries) > 0 || time.Since(s.lastSeen) < longSilence) {
					list = append(list, s.current())
				}
			}
		}
	})
	policy := b.Policy()
	list = slices.DeleteFunc(list, func(a render.Activity) bool { return !to.Sees(policy.Route(subjectOf(a.Source, a.Directory))) })
	slices.SortFunc(list, func(x, y render.Activity) int { return cmp.Compare(x.Silence, y.Silence) })
	return list
}

func (s *session) current() render.Activity {
	a := s.activity
	a.Silence = time.Since(s.lastSeen)
	switch {
	case slices.ContainsFunc(s.entries, func(e *entry) bool { return e.ask.Phase != ask.Parked }):
		a.State = render.OnCard
	case len(s.entries) > 0:
		a.State = render.AtTerminal
	}
	return a
}
