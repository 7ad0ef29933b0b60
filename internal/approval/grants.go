package approval

import (
	"fmt"
	"slices"
	"time"

	"approvalbot/internal/fingerprint"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/render"
	"approvalbot/internal/snapshot"
)

const (
	grantLife    = 8 * time.Hour
	revokePrefix = "revoke:"
)

// A sessionGrant allows exact repeats of one request. It exists only in memory.
type sessionGrant struct {
	id      string
	repeat  fingerprint.Keyed
	by      int64
	until   time.Time
	summary render.Text
}

func (g *sessionGrant) expired() bool {
	now := time.Now()
	return !now.Before(g.until) || !now.Round(0).Before(g.until.Round(0))
}

// grantable reports whether repeats of a may be allowed unseen.
func (a *ask) grantable() bool {
	r, s := a.request, a.request.Snapshot
	switch s.Tool {
	case snapshot.TerminalInput, snapshot.Permissions, snapshot.Plan, snapshot.Question, snapshot.Argv:
		return false
	}
	return r.Repeat != nil && r.Session != "" && a.card.Allowable && !a.card.Cut() &&
		!s.Hints.Has(risk.MegaChain) && !s.Hints.AtLeast(risk.Destructive)
}

func (s *session) grant(a *ask, by Actor) {
	s.grants = slices.DeleteFunc(s.grants, func(g *sessionGrant) bool { return g.expired() || g.repeat == a.repeat })
	s.grants = append(s.grants, &sessionGrant{fingerprint.NewID().String(), a.repeat, by.ID, time.Now().Add(grantLife),
		render.Summary(a.request.Snapshot, a.request.Origin.Host)})
}

// covers reports whether a live grant of someone who is still an operator allows a.
func (s *session) covers(a *ask, operators []int64) bool {
	return a.grantable() && slices.ContainsFunc(s.grants, func(g *sessionGrant) bool {
		return g.repeat.Equal(a.repeat) && !g.expired() && slices.Contains(operators, g.by)
	})
}

func (b *Broker) sessions(yield func(*session) bool) {
	for _, h := range b.hosts {
		for _, s := range h.sessions {
			if !yield(s) {
				return
			}
		}
	}
}

// Grants lists the session grants, each with a button that revokes it.
func (b *Broker) Grants() Message {
	b.mu.Lock()
	var grants []*sessionGrant
	for s := range b.sessions {
		s.grants = slices.DeleteFunc(s.grants, (*sessionGrant).expired)
		grants = append(grants, s.grants...)
	}
	b.mu.Unlock()
	if len(grants) == 0 {
		return Message{Text: render.Say("There are no session grants.")}
	}
	slices.SortFunc(grants, func(x, y *sessionGrant) int { return y.until.Compare(x.until) })
	items := make([]render.Text, len(grants))
	for i, g := range grants {
		items[i] = g.summary
	}
	list, shown := render.List("Allowed for their session, newest first:", items)
	var buttons []Button
	for i, g := range grants[:shown] {
		buttons = append(buttons, Button{render.Label(fmt.Sprintf("Revoke %d", i+1), snapshot.Text{}), revokePrefix + g.id})
	}
	return Message{Text: list, Buttons: slices.Collect(slices.Chunk(buttons, 3))}
}

func (b *Broker) revoke(id string) Feedback {
	for s := range b.sessions {
		if i := slices.IndexFunc(s.grants, func(g *sessionGrant) bool { return g.id == id }); i >= 0 {
			s.grants = slices.Delete(s.grants, i, i+1)
			return taken("Revoked. The next repeat will ask again.")
		}
	}
	return say("That grant has already ended.")
}
