package loss

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A history is the refs that all work trees of a repository share. A detached HEAD and each stash count as refs.
type history struct {
	reader   *repository
	original map[string]string // commits by full name; nil until they are read
	current  map[string]string
	stashes  []string        // the names of those that are left, newest first
	named    map[string]bool // refs that a part deletes by name
	deleted  bool
}

func (m *measurer) historyAt(folder string, reader *repository) *history {
	if m.histories[folder] == nil {
		m.histories[folder] = &history{reader: reader, named: map[string]bool{}}
	}
	return m.histories[folder]
}

// refs returns the refs as the parts so far would leave them.
func (r *repository) refs() map[string]string {
	h := r.history
	if h.original == nil {
		h.read()
	}
	if _, seen := h.original[r.headRef()]; !seen && r.branch == "" {
		h.original[r.headRef()] = r.head
		h.current[r.headRef()] = r.head
	}
	return h.current
}

// headRef returns the name of the ref that a commit or a reset would move.
func (r *repository) headRef() string {
	if r.branch != "" {
		return r.branch
	}
	return "HEAD " + r.top
}

func (h *history) read() {
	h.original = map[string]string{}
	listed := h.reader.output("", "for-each-ref", "--format=%(refname) %(symref) %(objectname) %(*objectname)", "refs/heads", "refs/tags", "refs/remotes", "refs/stash")
	for line := range strings.Lines(listed) {
		fields := strings.Split(strings.TrimRight(line, " \n"), " ")
		name, pointsAt, commit := fields[0], fields[1], fields[len(fields)-1]
		switch {
		case name == "refs/stash":
			h.readStashes()
		case pointsAt == "":
			h.original[name] = commit
		}
	}
	h.current = maps.Clone(h.original)
}

func (h *history) readStashes() {
	for i, commit := range strings.Fields(h.reader.output("", "rev-list", "--walk-reflogs", "refs/stash")) {
		name := fmt.Sprintf("stash@{%d}", i)
		h.original[name] = commit
		h.stashes = append(h.stashes, name)
	}
}

// set moves a ref, or with no commit deletes it.
func (h *history) set(name, commit string) {
	if commit == "" {
		delete(h.current, name)
		return
	}
	h.current[name] = commit
}

// kept returns the tips that would remain.
func (h *history) kept() []string {
	if h.original == nil {
		h.read()
	}
	return slices.Compact(slices.Sorted(maps.Values(h.current)))
}

// lost returns the commits that no remaining ref would reach.
func (h *history) lost() History {
	var abandoned []string
	var revisions strings.Builder
	for _, name := range slices.Sorted(maps.Keys(h.original)) {
		if h.current[name] != h.original[name] {
			abandoned = append(abandoned, name)
			revisions.WriteString(h.original[name] + "\n")
		}
	}
	if len(abandoned) == 0 {
		return History{}
	}
	lost := History{Repository: h.reader.top, Deleted: h.deleted, Kept: h.kept()}
	for _, tip := range lost.Kept {
		revisions.WriteString("^" + tip + "\n")
	}
	lost.Commits = strings.Fields(h.reader.output(revisions.String(), "rev-list", "--stdin"))
	isLost := setOf(lost.Commits)
	for _, name := range abandoned {
		if isLost[h.original[name]] {
			shown, _, _ := strings.Cut(name, " ")
			lost.Refs = append(lost.Refs, Ref{Name: shown, ID: h.original[name], Named: h.named[name]})
		}
	}
	return lost
}

func setOf[T comparable](list []T) map[T]bool {
	set := make(map[T]bool, len(list))
	for _, item := range list {
		set[item] = true
	}
	return set
}

// commitOf returns the commit that a revision would name after the parts so far.
func (r *repository) commitOf(revision string) (string, bool) {
	if revision == "" || revision == "HEAD" || revision == "@" {
		return r.head, true
	}
	if revision == "-" {
		revision = "@{-1}"
	}
	end := strings.IndexAny(revision+"~", "~^")
	base, steps := revision[:end], revision[end:]
	hasMoved := r.history.original != nil && !maps.Equal(r.history.original, r.history.current)
	switch {
	case base == "HEAD", base == "@":
		base = r.head
	case hasMoved && r.refs()["refs/heads/"+base] != "":
		base = r.refs()["refs/heads/"+base]
	case hasMoved && (strings.Contains(base, "@{") || strings.HasSuffix(base, "_HEAD")):
		r.rearranged = true
	}
	commit, ok := r.try(r.top, "rev-parse", "--quiet", "--verify", "--end-of-options", base+steps+"^{commit}")
	return strings.TrimSpace(commit), ok
}
