package programs

// git is git, and the clients of its forges.
func git() []Program {
	return []Program{
		{
			Names:   []string{"git"},
			Traits:  OptionsBeforeVerb | NamesRemotes | NeverStores,
			Options: valued("-C", "-c", "--git-dir", "--work-tree"),
			Verbs:   gitVerbs(),
		},
		{Names: []string{"gh", "glab"}, Earns: Network, Rules: []Rule{deletesResource()}},
	}
}

func gitVerbs() Verbs {
	return Verbs{
		{
			Names:   []string{"push"},
			Options: valued("-o"),
			Earns:   Network,
			Rules: []Rule{
				{With: []string{"-f", "-d", "--force*", "--delete", "--mirror", "--prune"}, Earns: Destructive},
				{Words: []string{"+*", ":*"}, Earns: Destructive},
			},
		},
		{Names: []string{"clone", "fetch", "pull", "ls-remote"}, Earns: Network},
		{Names: []string{"reset"}, Rules: []Rule{{With: []string{"--hard"}, Earns: Destructive}}},
		{Names: []string{"clean"}, Options: valued("-e"), Rules: []Rule{{Without: []string{"-n", "--dry-run"}, Earns: Destructive}}},
		{
			Names:   []string{"checkout", "switch"},
			Options: valued("-b", "-B", "-c", "-C"),
			Rules: []Rule{
				{With: []string{"-f", "--force", "--discard-changes"}, Earns: Destructive},
				{Words: []string{"--", "."}, Earns: Destructive},
			},
		},
		{
			Names: []string{"restore"},
			Rules: []Rule{
				{Without: []string{"--staged"}, Earns: Destructive},
				{With: []string{"--worktree"}, Earns: Destructive},
			},
		},
		{Names: []string{"branch", "tag"}, Rules: []Rule{{With: []string{"-d", "-D", "--delete"}, Earns: Destructive}}},
		{Names: []string{"stash", "reflog"}, Verbs: Verbs{{Names: []string{"drop", "clear", "expire", "delete"}, Earns: Destructive}}},
		{Names: []string{"rm", "filter-branch", "filter-repo"}, Earns: Destructive},
	}
}
