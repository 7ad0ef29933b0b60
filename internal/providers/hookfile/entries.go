package hookfile

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/tailscale/hujson"

	"approvalbot/internal/inspect/shell"
	"approvalbot/internal/providers/userfile"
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

// words returns the program and its arguments, or nil for a compound command.
func (h Handler) words() []string {
	if h.Args != nil {
		return append([]string{h.Command}, h.Args...)
	}
	if words := shell.Split(h.Command); words != nil {
		return words
	}
	if strings.ContainsAny(h.Command, ";|&<>(`\n") {
		return nil
	}
	return strings.Fields(h.Command) // as in $HOME/bin/approvalbot hook claude
}

// IsOurs is true of an entry that runs approvalbot's hook, also under a name that
// this program goes by. The arguments alone prove nothing: another tool may share them.
func (h Handler) IsOurs(agent string) bool {
	w := h.words()
	if len(w) < 3 || w[1] != "hook" || w[2] != agent {
		return false
	}
	program := filepath.Base(w[0])
	if strings.HasPrefix(program, "approvalbot") || program == filepath.Base(os.Args[0]) {
		return true
	}
	self, _ := os.Executable()
	return userfile.Runs(w[0], self)
}

// An entry is a hook that we want in a file.
type entry struct {
	event   string
	handler Handler
}

// An edited file is the result of setting our entries.
type edited struct {
	text    []byte
	found   Entries // as they were
	shifted bool    // someone else's entry has a new position
}

// edit makes wanted our only entries in a file's text. One that exists is changed
// in its place, and a new one goes last, so that others keep their positions.
func (f File) edit(data []byte, wanted []entry) (edited, error) {
	doc, err := parse(f.Path, data)
	if err != nil {
		return edited{}, err
	}
	r := rewrite{doc: doc, agent: f.Agent, wanted: wanted, found: Entries{}}
	err = r.run()
	return edited{text: doc.bytes(), found: r.found, shifted: r.shifted}, err
}

// A rewrite is an edit in the making.
type rewrite struct {
	doc     *document
	agent   string
	wanted  []entry
	found   Entries
	shifted bool
}

func (r *rewrite) run() error {
	removing := len(r.wanted) == 0
	if removing && member(r.doc.root, "hooks") == nil {
		return nil
	}
	hooks, err := container(r.doc, r.doc.root, "hooks", hooksDepth, &hujson.Object{})
	if err != nil {
		return err
	}
	emptied := dropMembers(hooks, func(m hujson.ObjectMember) bool {
		groups, ok := m.Value.Value.(*hujson.Array)
		return ok && r.updateEvent(name(m), groups)
	})
	if removing && emptied {
		r.dropHooksKey()
	}
	return r.addMissing(hooks)
}

func (r *rewrite) dropHooksKey() {
	emptied := dropMembers(r.doc.root, func(m hujson.ObjectMember) bool { return name(m) == "hooks" })
	if emptied {
		r.doc.root.AfterExtra = nil
	}
}

func (r *rewrite) addMissing(hooks *hujson.Object) error {
	for _, want := range r.wanted {
		if r.found.Has(want.event) {
			continue
		}
		groups, err := container(r.doc, hooks, want.event, eventDepth, &hujson.Array{})
		if err != nil {
			return err
		}
		r.doc.push(groups, fmt.Appendf(nil, `{"hooks":[%s]}`, want.handler.encode()), groupDepth)
	}
	return nil
}

// updateEvent keeps the first entry of ours, if one is wanted, and removes the
// rest. It reports whether that left no group.
func (r *rewrite) updateEvent(event string, groups *hujson.Array) (emptied bool) {
	groupGone := false
	return dropElements(groups, func(group *hujson.Value) bool {
		handlers := group.Find("/hooks")
		if handlers == nil || handlers.Value.Kind() != '[' {
			return false
		}
		emptied := r.updateGroup(event, handlers.Value.(*hujson.Array), groupGone)
		if emptied {
			groupGone = true
		}
		return emptied
	})
}

// updateGroup is updateEvent for one group. Once something before them is gone,
// its handlers have moved up.
func (r *rewrite) updateGroup(event string, handlers *hujson.Array, movedUp bool) (emptied bool) {
	return dropElements(handlers, func(value *hujson.Value) bool {
		var h Handler
		if json.Unmarshal(value.Pack(), &h) != nil || !h.IsOurs(r.agent) {
			r.shifted = r.shifted || movedUp
			return false
		}
		if r.keep(event, h, value) {
			return false
		}
		movedUp = true
		return true
	})
}

// keep reports whether an entry of ours stays, and if so brings it up to date.
func (r *rewrite) keep(event string, h Handler, value *hujson.Value) bool {
	if r.found.Has(event) {
		return false
	}
	r.found[event] = h
	i := slices.IndexFunc(r.wanted, func(want entry) bool { return want.event == event })
	if i < 0 {
		return false
	}
	want := r.wanted[i].handler.encode()
	if !slices.Equal(h.encode(), want) {
		value.Value = r.doc.format(want, handlerDepth)
	}
	return true
}

func (h Handler) encode() []byte {
	encoded, _ := json.Marshal(h) // Install has checked that the paths are UTF-8
	return encoded
}
