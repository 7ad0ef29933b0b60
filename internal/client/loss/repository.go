package loss

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"approvalbot/internal/client/git"
	"approvalbot/internal/inspect/filenames"
	"approvalbot/internal/inspect/project"
)

// An entry is a file in an index or a commit.
type entry struct{ mode, blob string }

const submoduleMode = "160000"

// A tree holds entries by their path from a repository's top.
type tree map[string]entry

// A repository is one work tree with its index: as it stands, and as the parts so far would leave it.
type repository struct {
	m   *measurer
	top string

	// An earlier part that we do not play through may have added commits or refs, or done anything else.
	gained, rearranged bool

	loaded  bool
	broken  bool // git could not read it, so nothing in it is known
	git     git.Runner
	history *history

	original  tree              // the index as it stands
	changed   map[string]bool   // files that may differ from it
	staged    map[string]string // entries that differ from HEAD's, with HEAD's blob
	untracked map[string]bool   // a folder among them is another repository
	ignored   map[string]bool   // files, and folders that are ignored whole

	index    tree
	head     string // its commit; empty before the first
	branch   string // in full; empty if HEAD is detached
	untracks bool   // a file has left the index and stays on the disk
	trees    map[string]tree
}

// repositoryOf returns the nearest repository that holds a real folder, or nil.
func (m *measurer) repositoryOf(folder string) *repository {
	r, seen := m.repositories[folder]
	switch {
	case seen:
		return r
	case m.holdsRepository(folder):
		r = &repository{m: m, top: folder}
	case folder != "/":
		r = m.repositoryOf(path.Dir(folder))
	}
	m.repositories[folder] = r
	return r
}

// holdsRepository is false where .git is a folder with no objects, which git passes over.
func (m *measurer) holdsRepository(folder string) bool {
	info := m.lstat(path.Join(folder, ".git"))
	return info != nil && (!info.IsDir() || m.lstat(path.Join(folder, ".git/objects")) != nil || m.lstat(path.Join(folder, ".git/commondir")) != nil)
}

// load asks git how the repository stands, once, and reports whether that is known.
func (r *repository) load() bool {
	if !r.loaded {
		r.loaded = true
		if err := r.read(); err != nil {
			r.broken = true
			r.m.fail(err)
		}
	}
	return !r.broken
}

func (r *repository) read() (err error) {
	ctx := r.m.ctx
	r.git, err = git.Open(ctx, r.top)
	if err != nil {
		return err
	}
	var status string
	var statusErr error
	var reading sync.WaitGroup
	reading.Go(func() {
		status, statusErr = r.git.Output(ctx, "", "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
			"--untracked-files=all", "--ignored=matching", "--ignore-submodules=all")
	})
	places, placesErr := r.git.Output(ctx, "", "rev-parse", "--show-toplevel", "--git-common-dir")
	index, indexErr := r.git.Output(ctx, "", "ls-files", "-z", "--stage", "-v")
	r.readIndex(index)
	reading.Wait()
	if err := errors.Join(statusErr, placesErr, indexErr); err != nil {
		return err
	}
	r.readStatus(status)
	top, common, _ := strings.Cut(strings.TrimSuffix(places, "\n"), "\n")
	if top != r.top {
		return project.Settings // core.worktree puts its files in another place
	}
	common, err = r.m.Resolve(project.Absolute(common, r.top, ""))
	r.history = r.m.historyAt(common, r)
	return err
}

func (r *repository) readIndex(listed string) {
	records := git.Split(listed)
	r.original = make(tree, len(records))
	r.changed = map[string]bool{}
	for _, record := range records {
		about, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(about)
		r.original[name] = entry{mode: fields[1], blob: fields[2]}
		if fields[0] != "H" { // status does not look at a file that is assumed unchanged
			r.changed[name] = true
		}
	}
	r.index = maps.Clone(r.original)
}

func (r *repository) readStatus(status string) {
	r.staged = map[string]string{}
	r.untracked = map[string]bool{}
	r.ignored = map[string]bool{}
	r.trees = map[string]tree{}
	for _, record := range git.Split(status) {
		kind, rest, _ := strings.Cut(record, " ")
		switch kind {
		case "#":
			r.readHeader(rest)
		case "?":
			r.untracked[strings.TrimSuffix(rest, "/")] = true
		case "!":
			r.ignored[strings.TrimSuffix(rest, "/")] = true
		case "1":
			fields := strings.SplitN(rest, " ", 8)
			states, inHead, name := fields[0], fields[5], fields[7]
			if states[0] != '.' {
				r.staged[name] = inHead
			}
			if states[1] != '.' {
				r.changed[name] = true
			}
		case "u":
			r.changed[strings.SplitN(rest, " ", 10)[9]] = true
		}
	}
}

func (r *repository) readHeader(header string) {
	key, value, _ := strings.Cut(header, " ")
	switch {
	case key == "branch.oid" && value != "(initial)":
		r.head = value
	case key == "branch.head" && value != "(detached)":
		r.branch = "refs/heads/" + value
	}
}

// output runs git at the top. A failure makes the loss not known.
func (r *repository) output(input string, args ...string) string {
	out, err := r.git.Output(r.m.ctx, input, args...)
	if err != nil {
		r.m.fail(err)
		return ""
	}
	return out
}

// try runs git in a folder, where a refusal means that the request's own git would refuse too.
func (r *repository) try(folder string, args ...string) (string, bool) {
	out, err := r.git.In(folder).Output(r.m.ctx, "", args...)
	if err != nil && !errors.Is(err, git.ErrRefused) {
		r.m.fail(err)
	}
	return out, err == nil
}

// treeOf returns a commit's files. There are none before the first commit.
func (r *repository) treeOf(commit string) tree {
	if r.trees[commit] != nil || commit == "" {
		return r.trees[commit]
	}
	records := git.Split(r.output("", "ls-tree", "-r", "-z", "--full-tree", commit))
	files := make(tree, len(records))
	for _, record := range records {
		about, name, _ := strings.Cut(record, "\t")
		mode, about, _ := strings.Cut(about, " ")
		_, blob, _ := strings.Cut(about, " ")
		files[name] = entry{mode: mode, blob: blob}
	}
	r.trees[commit] = files
	return files
}

func (r *repository) relative(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(name, r.top), "/")
}

// blobOnDisk returns the blob that a file is known to hold now, or "".
func (r *repository) blobOnDisk(name string) string {
	if r.changed[name] {
		return ""
	}
	return r.original[name].blob
}

func (r *repository) hasUnsavedWork() bool { return len(r.changed)+len(r.staged)+len(r.untracked) > 0 }

// isBuildOutput reports whether a path is ignored, and named as what can be made again.
func (r *repository) isBuildOutput(name string) bool {
	name = r.relative(name)
	if !slices.ContainsFunc(strings.Split(name, "/"), filenames.IsBuildOutput) || !r.load() {
		return false
	}
	isNamed := false
	for ; name != "."; name = path.Dir(name) {
		isNamed = isNamed || filenames.IsBuildOutput(path.Base(name))
		if r.ignored[name] {
			return isNamed
		}
	}
	return false
}

func (m *measurer) deleteRepository(top string) {
	m.loss.Deletes = true
	r := m.repositoryOf(top)
	if !r.load() {
		return
	}
	if r.rearranged || m.lstat(top+"/.git/modules") != nil {
		m.doubt(project.Changeable)
	}
	r.index = tree{}
	r.history.deleted = true
	for name := range r.refs() {
		if !strings.HasPrefix(name, "refs/remotes/") { // the remote still has those
			r.history.set(name, "")
		}
	}
}
