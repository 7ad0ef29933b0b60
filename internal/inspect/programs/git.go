package programs

import (
	"path"
	"slices"
	"strings"
)

// git is git and its extensions.
func git() []Program {
	return []Program{
		{
			Names:   []string{"git"},
			Traits:  OptionsBeforeVerb | NamesRemotes | NeverStores,
			Options: valued("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source", "--super-prefix"),
			Verbs:   slices.Concat(gitRemoteVerbs(), gitWorkTreeVerbs(), gitHistoryVerbs(), gitStorageVerbs()),
		},
		{Names: []string{"git-lfs"}, Rules: gitLFSRules()},
		{Names: []string{"git-filter-repo"}, Rules: []Rule{erasesWithout("--analyze", "--dry-run", "--version")}},
		{Names: []string{"bfg"}, Earns: Destructive},
	}
}

// abbreviated adds the prefixes of each long option. Git accepts a prefix that is
// unique and refuses any other, so an ambiguous one does no harm here.
func abbreviated(options ...string) []string {
	const shortest = len("--x")
	spellings := make([]string, 0, 8*len(options))
	for _, option := range options {
		spellings = append(spellings, option)
		for end := shortest; end < len(option); end++ {
			spellings = append(spellings, option[:end])
		}
	}
	return spellings
}

func gitErasesWith(options ...string) Rule { return erasesWith(abbreviated(options...)...) }

func gitDryRun() []string { return abbreviated("-n", "--dry-run") }

func gitRemoteVerbs() Verbs {
	dryRun := gitDryRun()
	forcedRefspec := Rule{Words: []string{"+*:*"}, Without: []string{"--dry-run"}, If: fetchesIntoBranch, Earns: Destructive}
	return Verbs{
		{
			Names:   []string{"push", "send-pack"},
			Options: valued("-o", "--push-option", "--repo", "--receive-pack", "--exec"),
			Earns:   Network,
			Rules: []Rule{
				{Without: dryRun, Earns: Publishes},
				gitErasesWith("-f", "-d", "--force-with-lease", "--delete", "--mirror", "--prune").barring(dryRun...),
				erasesOnWord("+*", ":*").barring(dryRun...),
				gitErasesWith("--no-dry-run"),
			},
		},
		{Names: []string{"clone", "pull", "ls-remote"}, Earns: Network},
		{Names: []string{"fetch"}, Earns: Network, Rules: []Rule{forcedRefspec, erasesWith("-P", "--prune-tags").barring("--dry-run")}},
		{Names: []string{"remote"}, Rules: []Rule{erasesOn("remove", "rm"), onPhrase(Network, "update", "prune")}},
		{Names: []string{"send-email"}, Rules: []Rule{{Without: []string{"--dry-run"}, Earns: Publishes | Network}}},
		{Names: []string{"subtree"}, Options: valued("-P", "--prefix"), Rules: []Rule{onPhrase(Publishes|Network, "push"), onPhrase(Network, "pull")}},
		{Names: []string{"svn", "p4"}, Rules: []Rule{onPhrase(Publishes|Network, "dcommit", "submit").barring(dryRun...)}},
		{Names: []string{"lfs"}, Rules: gitLFSRules()},
	}
}

func gitWorkTreeVerbs() Verbs {
	dryRun := gitDryRun()
	force := abbreviated("-f", "--force")
	return Verbs{
		{Names: []string{"reset"}, Rules: []Rule{gitErasesWith("--hard", "--merge")}},
		{Names: []string{"clean"}, Options: valued("-e", "--exclude"), Rules: []Rule{erasesWithout(dryRun...), gitErasesWith("--no-dry-run")}},
		{
			Names:   []string{"checkout"},
			Options: valued("-b", "-B", "--orphan", "--conflict"),
			Rules: []Rule{
				gitErasesWith("-f", "-B", "-p", "--force", "--patch", "--theirs", "--pathspec-from-file"),
				erasesWith("--ou", "--our", "--ours"),
				{Without: []string{"-b", "--orphan"}, If: checksOutPaths, Earns: Destructive},
			},
		},
		{Names: []string{"switch"}, Options: valued("-c", "-C", "--create"), Rules: []Rule{gitErasesWith("-f", "-C", "--force-create", "--discard-changes")}},
		{
			Names:   []string{"restore"},
			Options: valued("-s", "--source"),
			Rules:   []Rule{erasesWithout(abbreviated("-S", "--staged")...), gitErasesWith("-W", "--worktree")},
		},
		{Names: []string{"rm"}, Rules: []Rule{erasesWithout(abbreviated("-n", "--dry-run", "--cached")...)}},
		{Names: []string{"mv", "checkout-index"}, Rules: []Rule{erasesWith(force...).barring(dryRun...)}},
		{Names: []string{"read-tree"}, Rules: []Rule{{With: []string{"-u"}, Words: []string{"--res*"}, Without: dryRun, Earns: Destructive}}},
		{Names: []string{"stash"}, Options: valued("-m", "--message"), Verbs: Verbs{{Names: []string{"drop", "clear"}, Earns: Destructive}}},
		{Names: []string{"worktree"}, Rules: []Rule{erasesOn("remove").given(force...), erasesOn("add").given("-B")}},
		{Names: []string{"submodule"}, Rules: []Rule{erasesOn("deinit", "update").given(force...), onPhrase(Network, "add", "update")}},
		{Names: []string{"sparse-checkout"}, Rules: []Rule{erasesOn("clean").barring(dryRun...)}},
		{Names: []string{"merge", "cherry-pick", "revert", "am"}, Options: valued("-m"), Rules: []Rule{gitErasesWith("--abort"), erasesWith("--skip")}},
	}
}

