package history

import (
	"maps"
	"strings"
	"unicode"

	"approvalbot/internal/config/routes"
	"approvalbot/internal/fingerprint"
	"approvalbot/internal/inspect/glyph"
	"approvalbot/internal/ledger/names"
)

// Names turns references into hosts and actors. The zero value knows none.
type Names struct {
	key    *fingerprint.Key
	hosts  map[string]string // by reference
	actors map[string]Actor  // by reference
	people []routes.Person
}

// NewNames joins the stored parties with what the settings know. An operator's id is enough to
// recognise them in an old row. A name in people, which the owner chose, replaces that from Telegram.
func NewNames(key fingerprint.Key, stored map[string]names.Party, operators []int64, people []routes.Person) *Names {
	n := &Names{key: &key, hosts: map[string]string{}, actors: map[string]Actor{}, people: people}
	for _, id := range operators {
		n.actors[names.ActorRef(key, id)] = Actor{ID: id}
	}
	for ref, party := range stored {
		if party.ID == 0 {
			n.hosts[ref] = visible(party.Name)
		} else {
			n.actors[ref] = Actor{ID: party.ID, Name: visible(party.Name)}
		}
	}
	for _, person := range people {
		n.actors[names.ActorRef(key, person.ID)] = Actor{ID: person.ID, Name: visible(person.Name)}
	}
	return n
}

func (n *Names) host(ref []byte) string {
	if name, ok := n.hosts[string(ref)]; ok || len(ref) == 0 {
		return name
	}
	return unknown(ref)
}

func (n *Names) actor(ref []byte) Actor {
	if actor, ok := n.actors[string(ref)]; ok {
		return actor
	}
	return Actor{Name: unknown(ref)}
}

// unknown stands in for a name. It has enough of the reference to tell parties apart.
func unknown(ref []byte) string {
	return strings.TrimSuffix("unknown:"+endOf(ref), ":")
}

// endOf returns the last digits of a reference, or nothing if it is none.
func endOf(ref []byte) string {
	end := string(ref[max(0, len(ref)-6):])
	if strings.Trim(end, "0123456789abcdef") != "" {
		return ""
	}
	return end
}

func (n *Names) all(refs [][]byte) (actors []Actor) {
	for _, ref := range refs {
		actors = append(actors, n.actor(ref))
	}
	return actors
}

// visible replaces what could break a line, drive a terminal or hide from a reader.
func visible(name string) string {
	hidden := maps.Collect(glyph.Hidden(name))
	var shown strings.Builder
	for i, r := range name {
		if _, ok := hidden[i]; ok || unicode.IsControl(r) {
			r = unicode.ReplacementChar
		}
		shown.WriteRune(r)
	}
	return strings.TrimSpace(shown.String())
}
