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
			Forms:   gitForms,
			Traits:  OptionsBeforeVerb | NamesRemotes | NeverStores,
			Options: valued("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source", "--super-prefix"),
			Verbs:   slices.Concat(gitRemoteVerbs(), gitWorkTreeVerbs(), gitHistoryVerbs(), gitStorageVerbs(), gitReadingVerbs()),
		},
		{Names: []string{"git-lfs"}, Rules: gitLFSRules("")},
		{Names: []string{"git-filter-repo"}, Rules: []Rule{destroysWithout("--analyze", "--dry-run", "--version")}},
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

func gitDestroysWith(options ...string) Rule { return destroysWith(abbreviated(options...)...) }

func gitDryRun() []string { return abbreviated("-n", "--dry-run") }

func gitRemoteVerbs() Verbs {
	dryRun := gitDryRun()
	forcedRefspec := Rule{Words: []string{"+*:*"}, Without: []string{"--dry-run"}, If: fetchesIntoBranch, Earns: Destructive}
	return Verbs{
		{
			Names:   []string{"push", "send-pack"},
			Deletes: GitPush,
			Traits:  SSHRepository,
			Options: valued("-o", "--push-option", "--repo", "--receive-pack", "--exec"),
			Earns:   Network,
			Rules: []Rule{
				{Without: dryRun, If: isNoRehearsal, Earns: sends},
				gitDestroysWith("-f", "-d", "--force-with-lease", "--delete", "--mirror", "--prune").lacking(dryRun...),
				destroysOnWord("+*", ":*").lacking(dryRun...),
				gitDestroysWith("--no-dry-run"),
				{Without: dryRun, If: pushesToPlatform, Earns: Publishes},
			},
		},
		{Names: []string{"clone", "pull", "ls-remote"}, Traits: SSHRepository, Options: valued("-b", "--branch", "-o", "--origin", "-c", "--depth", "--filter"), Earns: Network},
		{Names: []string{"fetch"}, Traits: SSHRepository, Options: valued("--depth", "--filter"), Earns: Network, Rules: []Rule{forcedRefspec, destroysWith("-P", "--prune-tags").lacking("--dry-run")}},
		{Names: []string{"remote"}, Traits: SSHRepository, Rules: []Rule{disruptsOn("remote remove|rm"), connectsOn("remote update|prune")}},
		{Names: []string{"send-email"}, Rules: []Rule{{Without: []string{"--dry-run"}, Earns: Publishes | Network}}},
		{Names: []string{"subtree"}, Traits: SSHRepository, Options: valued("-P", "--prefix"), Rules: []Rule{sendsOn("subtree push"), connectsOn("subtree pull")}},
		{Names: []string{"svn", "p4"}, Rules: []Rule{publishesOn("svn|p4 dcommit|submit").lacking(dryRun...)}},
		{Names: []string{"lfs"}, Rules: gitLFSRules("lfs ")},
	}
}

// namesNoPatch is true of a git apply that reads its input, which no file keeps once the patch is undone.
func namesNoPatch(c *Call) bool {
	return !slices.ContainsFunc(c.Parts, func(part Part) bool { return part.Role == Operand && part.Text != "-" })
}

func gitWorkTreeVerbs() Verbs {
	dryRun := gitDryRun()
	force := abbreviated("-f", "--force")
	return Verbs{
		{Names: []string{"reset"}, Deletes: GitReset, Rules: []Rule{gitDestroysWith("--hard", "--merge")}},
		{Names: []string{"clean"}, Deletes: GitClean, Options: valued("-e", "--exclude"), Rules: []Rule{destroysWithout(dryRun...), gitDestroysWith("--no-dry-run")}},
		{
			Names:   []string{"checkout"},
			Deletes: GitCheckout,
			Options: valued("-b", "-B", "--orphan", "--conflict"),
			Rules: []Rule{
				gitDestroysWith("-f", "-B", "-p", "--force", "--patch", "--theirs", "--pathspec-from-file"),
				destroysWith("--ou", "--our", "--ours"),
				{Without: []string{"-b", "--orphan"}, If: checksOutPaths, Earns: Destructive},
			},
		},
		{Names: []string{"switch"}, Deletes: GitSwitch, Options: valued("-c", "-C", "--create"), Rules: []Rule{gitDestroysWith("-f", "-C", "--force-create", "--discard-changes")}},
		{
			Names:   []string{"restore"},
			Deletes: GitRestore,
			Options: valued("-s", "--source"),
			Rules:   []Rule{destroysWithout(abbreviated("-S", "--staged")...), gitDestroysWith("-W", "--worktree")},
		},
		{Names: []string{"rm"}, Deletes: GitRemove, Rules: []Rule{destroysWithout(abbreviated("-n", "--dry-run", "--cached")...)}},
		{Names: []string{"mv"}, Deletes: GitMove, Rules: []Rule{destroysWith(force...).lacking(dryRun...)}},
		{Names: []string{"apply"}, Rules: []Rule{{With: abbreviated("-R", "--reverse"), Without: []string{"--check", "--cached"}, If: namesNoPatch, Earns: Destructive}}},
		{Names: []string{"checkout-index"}, Rules: []Rule{destroysWith(force...).lacking(dryRun...)}},
		{Names: []string{"read-tree"}, Rules: []Rule{{With: []string{"-u"}, Words: []string{"--res*"}, Without: dryRun, Earns: Destructive}}},
		{Names: []string{"stash"}, Options: valued("-m", "--message"), Verbs: Verbs{{Names: []string{"drop", "clear"}, Deletes: GitStash, Earns: Destructive}}},
		{Names: []string{"worktree"}, Deletes: GitWorktree, Rules: []Rule{destroysOn("worktree remove").given(force...), destroysOn("worktree add").given("-B")}},
		{
			Names:  []string{"submodule"},
			Traits: SSHRepository,
			Verbs:  Verbs{{Names: []string{"foreach"}, Wraps: &Wrapper{Joins: true, Moves: true}}},
			Rules:  []Rule{destroysOn("submodule deinit|update").given(force...), connectsOn("submodule add|update")},
		},
		{Names: []string{"sparse-checkout"}, Rules: []Rule{destroysOn("sparse-checkout clean").lacking(dryRun...)}},
		{Names: []string{"merge", "cherry-pick", "revert", "am"}, Deletes: GitAbort, Options: valued("-m"), Rules: []Rule{gitDestroysWith("--abort")}},
	}
}