func gitHistoryVerbs() Verbs {
	return Verbs{
		{
			Names:   []string{"commit"},
			Options: valued("-m", "--message", "-F", "--file", "-C", "-c", "--author", "--date"),
			Rules:   []Rule{gitErasesWith("--amend").barring("--dry-run")},
		},
		{Names: []string{"rebase"}, Rules: []Rule{erasesWithout(abbreviated("--continue", "--quit", "--edit-todo", "--show-current-patch")...)}},
		{
			Names:   []string{"branch"},
			Options: valued("-u", "--sort", "--format"),
			Rules:   []Rule{gitErasesWith("-d", "-D", "-f", "-M", "-C", "--delete", "--force")},
		},
		{Names: []string{"tag"}, Options: valued("-m", "-F", "-u", "--sort", "--format"), Rules: []Rule{gitErasesWith("-d", "-f", "--delete", "--force")}},
		{Names: []string{"update-ref"}, Options: valued("-m"), Earns: Destructive},
		{Names: []string{"symbolic-ref", "replace"}, Rules: []Rule{gitErasesWith("-d", "-f", "--delete", "--force")}},
		{Names: []string{"notes"}, Options: valued("-m", "--ref"), Rules: []Rule{erasesOn("remove", "prune").barring(gitDryRun()...), gitErasesWith("-f", "--force")}},
		{Names: []string{"filter-branch"}, Earns: Destructive},
		{Names: []string{"filter-repo"}, Rules: []Rule{erasesWithout("--analyze", "--dry-run", "--version")}},
		{Names: []string{"fast-import"}, Rules: []Rule{erasesWith("--force")}},
	}
}

// gitStorageVerbs remove what could have brought lost work back.
func gitStorageVerbs() Verbs {
	dryRun := gitDryRun()
	return Verbs{
		{Names: []string{"reflog"}, Rules: []Rule{erasesOn("expire", "delete", "drop").barring(dryRun...)}},
		{Names: []string{"gc"}, Rules: []Rule{{With: abbreviated("--prune"), If: mayPrune, Earns: Destructive}}},
		{Names: []string{"prune"}, Rules: []Rule{erasesWithout(dryRun...)}},
		{Names: []string{"repack"}, Rules: []Rule{{With: []string{"-a"}, If: dropsUnreachable, Earns: Destructive}}},
		{Names: []string{"rerere"}, Rules: []Rule{erasesOn("clear", "forget")}},
		{Names: []string{"annex"}, Rules: []Rule{erasesOn("drop", "dropunused", "dropkey", "forget", "uninit")}},
	}
}

func gitLFSRules() []Rule {
	return []Rule{
		erasesOn("prune", "migrate import", "migrate export").barring("-d", "--dry-run", "--no-rewrite"),
		onPhrase(Publishes|Network, "push").barring("-d", "--dry-run"),
		onPhrase(Network, "fetch", "pull", "clone", "lock", "unlock"),
	}
}

func mayPrune(c *Call) bool { return !AnyMatches(c.Args, "--no-prune", "--p*=never") }

func dropsUnreachable(c *Call) bool {
	return c.hasNamed([]string{"-d"}) && !c.hasNamed([]string{"-k", "--keep-unreachable"})
}

// fetchesIntoBranch is true of a forced refspec that overwrites a local branch.
func fetchesIntoBranch(c *Call) bool {
	return slices.ContainsFunc(c.operandTexts(), func(refspec string) bool {
		_, target, _ := strings.Cut(refspec, ":")
		isBranch := strings.HasPrefix(target, "refs/heads/") || !strings.HasPrefix(target, "refs/")
		return strings.HasPrefix(refspec, "+") && isBranch
	})
}

// checksOutPaths tells files, whose edits a checkout discards, from a branch.
// A lone operand could be either, so its shape decides.
func checksOutPaths(c *Call) bool {
	operands := c.operandTexts()
	if len(operands) != 1 {
		return len(operands) > 1
	}
	name := operands[0]
	if slices.Contains(c.Args[:c.End-1], "--") || matchesAny(name, []string{".*", "/*", ":*", "*/", "*/.*"}) || strings.Contains(name, "*") {
		return true
	}
	extension := strings.TrimPrefix(path.Ext(name), ".")
	isVersion := extension == "x" || strings.ContainsAny(extension, "0123456789")
	return extension != "" && !isVersion
}
