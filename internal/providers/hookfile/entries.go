package install

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/tailscale/hujson"

	"approvalbot/internal/inspect/shell"
)

// How deep each part of {"hooks":{EVENT:[{"hooks":[HANDLER]}]}} stands.
const (
	hooksDepth = 1 + iota
	eventDepth
	groupDepth
	_
	handlerDepth
)

// A Handler is one hook entry, in the form that both agents share.
type Handler struct {
	Type          string   `json:"type"`
	Command       string   `json:"command"`
	Args          []string `json:"args,omitzero"`
	Timeout       float64  `json:"timeout,omitzero"` // in seconds
	StatusMessage string   `json:"statusMessage,omitzero"`
}

// Words returns the program and its arguments, or nil for a compound command.
func (h Handler) Words() []string {
	if h.Args != nil {
		return append([]string{h.Command}, h.Args...)
	}
	if words := shell.Split(h.Command); words != nil || strings.ContainsAny(h.Command, ";|&<>(`\n") {
		return words
	}
	return strings.Fields(h.Command) // as in $HOME/bin/approvalbot hook claude
}

// ours is true of an entry that runs approvalbot's hook, also under a name that
// this program goes by. The arguments alone prove nothing: another tool may share them.
func (h Handler) ours(agent string) bool {
	w := h.Words()
	if len(w) < 3 || w[1] != "hook" || w[2] != agent {
		return false
	}
	self, _ := os.Executable()
	program := filepath.Base(w[0])
	return strings.HasPrefix(program, "approvalbot") || program == filepath.Base(os.Args[0]) || SameFile(Locate(w[0]), self)
}

// An edit is what became of our entries in a file.
type edit struct {
	found   map[string]Handler // by event, as they were
	shifted bool               // someone else's entry has a new position
}

// setEntries makes wanted the agent's entries of ours, by event. One that exists
// is changed in its place, and a new one goes last, so that others keep their positions.
func (d *document) setEntries(agent string, events []string, wanted func(event string) Handler) (e edit, err error) {
	e.found = map[string]Handler{}
	if member(d.root, "hooks") == nil && len(events) == 0 {
		return e, nil
	}
	hooks, err := container(d, d.root, "hooks", hooksDepth, &hujson.Object{})
	if err != nil {
		return e, err
	}
	emptied := dropMembers(hooks, func(m hujson.ObjectMember) bool {
		groups, ok := m.Value.Value.(*hujson.Array)
		var want *Handler
		if slices.Contains(events, name(m)) {
			want = new(wanted(name(m)))
		}
		return ok && d.setInEvent(groups, agent, name(m), want, &e)
	})
	for _, event := range events {
		if _, there := e.found[event]; !there {
			groups, err := container(d, hooks, event, eventDepth, &hujson.Array{})
			if err != nil {
				return e, err
			}
			d.push(groups, slices.Concat([]byte(`{"hooks":[`), wanted(event).encode(), []byte(`]}`)), groupDepth)
		}
	}
	if emptied && len(events) == 0 && dropMembers(d.root, func(m hujson.ObjectMember) bool { return name(m) == "hooks" }) {
		d.root.AfterExtra = nil
	}
	return e, nil
}

// setInEvent keeps the first entry of ours, if one is wanted, and removes the
// rest. It reports whether that left no group.
func (d *document) setInEvent(groups *hujson.Array, agent, event string, want *Handler, e *edit) bool {
	groupGone := false
	return dropElements(groups, func(group *hujson.Value) bool {
		handlers := group.Find("/hooks")
		if handlers == nil || handlers.Value.Kind() != '[' {
			return false
		}
		entryGone := false
		gone := dropElements(handlers.Value.(*hujson.Array), func(entry *hujson.Value) bool {
			var h Handler
			if json.Unmarshal(entry.Pack(), &h) != nil || !h.ours(agent) {
				e.shifted = e.shifted || groupGone || entryGone
				return false
			}
			if _, repeat := e.found[event]; !repeat {
				if e.found[event] = h; want != nil {
					if !slices.Equal(h.encode(), want.encode()) {
						entry.Value = d.format(want.encode(), handlerDepth)
					}
					return false
				}
			}
			entryGone = true
			return true
		})
		groupGone = groupGone || gone
		return gone
	})
}

func (h Handler) encode() []byte {
	encoded, _ := json.Marshal(h) // Hooks has checked that the paths are UTF-8
	return encoded
}
