package loss

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"approvalbot/internal/client/git"
	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
)

// revisionAndPaths parts the operands as git does: at "--", or else after a first one that names a commit.
func (g gitCall) revisionAndPaths() (revision string, paths []argument) {
	operands := g.operands()
	end := slices.IndexFunc(g.Parts, func(part programs.Part) bool { return part.Role == programs.EndOfOptions })
	first := slices.IndexFunc(g.Parts, func(part programs.Part) bool { return part.Role == programs.Operand })
	if first < 0 || 0 <= end && end < first {
		return "", operands
	}
	if _, isCommit := g.commitOf(operands[0].text); isCommit || end >= 0 {
		return operands[0].text, operands[1:]
	}
	return "", operands
}

// matching returns the paths that pathspecs match in the index or a commit. With all set, git refuses one that matches none.
func (g gitCall) matching(pathspecs []argument, commit string, all bool) []string {
	args := []string{"ls-files", "-z", "--full-name"}
	if commit != "" {
		args = append(args, "--with-tree="+commit)
	}
	if all && !g.rearranged {
		args = append(args, "--error-unmatch")
	}
	listed, ok := g.try(g.folder, slices.Concat(args, []string{"--"}, texts(pathspecs))...)
	if !ok {
		return nil
	}
	return git.Split(listed)
}

func texts(arguments []argument) (texts []string) {
	for _, a := range arguments {
		texts = append(texts, a.text)
	}
	return texts
}

// namedPaths returns the paths, from the top, that pathspecs spell out.
func (g gitCall) namedPaths(pathspecs []argument) map[string]bool {
	named := map[string]bool{}
	for _, spec := range pathspecs {
		named[g.relative(path.Clean(project.Absolute(spec.text, g.folder, "")))] = spec.named
	}
	return named
}

// stage gives a path the entry that a tree has for it, or none.
func (r *repository) stage(name string, from tree) {
	if entry, ok := from[name]; ok {
		r.index[name] = entry
		return
	}
	delete(r.index, name)
}

// replace dooms what git overwrites or removes to make a path in the work tree as a tree has it.
func (r *repository) replace(name string, from tree, named bool) {
	wanted, isWanted := from[name]
	if isWanted && wanted.blob == r.blobOnDisk(name) || wanted.mode == submoduleMode || r.original[name].mode == submoduleMode {
		return
	}
	if path.Base(name) == ".gitignore" {
		r.m.ignoresChanged = true
	}
	real := r.top
	pieces := strings.Split(name, "/")
	for i, piece := range pieces { // a file or a link may stand where a folder must
		real += "/" + piece
		info := r.m.lstat(real)
		isLast := i == len(pieces)-1
		switch {
		case info == nil, info.IsDir() && isLast && !isWanted, !info.IsDir() && !isLast && !isWanted:
			return
		case isLast, !info.IsDir():
			r.m.doom(real, info, reach{named: named && isLast})
			return
		}
	}
}

func union(a, b tree) []string {
	names := slices.Collect(maps.Keys(a))
	for name := range b {
		if _, inBoth := a[name]; !inBoth {
			names = append(names, name)
		}
	}
	return names
}

// force makes the index and the work tree as a commit has them.
func (g gitCall) force(commit string) {
	g.discardsFiles()
	wanted := g.treeOf(commit)
	for _, name := range union(g.index, wanted) {
		g.replace(name, wanted, false)
	}
	g.index = tree{}
	maps.Copy(g.index, wanted)
}

// carryOver goes to a commit and keeps the changes. Git refuses if one is in the way, but not for an ignored file.
func (g gitCall) carryOver(commit string) bool {
	if commit == g.head {
		return true
	}
	present, wanted := g.treeOf(g.head), g.treeOf(commit)
	differing := slices.DeleteFunc(union(present, wanted), func(name string) bool { return present[name] == wanted[name] })
	isBlocked := false
	for _, name := range differing {
		_, isDoomed := g.m.doomed[path.Join(g.top, name)]
		_, isStaged := g.staged[name]
		if !isDoomed && (isStaged || g.changed[name] || g.untracked[name]) {
			isBlocked = true
			continue
		}
		g.replace(name, wanted, false)
		g.stage(name, wanted)
	}
	if isBlocked { // git may refuse, or an earlier part may have cleared the way
		g.rearranged = true
		g.m.loss.AtMost = true
	}
	return !isBlocked
}

func (g gitCall) reset() {
	revision, paths := g.revisionAndPaths()
	commit, ok := g.commitOf(revision)
	if revision != "" && revision != "HEAD" && g.has("--hard", "--merge", "--keep") {
		g.discardsCommits()
	}
	switch {
	case g.has("--hard", "--merge", "--keep") && (len(paths) > 0 || !ok):
		g.discardsCommits() // an earlier part may make the revision
	case !ok:
	case g.has("--hard"):
		g.force(commit)
		g.moveHead(commit)
	case g.has("--merge"):
		g.force(commit)
		g.moveHead(commit)
		g.m.loss.AtMost = true
	case g.has("--keep"):
		g.carryOver(commit)
		g.moveHead(commit)
	case len(paths) > 0:
		g.unstage(g.matching(paths, commit, false), g.treeOf(commit))
	case commit != g.head: // the reflog keeps the commits, and their files become changes
		g.m.moved = append(g.m.moved, g.top)
		g.unstageAll(commit)
	default:
		g.unstageAll(commit)
	}
}

