package hookfile

import (
	"fmt"
	"slices"

	"github.com/tailscale/hujson"
)

// How deep each part of {"hooks":{EVENT:[{"hooks":[HANDLER]}]}} stands.
const (
	hooksDepth = 1 + iota
	eventDepth
	groupDepth
	_
	handlerDepth
)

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
	shared  []int   // the lines of entries that run our hook among other commands, and are left alone
}

// edit makes wanted our only entries in a file's text. One that exists is changed
// in its place, and a new one goes last, so that others keep their positions.
func (f File) edit(data []byte, wanted []entry) (edited, error) {
	return f.apply(data, rewrite{wanted: wanted})
}

// remove takes our entries out. A list that this empties stays if it was empty
// in original, the text from before they were put in.
func (f File) remove(data, original []byte) (edited, error) {
	var r rewrite
	if doc, err := parse(f.Path, original); err == nil {
		r.original = doc.tree
	}
	return f.apply(data, r)
}

func (f File) apply(data []byte, r rewrite) (edited, error) {
	doc, err := parse(f.Path, data)
	if err != nil {
		return edited{}, err
	}
	r.doc = doc
	r.agent = f.Agent
	r.found = Entries{}
	r.placed = map[string]bool{}
	err = r.run()
	r.text = doc.bytes()
	return r.edited, err
}

// A rewrite is an edit in the making.
type rewrite struct {
	doc      *document
	original hujson.Value
	agent    string
	wanted   []entry

	edited
	placed map[string]bool // the events that keep an entry of ours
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
		return ok && r.updateEvent(name(m), groups) && !r.restoreEmpty("/hooks/"+name(m), m.Value)
	})
	if removing && emptied && !r.restoreEmpty("/hooks", *member(r.doc.root, "hooks")) {
		r.dropHooksKey()
	}
	return r.addMissing(hooks)
}

// restoreEmpty reports whether the original had an empty list or object at a
// JSON pointer. If so, it gives the emptied one the same white space.
func (r *rewrite) restoreEmpty(pointer string, emptied hujson.Value) bool {
	old := r.original.Find(pointer)
	if old == nil {
		return false
	}
	switch now := emptied.Value.(type) {
	case *hujson.Array:
		if was, ok := old.Value.(*hujson.Array); ok && len(was.Elements) == 0 {
			*now = *was
			return true
		}
	case *hujson.Object:
		if was, ok := old.Value.(*hujson.Object); ok && len(was.Members) == 0 {
			*now = *was
			return true
		}
	}
	return false
}

func (r *rewrite) dropHooksKey() {
	emptied := dropMembers(r.doc.root, func(m hujson.ObjectMember) bool { return name(m) == "hooks" })
	if emptied {
		r.doc.root.AfterExtra = nil
	}
}

func (r *rewrite) addMissing(hooks *hujson.Object) error {
	for _, want := range r.wanted {
		if r.placed[want.event] {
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

// updateEvent keeps one entry of ours, if one is wanted, and removes the rest.
// It reports whether that left no group.
func (r *rewrite) updateEvent(event string, groups *hujson.Array) (emptied bool) {
	groupGone := false
	return dropElements(groups, func(group *hujson.Value) bool {
		gone := r.updateGroup(event, group, groupGone)
		groupGone = groupGone || gone
		return gone
	})
}

// handlersOf returns a group's list of handlers, or nil if it has none.
func handlersOf(group *hujson.Value) *hujson.Array {
	list := group.Find("/hooks")
	if list == nil {
		return nil
	}
	handlers, _ := list.Value.(*hujson.Array)
	return handlers
}

// updateGroup is updateEvent for one group, and reports whether it is to go. Once
// something before them is gone, its handlers have moved up.
func (r *rewrite) updateGroup(event string, group *hujson.Value, movedUp bool) (gone bool) {
	handlers := handlersOf(group)
	if handlers == nil { // the flat style, with a handler in place of a group
		h := readHandler(group)
		h.malformed = true
		return r.claim(event, h, group)
	}
	matcher := narrowingMatcher(group)
	// A matcher that others' handlers share must stay, so ours leaves that group.
	mayStay := matcher == "" || len(handlers.Elements) == 1
	return dropElements(handlers, func(value *hujson.Value) bool {
		h := readHandler(value)
		h.matcher = matcher
		if !r.claim(event, h, value) {
			r.shifted = r.shifted || movedUp
			return false
		}
		if !mayStay || !r.keep(event, h, value) {
			movedUp = true
			return true
		}
		if matcher != "" {
			dropMembers(group.Value.(*hujson.Object), func(m hujson.ObjectMember) bool { return name(m) == "matcher" })
		}
		return false
	})
}

// claim notes an entry that runs our hook, and reports whether it is ours to change.
func (r *rewrite) claim(event string, h Handler, value *hujson.Value) bool {
	in := h.invocation(r.agent)
	if in.program == "" {
		return false
	}
	if first, there := r.found[event]; there {
		if !in.guards { // no other entry hides the guard
			h = first
		}
		h.repeated = true
	}
	r.found[event] = h
	if in.shared {
		r.placed[event] = true
		r.shared = append(r.shared, r.doc.line(value.StartOffset))
	}
	return !in.shared
}

// keep reports whether an entry of ours stays, and if so brings it up to date.
func (r *rewrite) keep(event string, h Handler, value *hujson.Value) bool {
	i := slices.IndexFunc(r.wanted, func(want entry) bool { return want.event == event })
	if i < 0 || r.placed[event] {
		return false
	}
	r.placed[event] = true
	want := r.wanted[i].handler.encode()
	if h.malformed || !slices.Equal(h.encode(), want) {
		value.Value = r.doc.format(want, handlerDepth)
	}
	return true
}
