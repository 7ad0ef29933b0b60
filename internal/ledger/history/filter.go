package history

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"approvalbot/internal/ledger/names"
	"approvalbot/internal/ledger/report"
)

// Decisions are those that a filter may name.
var Decisions = []string{"allow", "deny", "timeout", "invalidated", Open, Unverified}

// A Filter narrows a listing, in the words of its user. What is empty admits every ask.
type Filter struct {
	Since    time.Time
	Until    time.Time // it admits only what is earlier
	Host     string    // a name or a pattern, of the asker or of the target of exec --ssh
	Actor    string    // a name or a Telegram id
	Decision string
	Request  string // the code on a card
}

// A Selection is a filter in the ledger's terms. The zero value admits every ask.
type Selection struct {
	since, until   time.Time
	hosts, actors  refSet // nil admits any
	code, decision string
}

type refSet map[string]bool

func (s Selection) admits(r *report.Row) bool {
	isWanted := func(ref []byte) bool { return s.actors[string(ref)] }
	switch {
	case r.AskedAt.Before(s.since), !s.until.IsZero() && !r.AskedAt.Before(s.until):
		return false
	case s.decision != "" && r.Decision != s.decision:
		return false
	case s.code != "" && string(r.Code) != s.code:
		return false
	case s.hosts != nil && !s.hosts[string(r.Host)] && !s.hosts[string(r.SSH)]:
		return false
	}
	return s.actors == nil || slices.ContainsFunc(r.Actors, isWanted) || slices.ContainsFunc(r.ShortYeses, isWanted)
}

var requestCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:request +)?([0-9a-z]{13})$`) })

// Select checks a filter and finds the references that it means. A host or an id
// that it gives in full is known from then on, even if its name was never stored.
func (n *Names) Select(f Filter) (s Selection, err error) {
	host, actor, request := plain(f.Host), plain(f.Actor), plain(f.Request)
	s = Selection{since: f.Since, until: f.Until, decision: plain(f.Decision)}
	if s.decision != "" && !slices.Contains(Decisions, s.decision) {
		return s, fmt.Errorf("--decision %q is not known; give one of %s", f.Decision, strings.Join(Decisions, ", "))
	}
	if n.key == nil && cmp.Or(host, actor, request) != "" {
		return s, errors.New("--host, --actor and --request need the ledger's audit.key; name the daemon's directory with --data-dir")
	}
	if request != "" {
		found := requestCode().FindStringSubmatch(request)
		if found == nil {
			return s, fmt.Errorf(`--request %q is not a code; give the 13 letters and digits after "request" on the card`, f.Request)
		}
		s.code = names.CodeRef(*n.key, found[1])
	}
	if host != "" {
		s.hosts, err = n.hostsLike(host)
		if err != nil {
			return s, err
		}
	}
	if actor != "" {
		s.actors, err = n.actorsCalled(actor)
	}
	return s, err
}

func plain(typed string) string { return strings.ToLower(strings.TrimSpace(typed)) }

func (n *Names) hostsLike(pattern string) (refSet, error) {
	if _, err := path.Match(pattern, ""); err != nil {
		return nil, fmt.Errorf("--host %q is not a pattern; give a name, or one such as 'prod-*'", pattern)
	}
	exact := names.HostRef(*n.key, pattern)
	n.hosts[exact] = cmp.Or(n.hosts[exact], visible(pattern))
	refs := refSet{exact: true}
	for ref, name := range n.hosts {
		if matches, _ := path.Match(pattern, strings.ToLower(name)); matches { // the pattern is sound
			refs[ref] = true
		}
	}
	return refs, nil
}

// actorsCalled looks in people first, since anyone can take any name in Telegram.
func (n *Names) actorsCalled(name string) (refSet, error) {
	if id, err := strconv.ParseInt(name, 10, 64); err == nil {
		ref := names.ActorRef(*n.key, id)
		n.actors[ref] = Actor{ID: id, Name: n.actors[ref].Name}
		return refSet{ref: true}, nil
	}
	refs := refSet{}
	for _, person := range n.people {
		if plain(person.Name) == name {
			refs[names.ActorRef(*n.key, person.ID)] = true
		}
	}
	if len(refs) > 0 {
		return refs, nil
	}
	for ref, actor := range n.actors {
		if plain(actor.Name) == name {
			refs[ref] = true
		}
	}
	if len(refs) > 0 {
		return refs, nil
	}
	everyone := slices.SortedFunc(maps.Values(n.actors), func(a, b Actor) int { return cmp.Compare(a.ID, b.ID) })
	return nil, fmt.Errorf("--actor %q is nobody's name; give a Telegram id or a name. Known: %s", name, cmp.Or(describe(everyone), "nobody"))
}