func (g gitCall) unstageAll(commit string) {
	if !g.has("--soft") {
		g.unstage(union(g.index, g.treeOf(commit)), g.treeOf(commit))
	}
}

func (g gitCall) unstage(names []string, from tree) {
	for _, name := range names {
		_, staysTracked := from[name]
		g.untracks = g.untracks || !staysTracked
		g.stage(name, from)
	}
}

func (g gitCall) moveHead(commit string) {
	if commit != g.head {
		g.refs()
		g.history.set(g.headRef(), commit)
		g.head = commit
	}
}

func (g gitCall) checkout() {
	revision, paths := g.revisionAndPaths()
	if len(paths) == 1 && revision == "" && !slices.Contains(g.Args, "--") && g.remoteBranch(paths[0].text) != "" {
		revision, paths = paths[0].text, nil
	}
	if len(paths) == 0 && g.has("-p", "--patch") {
		paths = []argument{{text: ":/"}}
	}
	if len(paths) == 0 {
		g.goTo(revision, cmp.Or(g.value("-b"), g.value("--orphan")), g.value("-B"))
		return
	}
	if g.has("-f", "--force", "-B") && revision == "" && (g.gained || g.rearranged) { // an earlier part may make a branch of that name
		g.m.doubt(project.Changeable)
	}
	g.restorePaths(paths, revision, restoring{index: revision != "", workTree: true, removes: g.has("--no-overlay")})
}

func (g gitCall) switchBranch() {
	if slices.Contains(g.Args, "--orphan") {
		g.m.doubt(project.Unmeasured)
		return
	}
	revision := ""
	if operands := g.operands(); len(operands) > 0 {
		revision = operands[0].text
	}
	g.goTo(revision, g.value("-c", "--create"), g.value("-C", "--force-create"))
}

// remoteBranch returns the commit of a remote-tracking branch, from which git would make a branch of that name.
func (g gitCall) remoteBranch(name string) string {
	for ref, commit := range g.refs() {
		if rest, ok := strings.CutPrefix(ref, "refs/remotes/"); ok && strings.HasSuffix(rest, "/"+name) {
			return commit
		}
	}
	return ""
}

// goTo moves HEAD to a revision, and to a branch that is created or reset there, if one is named.
func (g gitCall) goTo(revision, created, reset string) {
	commit, ok := g.commitOf(revision)
	if !ok {
		commit = g.remoteBranch(revision)
		created = cmp.Or(created, revision)
	}
	forces := g.has("-f", "--force", "--discard-changes")
	if g.refs()["refs/heads/"+reset] != "" || forces && !ok {
		g.discardsCommits()
	}
	switch {
	case !ok && commit == "":
		return
	case forces:
		g.force(commit)
	case !g.carryOver(commit):
		return
	}
	branch := "refs/heads/" + cmp.Or(reset, created, revision)
	switch {
	case branch == "refs/heads/", branch == "refs/heads/HEAD":
		return
	case reset != "", created != "" && g.refs()[branch] == "":
		g.history.set(branch, commit)
	case revision == "-":
		g.rearranged = true
	case g.refs()[branch] == "", g.has("-d", "--detach"):
		branch = ""
	}
	if g.branch == "" {
		g.history.set(g.headRef(), "")
	}
	g.branch = branch
	g.head = commit
}

// restoring says what a restore of paths changes.
type restoring struct {
	index, workTree bool
	removes         bool // a path that the source lacks
}

func (g gitCall) restore() {
	how := restoring{index: g.has("-S", "--staged"), removes: !g.has("--overlay")}
	how.workTree = !how.index || g.has("-W", "--worktree")
	source := g.value("-s", "--source")
	if how.index {
		source = cmp.Or(source, "HEAD")
	}
	paths := g.operands()
	if len(paths) == 0 && g.has("-p", "--patch") {
		paths = []argument{{text: ":/"}}
	}
	if len(paths) > 0 {
		g.restorePaths(paths, source, how)
	}
}

// restorePaths takes paths from a revision, or with none from the index.
func (g gitCall) restorePaths(pathspecs []argument, revision string, how restoring) {
	from := g.index
	commit, ok := "", true
	if revision != "" {
		commit, ok = g.commitOf(revision)
		from = g.treeOf(commit)
	}
	if !ok {
		g.discardsCommits()
		return
	}
	names := g.matching(pathspecs, commit, true)
	if !how.workTree {
		g.unstage(names, from)
		return
	}
	if len(names) > 0 || g.discards {
		g.discardsFiles()
	}
	g.m.loss.AtMost = g.m.loss.AtMost || g.has("-p", "--patch")
	named := g.namedPaths(pathspecs)
	for _, name := range names {
		if _, inSource := from[name]; !inSource && (!how.removes || revision == "") {
			continue
		}
		g.replace(name, from, named[name])
		if how.index {
			g.stage(name, from)
		}
	}
}

