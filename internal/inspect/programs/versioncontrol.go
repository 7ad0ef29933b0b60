package programs

// versionControl are the version control systems other than git.
func versionControl() []Program {
	return []Program{
		{
			Names:   []string{"hg", "sl"},
			Options: valued("-R", "--repository", "--cwd", "--config", "-m", "--message"),
			Rules: []Rule{
				destroysOn("strip", "debugstrip", "prune", "purge", "clean", "revert", "rollback", "histedit", "rebase", "amend", "censor", "remove", "rm").
					lacking("-n", "--dry-run", "-p", "--print", "--continue"),
				destroysOn("update", "up", "checkout", "co", "goto").given("-C", "--clean"),
				destroysOn("shelve", "bookmark*").given("-d", "--delete", "--cleanup"),
				destroysOn("commit", "ci").given("--amend"),
				destroysOn("push").given("-f", "--force"),
				publishesOn("push"),
				connectsOn("clone", "pull"),
			},
		},
		{
			Names:   []string{"svn"},
			Options: valued("-m", "--message", "--username").and(Options{"--password": Password}),
			Rules: []Rule{
				destroysOn("delete", "del", "remove", "rm", "revert").lacking("--keep-local"),
				destroysOn("cleanup").given("--remove-unversioned", "--remove-ignored"),
				publishesOn("commit", "ci", "import"),
				connectsOn("checkout", "co", "update", "up", "export", "switch"),
			},
		},
		{
			Names:   []string{"jj"},
			Options: valued("-R", "--repository", "-m", "--message", "-r"),
			Rules: []Rule{
				destroysOn("abandon", "restore", "op* abandon", "op* restore", "b* delete", "b* d", "b* forget", "tag delete", "util gc", "git remote remove"),
				publishesOn("git push").lacking("--dry-run"),
				destroysOn("git push").given("--deleted").lacking("--dry-run"),
				connectsOn("git fetch", "git clone"),
			},
		},
		{Names: []string{"p4"}, Rules: []Rule{destroysOn("obliterate", "revert", "clean", "delete").lacking("-n"), publishesOn("submit")}},
		{
			Names: []string{"fossil", "bzr", "brz", "darcs"},
			Rules: []Rule{
				destroysOn("revert", "clean", "clean-tree", "purge", "obliterate", "uncommit").lacking("-n", "--dry-run"),
				publishesOn("push"),
			},
		},
	}
}
