package programs

// versionControl are the version control systems other than git.
func versionControl() []Program {
	return []Program{
		{
			Names:   []string{"hg", "sl"},
			Options: valued("-R", "--repository", "--cwd", "--config", "-m", "--message"),
			Rules: []Rule{
				erasesOn("strip", "debugstrip", "prune", "purge", "clean", "revert", "rollback", "histedit", "rebase", "amend", "censor", "remove", "rm").
					barring("-n", "--dry-run", "-p", "--print", "--continue"),
				erasesOn("update", "up", "checkout", "co", "goto").given("-C", "--clean"),
				erasesOn("shelve", "bookmark*").given("-d", "--delete", "--cleanup"),
				erasesOn("commit", "ci").given("--amend"),
				erasesOn("push").given("-f", "--force"),
				onPhrase(Publishes|Network, "push"),
				onPhrase(Network, "clone", "pull"),
			},
		},
		{
			Names:   []string{"svn"},
			Options: valued("-m", "--message", "--username").and(Options{"--password": Password}),
			Rules: []Rule{
				erasesOn("delete", "del", "remove", "rm", "revert").barring("--keep-local"),
				erasesOn("cleanup").given("--remove-unversioned", "--remove-ignored"),
				onPhrase(Publishes|Network, "commit", "ci", "import"),
				onPhrase(Network, "checkout", "co", "update", "up", "export", "switch"),
			},
		},
		{
			Names:   []string{"jj"},
			Options: valued("-R", "--repository", "-m", "--message", "-r"),
			Rules: []Rule{
				erasesOn("abandon", "restore", "op* abandon", "op* restore", "b* delete", "b* d", "b* forget", "tag delete", "util gc", "git remote remove"),
				onPhrase(Publishes|Network, "git push").barring("--dry-run"),
				erasesOn("git push").given("--deleted").barring("--dry-run"),
				onPhrase(Network, "git fetch", "git clone"),
			},
		},
		{Names: []string{"p4"}, Rules: []Rule{erasesOn("obliterate", "revert", "clean", "delete").barring("-n"), onPhrase(Publishes|Network, "submit")}},
		{
			Names: []string{"fossil", "bzr", "brz", "darcs"},
			Rules: []Rule{
				erasesOn("revert", "clean", "clean-tree", "purge", "obliterate", "uncommit").barring("-n", "--dry-run"),
				onPhrase(Publishes|Network, "push"),
			},
		},
	}
}
