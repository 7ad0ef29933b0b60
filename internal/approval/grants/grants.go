// Package grants remembers what operators have allowed for a session, in memory,
// or have kept for 30 days. It is safe for concurrent use.
//
// Kept grants are in the owner-only file kept-grants of the data directory:
//
//	{"id":…,"host":…,"remote":…,"repository":…,"families":[…],"giver":…,"yes_ref":…,"until":…}
//
// Each line is one grant, oldest first. Its repository is a keyed reference, and its families
// have names, flags and a hash of the files that define them. The file's seal is in audit.grants:
//
//	kept-grants 1 hmac-sha256:HEX
//
// That is the format's version, and a MAC of the whole file under the stored key.
// So a file that was changed, or an older copy of it, keeps no grant.
package grants

import (
	"slices"
	"time"

	"approvalbot/internal/approval/routing"
	"approvalbot/internal/clock"
	"approvalbot/internal/fingerprint"
	"approvalbot/internal/inspect/reach"
	"approvalbot/internal/render"
)

// Life is the longest that a grant lasts.
const Life = 8 * time.Hour

// A Scope is a kind of grant, as the ledger names it.
type Scope string

// The scopes.
const (
	Exact   Scope = "exact"   // the same request again
	Similar Scope = "similar" // commands made only of its families
	Edits   Scope = "edits"   // changes to the project's ordinary files
	Kept    Scope = "kept"    // as Similar, for every session in its repository
)

// A Need is what grants must hold to cover one request.
type Need struct {
	Session fingerprint.Keyed // of one host
	Repeat  fingerprint.Keyed // zero if the request may not be repeated unseen
	Reach   reach.Reach

	Repository fingerprint.Keyed // of one host; zero if there is none
}

// A Grant allows later requests like the one that it was given for.
type Grant struct {
	Scope   Scope
	For     Need
	Giver   int64
	Subject routing.Subject // of its request, whose route says where it is listed
	Where   render.Text     // its agent, host and project; for an exact grant, its request too
	Until   time.Time

	Remote    bool   // its host has joined this one
	YesRef    string // the ledger's reference to the ask that gave it
	KeepToken string // of the button that would keep it, if it has one

	ID   string // the Book sets these two
	Uses int
}

// GivenAt returns when the grant was given, or kept.
func (g *Grant) GivenAt() time.Time {
	if g.Scope == Kept {
		return g.Until.Add(-KeptLife)
	}
	return g.Until.Add(-Life)
}

func (g *Grant) expired() bool { return clock.Passed(g.Until, time.Now()) }

// bearsOn is true in a grant's own session or, if it is kept, in its repository.
func (g *Grant) bearsOn(need Need) bool {
	if g.Scope == Kept {
		return g.sharesProject(need)
	}
	return g.For.Session == need.Session
}

func (g *Grant) repeats(need Need) bool {
	return g.Scope == Exact && need.Repeat != fingerprint.Keyed{} && g.For.Repeat.Equal(need.Repeat)
}

func (g *Grant) allowsEdits(need Need) bool {
	return g.Scope == Edits && need.Reach.Edits && g.sharesProject(need)
}

func (g *Grant) hasFamily(need Need, family reach.Family) bool {
	return (g.Scope == Similar || g.Scope == Kept) && slices.Contains(g.For.Reach.Families, family) && g.sharesProject(need)
}

func (g *Grant) sharesProject(need Need) bool {
	if g.Scope == Kept {
		return need.Repository != fingerprint.Keyed{} && g.For.Repository == need.Repository
	}
	return need.Reach.Root != "" && g.For.Reach.Root == need.Reach.Root
}

// Covering returns those grants that cover a request together, or none. If one is kept, the first is.
// A grant applies only where it bears, and only while its giver could decide that request.
func Covering(all []Grant, need Need, decides func(person int64) bool, now time.Time) []Grant {
	held := slices.DeleteFunc(slices.Clone(all), func(g Grant) bool {
		return !g.bearsOn(need) || clock.Passed(g.Until, now) || !decides(g.Giver)
	})
	for _, g := range held {
		if g.repeats(need) || g.allowsEdits(need) {
			return []Grant{g}
		}
	}
	var used []Grant
	for _, family := range need.Reach.Families {
		i := slices.IndexFunc(held, func(g Grant) bool { return g.hasFamily(need, family) })
		if i < 0 {
			return nil
		}
		if held[i].Scope == Kept {
			used = slices.Insert(used, 0, held[i])
		} else {
			used = append(used, held[i])
		}
	}
	return used
}

// sameAs reports whether two grants reach equally far.
func (g *Grant) sameAs(other *Grant) bool {
	if g.Scope != other.Scope || g.For.Session != other.For.Session {
		return false
	}
	if g.Scope == Exact {
		return g.repeats(other.For)
	}
	return g.sharesProject(other.For) && slices.Equal(g.For.Reach.Families, other.For.Reach.Families)
}