func (g gitCall) clean() {
	needsForce := !slices.Contains([]string{"false", "no", "off", "0"}, g.git.Setting("clean.requireforce"))
	if !g.discards || needsForce && !g.has("-f", "--force", "-i", "--interactive") {
		return
	}
	g.discardsFiles()
	if g.untracks || g.m.ignoresChanged && len(g.ignored) > 0 && !g.has("-x") {
		g.m.doubt(project.Changeable)
	}
	g.m.loss.AtMost = g.m.loss.AtMost || g.has("-i", "--interactive")
	args := []string{"clean", "--dry-run"}
	for _, part := range g.Parts {
		if isOption(part, []string{"-d", "-x", "-X", "-f", "--force"}) {
			args = append(args, part.Text)
		}
	}
	for _, excluded := range g.values("-e", "--exclude") {
		args = append(args, "--exclude="+excluded)
	}
	listed, _ := g.try(g.folder, slices.Concat(args, []string{"--"}, texts(g.operands()))...)
	named := g.namedPaths(g.operands())
	for line := range strings.Lines(listed) {
		name, removes := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "Would remove ")
		if unquoted, err := strconv.Unquote(name); err == nil && strings.HasPrefix(name, `"`) {
			name = unquoted
		}
		if removes {
			real := path.Join(g.folder, name)
			g.m.doomPath(real, reach{named: named[g.relative(real)]})
		}
	}
}

// removePaths plays git rm, which without force removes only what a commit holds.
func (g gitCall) removePaths() {
	if len(g.operands()) == 0 || g.has("-n") {
		return
	}
	names := g.matching(g.operands(), "", !g.has("--ignore-unmatch"))
	forces := g.has("-f", "--force")
	keepsFiles := g.has("--cached")
	if forces && !keepsFiles {
		g.discardsFiles()
	}
	named := g.namedPaths(g.operands())
	for _, name := range names {
		_, isStaged := g.staged[name]
		switch {
		case g.index[name].mode == submoduleMode && !keepsFiles && forces:
			g.m.doomPath(path.Join(g.top, name), reach{})
		case keepsFiles && (forces || !isStaged || !g.changed[name]):
			g.unstage([]string{name}, nil)
		case !keepsFiles && (forces || !isStaged && !g.changed[name]):
			g.replace(name, nil, named[name])
			g.stage(name, nil)
		}
	}
}

func (g gitCall) movePaths() {
	if g.discards {
		g.m.doubt(project.Unmeasured)
	}
	for _, operand := range g.operands() {
		g.m.moved = append(g.m.moved, path.Clean(project.Absolute(operand.text, g.folder, "")))
	}
}

// abort plays the end of a merge or a rebase, which loses at most what a hard reset would.
func (g gitCall) abort() {
	g.force(g.head)
	g.spareConflicts()
	g.m.loss.AtMost = true
	g.rearranged = true
}

// spareConflicts leaves out the files in conflict that still are as git wrote them, since the same merge writes them again.
func (g gitCall) spareConflicts() {
	id, err := g.git.Output(g.m.ctx, "", "rev-parse", "--verify", "--quiet", "AUTO_MERGE")
	if err != nil {
		return
	}
	written := g.treeOf(strings.TrimSpace(id))
	for _, line := range git.Split(g.output("", "ls-files", "-z", "--full-name", "--unmerged")) {
		_, name, _ := strings.Cut(line, "\t")
		real := path.Join(g.top, name)
		if file, isDoomed := g.m.doomed[real]; isDoomed && written[name].blob != "" && g.hash(real, file.info) == written[name].blob {
			delete(g.m.doomed, real)
		}
	}
}

// removeWorktree deletes a whole work tree. Without force git refuses one with changes, but not one with ignored files.
func (g gitCall) removeWorktree() {
	operands := texts(g.operands())
	if len(operands) != 2 || operands[0] != "remove" {
		g.m.doubt(project.Unmeasured)
		return
	}
	g.m.loss.Deletes = true
	named, _ := g.m.Resolve(project.Absolute(operands[1], g.folder, ""))
	for line := range strings.Lines(g.output("", "worktree", "list", "--porcelain")) {
		top, isPath := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "worktree ")
		if !isPath || top != named && !strings.HasSuffix(top, "/"+operands[1]) || g.m.wasMoved(top) {
			continue
		}
		r := g.m.repositoryOf(top)
		if r == nil || r.top != top || !r.load() || !g.discards && r.hasUnsavedWork() && !r.rearranged {
			continue
		}
		if info := g.m.lstat(top + "/.git"); info.IsDir() { // git refuses to remove the main one
			continue
		}
		g.m.doomPath(top, reach{})
		r.index = tree{}
		if r.branch == "" {
			r.refs()
			r.history.set(r.headRef(), "")
		}
	}
}
