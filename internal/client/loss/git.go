package loss

import (
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
)

// A gitCall is a call of git from its verb on, in a repository.
type gitCall struct {
	call
	*repository
	earlier  []*shell.Command
	folder   string // where git runs, after -C
	discards bool   // it is meant to throw work away, where a plain checkout only may
}

// git plays one of git's verbs that can delete.
func (m *measurer) git(c call, deletion programs.Deletion) {
	discards := c.Effects()&programs.Destructive != 0
	if deletion == programs.GitAbort {
		discards = c.has("--abort")
	}
	isRehearsal := c.has("--dry-run") && !c.has("--no-dry-run") || c.has("--help", "-h")
	if isRehearsal {
		return
	}
	if !discards && !mayDiscardUnasked(c, deletion) {
		m.noteGit(m.part.Command)
		return
	}
	g, why := m.openGit(c)
	g.discards = discards
	if deletion == programs.GitPush && m.SparesLeases && g.leasesOwnBranches(why == "") {
		m.noteGit(m.part.Command)
		return
	}
	m.loss.Rewrites = m.loss.Rewrites || deletion == programs.GitPush
	switch {
	case why != "" && (discards || deletion == programs.GitWorktree):
		m.doubt(why)
	case g.repository == nil && discards && (deletion == programs.GitPush || slices.ContainsFunc(m.earlier, startsRepository)):
		m.doubt(project.Undetermined)
	case g.repository == nil:
		m.loss.Deletes = m.loss.Deletes || discards
	case !g.load():
	case slices.ContainsFunc(c.arguments, func(a argument) bool { return !a.isKnown() || a.text == "{}" }), g.has("--pathspec-from-file"):
		g.rearranged = true
		if discards || deletion == programs.GitWorktree || deletion == programs.GitCheckout && len(g.changed) > 0 {
			m.doubt(project.Computed)
		}
	default:
		g.play(deletion)
	}
}

func startsRepository(c *shell.Command) bool {
	return c.Name == "git" && slices.Contains(c.Call.Args, "init")
}

// mayDiscardUnasked reports whether a call that earns no hint must be played all the same.
func mayDiscardUnasked(c call, deletion programs.Deletion) bool {
	switch deletion {
	case programs.GitCheckout, programs.GitSwitch:
		onlyStartsBranch := c.has("-b", "-c", "--create") && len(c.operands()) == 0 && len(c.values("-C")) == 0
		return !onlyStartsBranch
	case programs.GitWorktree:
		return slices.Contains(c.Args, "remove")
	}
	return slices.Contains([]programs.Deletion{programs.GitReset, programs.GitRestore, programs.GitRemove, programs.GitMove}, deletion)
}

// openGit follows git's own options to its repository, which is nil if there is none or if why says that it cannot be told.
func (m *measurer) openGit(c call) (g gitCall, why project.Why) {
	verb := slices.IndexFunc(c.Parts, func(part programs.Part) bool { return part.Role == programs.VerbName })
	own := c
	g.call = c
	g.earlier = m.earlier
	if verb >= 0 {
		own.Parts = c.Parts[:verb]
		g.Parts = c.Parts[verb:]
	}
	isSteered := slices.ContainsFunc(m.part.Script.Assigns, func(a shell.Assign) bool {
		return programs.AnyMatches([]string{a.Name}, "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_CONFIG*", "GIT_*_PATHSPECS")
	})
	setsBehaviour := slices.ContainsFunc(own.values("-c"), func(setting string) bool {
		return !programs.AnyMatches([]string{strings.ToLower(setting)}, "user.*", "color.*", "advice.*", "commit.*", "core.editor=*", "core.pager=*", "core.hookspath=*")
	})
	if isSteered || setsBehaviour || own.has("--git-dir", "--work-tree", "--config-env", "--namespace", "--icase-pathspecs", "--literal-pathspecs") {
		return g, project.Settings
	}
	folder := "."
	for _, step := range own.values("-C") {
		folder = project.Absolute(step, folder, "")
	}
	name := m.absolute(folder)
	switch {
	case m.dir().Elsewhere:
		return g, project.Elsewhere
	case programs.HasHole(folder), name == "":
		return g, project.Undetermined
	case name == freshFolder:
		return g, ""
	}
	real, err := m.Resolve(name)
	switch {
	case err != nil:
		return g, project.WhyOf(err, project.Undetermined)
	case slices.ContainsFunc(m.moved, func(moved string) bool { return project.Within(real, moved) }):
		return g, project.Changeable
	case m.lstat(real) != nil:
		g.folder = real
		g.repository = m.repositoryOf(real)
	}
	return g, ""
}

