package loss

import (
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
)

// leasesOwnBranches reports whether a push is forced only with a lease, and surely to no default branch.
// isLocated says that its repository, or that there is none, could be told.
func (g gitCall) leasesOwnBranches(isLocated bool) bool {
	forcesAnyway := slices.ContainsFunc(g.Parts, func(part programs.Part) bool { return part.Text == "--force" })
	if forcesAnyway || !g.has("--force-with-lease") || g.has("-f", "-d", "--delete", "--all", "--branches", "--mirror", "--prune", "--tags") {
		return false
	}
	refspecs := []string{"HEAD"}
	if operands := texts(g.operands()); len(operands) > 1 {
		refspecs = operands[1:]
	}
	var branches []string
	for _, refspec := range refspecs {
		source, branch, hasBoth := strings.Cut(refspec, ":")
		switch {
		case source == "", source[0] == '+':
			return false
		case hasBoth:
			branches = append(branches, branch)
		case source != "HEAD" && source != "@":
			branches = append(branches, source)
		case !isLocated:
			return false
		default:
			branches = append(branches, g.mayBeCurrent()...)
		}
	}
	defaults := g.defaultBranches()
	return !slices.ContainsFunc(branches, func(branch string) bool {
		branch = strings.TrimPrefix(strings.TrimPrefix(branch, "refs/"), "heads/")
		return slices.Contains(defaults, branch) || programs.HasHole(branch) || strings.ContainsAny(branch, "*@") || branch == "-" || strings.HasPrefix(branch, "tags/")
	})
}

// mayBeCurrent returns the remote branches that a push of HEAD may go to, after the earlier parts. A star stands for any.
func (g gitCall) mayBeCurrent() (branches []string) {
	for _, c := range slices.Backward(g.earlier) {
		if deletion := c.Call.Deletion(); deletion != programs.GitCheckout && deletion != programs.GitSwitch {
			continue
		}
		earlier := call{Call: c.Call}
		if made := earlier.value("-b", "-B", "-c", "--create"); made != "" {
			return append(branches, made)
		}
		if operand, ok := c.Call.FirstOperand(); ok && !slices.Contains(c.Call.Args, "--") {
			branches = append(branches, operand.Text)
		}
	}
	if g.repository == nil {
		return branches
	}
	if !g.load() {
		return []string{"*"}
	}
	if g.head == "" { // there is no commit to push
		return branches
	}
	current := strings.TrimPrefix(g.branch, "refs/heads/")
	switch g.git.Setting("push.default") {
	case "upstream", "tracking":
		branches = append(branches, g.git.Setting("branch."+current+".merge"))
	case "matching":
		branches = append(branches, "*")
	}
	return append(branches, current)
}

// defaultBranches returns the usual names of a default branch, and those that the remotes have given.
func (g gitCall) defaultBranches() []string {
	names := []string{"main", "master", "trunk"}
	if g.repository == nil || !g.load() {
		return names
	}
	heads, err := g.git.Output(g.m.ctx, "", "for-each-ref", "--format=%(symref:lstrip=3)", "refs/remotes/*/HEAD")
	if err != nil {
		g.m.fail(err)
	}
	return append(names, strings.Fields(heads)...)
}
