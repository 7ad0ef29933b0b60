package approval

import (
	"strings"
	"time"

	"approvalbot/internal/approval/grants"
	"approvalbot/internal/approval/routing"
	"approvalbot/internal/inspect/reach"
	"approvalbot/internal/render"
)

// A tally counts a session's grants, ended ones too, and the requests that they allowed.
type tally struct{ given, uses int }

// need returns what grants must hold to allow a unseen.
func (a *ask) need() grants.Need {
	need := grants.Need{Session: a.session.ref}
	if a.request.Session == "" || !a.rendered.Allowable {
		return need
	}
	if a.repeatable() {
		need.Repeat = a.repeat
	}
	need.Reach = a.request.Snapshot.Reach
	return need
}

// repeatable reports whether exact repeats of a may be allowed unseen.
func (a *ask) repeatable() bool {
	r := a.request
	shownWhole := a.rendered.Allowable && !a.rendered.Cut()
	return r.Snapshot.Repeatable && r.Repeat != nil && r.Session != "" && shownWhole
}

// widerVerbs returns the button, if any, that grants more than repeats. None is offered whose label would be cut.
func (a *ask) widerVerbs() []verb {
	reach := a.need().Reach
	switch {
	case reach.Edits:
		return []verb{allowEdits}
	case len(reach.Families) > 0 && render.FitsLabel(similarLabel(reach)):
		return []verb{allowSimilar}
	}
	return nil
}

func similarLabel(r reach.Reach) string { return verbLabels[allowSimilar] + ": " + familyNames(r) }

func familyNames(r reach.Reach) string {
	var names []string
	for _, family := range r.Families {
		names = append(names, family.Name)
	}
	return strings.Join(names, ", ")
}

// reachOf spells out what a grant covers, and for how long.
func reachOf(scope grants.Scope, r reach.Reach, until time.Time) string {
	what := "this same request"
	switch scope {
	case grants.Similar:
		what = familyNames(r) + " in this project"
	case grants.Edits:
		what = "edits to this project's ordinary files"
	}
	return what + ", until " + render.Clock(until)
}

// give records the grant that comes with an allow.
func (b *Broker) give(a *ask, yes allowance) {
	where := render.Whereabouts(a.request.Snapshot, a.request.Origin.Host, a.request.Session)
	if yes.scope == grants.Exact {
		where = a.summary()
	}
	a.scope = yes.scope
	a.grantedUntil = b.grants.Give(grants.Grant{Scope: yes.scope, For: a.need(), Giver: yes.by.ID, Subject: a.request.Subject(), Where: where})
	a.session.grants.given++
}

// useGrants reports whether grants allow a.
func (b *Broker) useGrants(a *ask, route routing.Route) bool {
	scope, covered := b.grants.Use(a.need(), route.DecidesAlone)
	if covered {
		a.scope = scope
		a.session.grants.uses++
	}
	return covered
}

// EndGrants ends every grant of a machine.
func (b *Broker) EndGrants(host string) { b.grants.EndHost(host) }
