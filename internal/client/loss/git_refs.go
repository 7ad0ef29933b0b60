package loss

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"approvalbot/internal/inspect/project"
)

// deleteRef deletes a ref that the request names. What an earlier part gains can only make that loss smaller.
func (g gitCall) deleteRef(name string, named bool) {
	if g.rearranged && g.head != "" {
		g.m.doubt(project.Changeable)
	}
	g.m.loss.AtMost = g.m.loss.AtMost || g.gained || g.rearranged
	g.refs()
	g.history.set(name, "")
	g.history.named[name] = named
}

func (g gitCall) dropStashes() {
	g.refs()
	h := g.history
	if slices.Contains(g.Args, "clear") {
		for _, name := range h.stashes {
			g.deleteRef(name, false)
		}
		h.stashes = nil
		g.discardsFilesOfEarlierStash()
		return
	}
	place := "0"
	if operands := g.operands(); len(operands) > 0 {
		place = strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(operands[0].text, "refs/"), "stash@{"), "}")
	}
	index, err := strconv.Atoi(place)
	switch {
	case err != nil:
		g.m.doubt(project.Unmeasured)
	case 0 <= index && index < len(h.stashes):
		g.deleteRef(h.stashes[index], true)
		h.stashes = slices.Delete(h.stashes, index, index+1)
	}
	g.discardsFilesOfEarlierStash()
}

// discardsFilesOfEarlierStash covers "git stash && git stash drop", which drops a stash that is not there yet.
func (g gitCall) discardsFilesOfEarlierStash() {
	if g.rearranged && g.hasUnsavedWork() {
		g.m.doubt(project.Changeable)
	}
}

func (g gitCall) changeBranches() {
	prefix := "refs/heads/"
	if g.has("-r", "--remotes") {
		prefix = "refs/remotes/"
	}
	operands := g.operands()
	switch {
	case len(operands) == 0:
	case g.has("-D", "-d", "--delete"):
		for _, branch := range operands {
			if branch.text == "-" || strings.Contains(branch.text, "@{") {
				g.m.doubt(project.Unmeasured)
			}
			if prefix+branch.text != g.branch || g.rearranged { // git refuses to delete the branch that is checked out
				g.deleteRef(prefix+branch.text, branch.named)
			}
		}
	case g.has("-M", "-C", "-m", "-c", "--move", "--copy"):
		source := g.branch
		if len(operands) > 1 {
			source = prefix + operands[0].text
		}
		g.pointBranch(prefix+operands[len(operands)-1].text, g.refs()[source])
		g.rearranged = true
	default:
		start := ""
		if len(operands) > 1 {
			start = operands[1].text
		}
		commit, _ := g.commitOf(start)
		g.pointBranch(prefix+operands[0].text, commit)
	}
}

func (g gitCall) pointBranch(name, commit string) {
	if g.refs()[name] == "" {
		return
	}
	g.discardsCommits()
	if commit != "" {
		g.history.set(name, commit)
	}
}

func (g gitCall) deleteTags() {
	tags := g.operands()
	if !g.has("-d", "--delete") && len(tags) > 0 { // a forced tag leaves its commit for another
		tags = tags[:1]
		g.m.loss.AtMost = true
	}
	for _, tag := range tags {
		if g.refs()["refs/tags/"+tag.text] != "" {
			g.deleteRef("refs/tags/"+tag.text, tag.named)
		}
	}
}

// push plays a forced push or a deletion against the remote's branches as they were last fetched.
func (g gitCall) push() {
	g.discardsCommits()
	operands := texts(g.operands())
	current := strings.TrimPrefix(g.branch, "refs/heads/")
	remote := cmp.Or(g.git.Setting("branch."+current+".pushremote"), g.git.Setting("remote.pushdefault"), g.git.Setting("branch."+current+".remote"), "origin")
	if len(operands) > 0 {
		remote = operands[0]
		operands = operands[1:]
	}
	if len(operands) == 0 {
		operands = []string{"HEAD"}
	}
	isConfigured := g.git.Setting("remote."+remote+".push") != "" || g.git.Setting("remote."+remote+".mirror") != "" ||
		!slices.Contains([]string{"", "simple", "current"}, g.git.Setting("push.default"))
	if g.has("--all", "--branches", "--mirror", "--prune", "--tags", "--repo") {
		g.m.doubt(project.Elsewhere)
		return
	}
	for _, refspec := range operands {
		if isConfigured && !strings.Contains(refspec, ":") && !g.has("-d", "--delete") {
			g.m.doubt(project.Settings)
		}
		g.pushOne(remote, refspec, current)
	}
}

func (g gitCall) pushOne(remote, refspec, current string) {
	refspec, isForced := strings.CutPrefix(refspec, "+")
	source, branch, hasBoth := strings.Cut(refspec, ":")
	switch {
	case g.has("-d", "--delete"):
		source, branch = "", refspec
	case !hasBoth && (source == "HEAD" || source == "@"):
		branch = current
	case !hasBoth:
		branch = source
	}
	if source != "" && !isForced && !g.has("-f", "--force-with-lease") {
		return
	}
	tracking := "refs/remotes/" + remote + "/" + strings.TrimPrefix(branch, "refs/heads/")
	commit, ok := "", true
	if source != "" {
		commit, ok = g.commitOf(source)
	}
	if !ok || g.refs()[tracking] == "" {
		g.m.doubt(project.Elsewhere)
		return
	}
	g.history.set(tracking, commit)
}