// noteGit remembers a call of git that is not played through, since later parts meet what it leaves.
// It looks for the repository only if such a part comes.
func (m *measurer) noteGit(c *shell.Command) {
	if !m.deletesLater() {
		return
	}
	g, why := m.openGit(m.callOf(c))
	if why != "" {
		m.moved = append(m.moved, "/")
	}
	if g.repository == nil {
		return
	}
	verb := ""
	if len(c.Call.Parts) > 0 {
		verb = g.Parts[0].Text
	}
	says := func(words ...string) bool { return programs.AnyMatches(c.Call.Args, words...) }
	switch {
	case verb == "config", verb == "remote" && !says("prune"), says("list", "show") && (verb == "stash" || verb == "worktree"):
	case verb == "stash" && says("pop", "branch"):
		m.moved = append(m.moved, g.top)
	case says("-p", "--prune", "-m", "--move") && verb != "merge":
		g.rearranged = true
	case verb == "pull", verb == "merge":
		g.gained = true
		m.ignoresChanged = true
	case verb == "fetch", verb == "push", verb == "branch", verb == "tag", verb == "worktree":
		g.gained = true
	default:
		g.rearranged = true
	}
}

// deletesLater reports whether a part that can be measured is still to come.
func (m *measurer) deletesLater() bool { return m.index < m.lastDeleting }

// mayDelete is true of a part that has something to measure.
func mayDelete(part Part) bool {
	if part.Command == nil {
		return part.Redirect != nil && part.Redirect.Truncated && !isStream(part.Redirect.Path.S)
	}
	deletion := part.Command.Call.Deletion()
	if deletion.IsGit() {
		return part.Command.Call.Effects()&programs.Destructive != 0 || deletion == programs.GitCheckout || deletion == programs.GitWorktree
	}
	return deletion > programs.NoData
}

func (g gitCall) play(deletion programs.Deletion) {
	m := g.m
	m.loss.Deletes = m.loss.Deletes || g.discards
	switch deletion {
	case programs.GitReset:
		g.reset()
	case programs.GitCheckout:
		g.checkout()
	case programs.GitSwitch:
		g.switchBranch()
	case programs.GitRestore:
		g.restore()
	case programs.GitClean:
		g.clean()
	case programs.GitRemove:
		g.removePaths()
	case programs.GitMove:
		g.movePaths()
	case programs.GitAbort:
		g.abort()
	case programs.GitStash:
		g.dropStashes()
	case programs.GitBranch:
		g.changeBranches()
	case programs.GitTag:
		g.deleteTags()
	case programs.GitWorktree:
		g.removeWorktree()
	case programs.GitPush:
		g.push()
	default:
		m.doubt(project.Unmeasured)
	}
	if g.has("--no-staged", "--no-cached") {
		m.doubt(project.Unmeasured)
	}
}

// discardsFiles is called by each verb that throws away work in the work tree. Earlier parts may have changed what that is.
func (g gitCall) discardsFiles() {
	m := g.m
	m.loss.Deletes = true
	if g.rearranged && g.hasUnsavedWork() || overlaps(m.moved, g.top) {
		m.doubt(project.Changeable)
		m.loss.AtMost = true
	}
	recurses := g.has("--recurse-submodules") || slices.Contains([]string{"true", "yes", "on", "1"}, g.git.Setting("submodule.recurse"))
	if recurses && m.lstat(path.Join(g.top, ".gitmodules")) != nil {
		m.doubt(project.Unmeasured)
	}
}

// discardsCommits is called by each verb that moves a ref to a commit that earlier parts may have changed.
func (g gitCall) discardsCommits() {
	g.m.loss.Deletes = true
	if (g.gained || g.rearranged) && g.head != "" {
		g.m.doubt(project.Changeable)
		g.m.loss.AtMost = true
	}
}