func gitHistoryVerbs() Verbs {
	return Verbs{
		{
			Names:   []string{"commit"},
			Deletes: NoData,
			Options: valued("-m", "--message", "-F", "--file", "-C", "-c", "--author", "--date"),
			Rules:   []Rule{gitDestroysWith("--amend").lacking("--dry-run")},
		},
		{
			Names:   []string{"rebase"},
			Deletes: GitAbort,
			Options: Options{"-x": ShellText, "--exec": ShellText},
			Rules:   []Rule{destroysWithout(abbreviated("--continue", "--skip", "--quit", "--edit-todo", "--show-current-patch")...)},
		},
		{Names: []string{"difftool"}, Options: Options{"-x": ShellText, "--extcmd": ShellText}},
		{Names: []string{"bisect"}, Verbs: Verbs{{Names: []string{"run"}, Wraps: &Wrapper{Moves: true}}}},
		{
			Names:   []string{"branch"},
			Deletes: GitBranch,
			Options: valued("-u", "--sort", "--format"),
			Rules:   []Rule{gitDestroysWith("-D", "-f", "-M", "-C", "--force")}, // -d refuses a branch that is not merged
		},
		{Names: []string{"tag"}, Deletes: GitTag, Options: valued("-m", "-F", "-u", "--sort", "--format"), Rules: []Rule{gitDestroysWith("-d", "-f", "--delete", "--force")}},
		{Names: []string{"update-ref"}, Options: valued("-m"), Earns: Destructive},
		{Names: []string{"symbolic-ref", "replace"}, Rules: []Rule{gitDestroysWith("-d", "-f", "--delete", "--force")}},
		{Names: []string{"notes"}, Options: valued("-m", "--ref"), Rules: []Rule{destroysOn("notes remove|prune").lacking(gitDryRun()...), gitDestroysWith("-f", "--force")}},
		{Names: []string{"filter-branch"}, Earns: Destructive},
		{Names: []string{"filter-repo"}, Rules: []Rule{destroysWithout("--analyze", "--dry-run", "--version")}},
		{Names: []string{"fast-import"}, Rules: []Rule{destroysWith("--force")}},
	}
}

// gitStorageVerbs remove what could have brought lost work back.
func gitStorageVerbs() Verbs {
	dryRun := gitDryRun()
	return Verbs{
		{Names: []string{"reflog"}, Rules: []Rule{destroysOn("reflog expire|delete|drop").lacking(dryRun...)}},
		{Names: []string{"gc"}, Rules: []Rule{{With: abbreviated("--prune"), If: mayPrune, Earns: Destructive}, {If: setsExpiry, Earns: Destructive}}},
		{Names: []string{"prune"}, Rules: []Rule{destroysWithout(dryRun...)}},
		{Names: []string{"repack"}, Rules: []Rule{{With: []string{"-a"}, If: dropsUnreachable, Earns: Destructive}}},
		{Names: []string{"rerere"}, Rules: []Rule{destroysOn("rerere clear|forget")}},
		{Names: []string{"annex"}, Rules: []Rule{destroysOn("annex drop|dropunused|dropkey|forget|uninit")}},
	}
}

// gitReadingVerbs change no file that they name, unless told to write one or to start a program.
func gitReadingVerbs() Verbs {
	writes := append(abbreviated("--output", "--open-files-in-pager"), "-O")
	reads := []Rule{{Without: writes, Earns: Reads}}
	return Verbs{
		{
			Names: []string{"status", "log", "show", "diff", "blame", "shortlog", "describe", "rev-parse", "rev-list", "merge-base",
				"ls-files", "ls-tree", "cat-file", "diff-tree", "show-ref", "for-each-ref", "check-ignore", "range-diff"},
			Rules: reads,
		},
		{Names: []string{"grep"}, Traits: PatternFirst, Options: valued("-e", "-f", "-A", "-B", "-C", "-m"), Rules: reads},
	}
}

// gitLFSRules judge the command that follows prefix.
func gitLFSRules(prefix string) []Rule {
	return []Rule{
		destroysOn(prefix+"prune", prefix+"migrate import|export").lacking("-d", "--dry-run", "--no-rewrite"),
		sendsOn(prefix+"push").lacking("-d", "--dry-run"),
		connectsOn(prefix + "fetch|pull|clone|lock|unlock"),
	}
}

// pushesToPlatform is true of a remote that deploys what it gets.
func pushesToPlatform(c *Call) bool {
	remote, _ := c.FirstOperand()
	return isChoice(remote.Text, "heroku*|dokku*|prod|production")
}

func mayPrune(c *Call) bool { return !AnyMatches(c.Args, "--no-prune", "--p*=never") }

// setsExpiry is true where -c changes how long unreachable work is kept.
func setsExpiry(c *Call) bool {
	return slices.ContainsFunc(c.valuesGiven("-c"), func(setting string) bool {
		name, age, _ := strings.Cut(strings.ToLower(setting), "=")
		return matches(name, "gc.*expire*") && age != "never"
	})
}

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
