package programs

import (
	"slices"
	"strings"
)

func gitForms() []Form {
	forms := append(gitReadingForms(), gitLocalForms()...)
	for i := range forms {
		forms[i].Facts |= UsesGit
	}
	return forms
}

func gitReadingForms() []Form {
	const diffFlags = "-U= -M= --stat= --shortstat --numstat --summary --name-only --name-status --patch --no-patch --cached --staged --check " +
		"--unified= --color= --no-color --word-diff= --diff-filter= --no-ext-diff --quiet --exit-code --ignore-all-space --no-renames --find-renames= "
	const logFlags = "--oneline --graph --all --decorate= --no-decorate --format= --pretty= --date= --abbrev-commit --reverse --follow " +
		"--merges --no-merges --first-parent --left-right --cherry-pick --count --branches --remotes --tags --not --ancestry-path --topo-order --date-order --source"
	return reading(
		Form{Phrase: "git status", Letters: "bsu", Flags: names("--short --branch --porcelain= --untracked-files= --ignored")},
		Form{Phrase: "git status", Facts: Ungrouped, Flags: names("-s -sb --short --porcelain -uno -uall")},
		Form{Phrase: "git diff", Flags: names("--stat= --shortstat --numstat --name-only --name-status --cached --staged"), If: needs("--stat", "--shortstat", "--numstat", "--name-only", "--name-status")},
		Form{Phrase: "git diff", Facts: Descends, Letters: "bpw", Flags: names(diffFlags)},
		Form{
			Phrase:  "git log|show|rev-list",
			Facts:   Counts,
			Letters: "ipsw",
			Flags:   names(diffFlags + logFlags),
			Texts:   names("-n -S -G --max-count --skip --since --until --after --before --author --grep"),
			If:      checksNoSignature,
		},
		Form{Phrase: "git grep", Facts: Descends, Letters: "cEFhiIlLnoPqvw", Texts: names("-e -A -B -C"), Operands: PatternThenPaths},
		Form{Phrase: "git blame", Letters: "lsw", Flags: names("--porcelain --date="), Texts: names("-L")},
		Form{Phrase: "git rev-parse", Letters: "q", Flags: names("--abbrev-ref --short= --verify --show-toplevel --git-dir --git-common-dir --is-inside-work-tree")},
		Form{Phrase: "git cat-file", Letters: "epst"},
		Form{Phrase: "git shortlog", Letters: "ens", Flags: names("--all --no-merges")},
		Form{Phrase: "git merge-base", Flags: names("--is-ancestor")},
		Form{Phrase: "git describe", Flags: names("--tags --always --abbrev=")},
		Form{Phrase: "git ls-files", Letters: "cdmos", Flags: names("--cached --modified --others --exclude-standard --error-unmatch")},
		Form{Phrase: "git ls-tree", Letters: "dlrt", Flags: names("--name-only")},
		Form{Phrase: "git check-ignore", Letters: "qv"},
		Form{
			Phrase:   "git branch",
			Letters:  "arv",
			Flags:    names("--show-current --all --remotes --list --merged --no-merged"),
			Texts:    names("--contains"),
			Operands: NoOperands, // one would name a branch to create
		},
		Form{Phrase: "git tag", Operands: NoOperands},
		Form{Phrase: "git branch|tag --list|-l", Operands: TextOperands},
		Form{Phrase: "git stash|worktree list", Operands: NoOperands},
	)
}

// checksNoSignature refuses the formats for which git starts gpg.
func checksNoSignature(u *Use) bool {
	signatures := []string{"%G", "%+G", "%-G", "% G"}
	return !slices.ContainsFunc(slices.Concat(u.values["--format"], u.values["--pretty"]), func(value string) bool {
		return slices.ContainsFunc(signatures, func(placeholder string) bool { return strings.Contains(value, placeholder) })
	})
}

// gitLocalForms lose no work, start no editor and skip no hook.
func gitLocalForms() []Form {
	return []Form{
		{Phrase: "git add", Facts: Descends, Letters: "ANnuv", Flags: names("--all --update --intent-to-add --dry-run")},
		{Phrase: "git commit", Letters: "aqs", Flags: names("--all --quiet --signoff --allow-empty --no-edit"), Texts: names("-m --message"), If: needs("-m", "--message", "--no-edit")},
		{Phrase: "git checkout", Family: "git checkout -b", Facts: SwapsFiles, Letters: "q", Texts: names("-b"), If: needs("-b")},
		{Phrase: "git switch", Facts: SwapsFiles, Letters: "q", Texts: names("-c --create")},
		{Phrase: "git restore", Family: "git restore --staged", Flags: names("--staged"), If: needs("--staged")},
		{Phrase: "git stash push|pop|apply", Family: "git stash", Facts: SwapsFiles, Letters: "q", Texts: names("-m"), Operands: NoOperands},
		{Phrase: "git stash", Facts: SwapsFiles, Letters: "q", Operands: NoOperands},
	}
}

func forgeForms() []Form {
	view := func(phrase, family, host string, repositoryOf func(operand string) string) Form {
		return Form{
			Phrase:   phrase,
			Family:   family,
			Facts:    UsesForge,
			Flags:    names("--comments --name-only --patch --log --log-failed --required --paginate --watch --exit-status"),
			Texts:    names("-R -q -L --repo --json --jq --limit --state --author --assignee --label --search --head --base --branch --workflow --status --job"),
			Operands: TextOperands,
			If:       func(u *Use) bool { return findsRepositories(u, host, repositoryOf) },
		}
	}
	return []Form{
		view("gh pr|issue|run|release|workflow view|list|status|diff|checks|watch", "gh reads", "github.com/", repositoryOfItem),
		view("gh repo view", "gh reads", "github.com/", func(operand string) string { return operand }),
		view("gh api", "gh reads", "github.com/", repositoryOfEndpoint), // with no field and no method, it sends a GET
		view("glab mr|issue|release view|list|diff", "glab reads", "gitlab.com/", repositoryOfItem),
	}
}

// findsRepositories notes the repositories that a call names. It refuses a path that
// may climb, a search of other repositories, and a filter that reads the environment.
func findsRepositories(u *Use, host string, repositoryOf func(string) string) bool {
	named := slices.Concat(u.values["-R"], u.values["--repo"])
	for _, operand := range u.operands {
		location, _, _ := strings.Cut(operand.Text, "?")
		if strings.Contains(location+"/", "./") || strings.ContainsAny(location, `%\`) {
			return false
		}
		named = append(named, repositoryOf(operand.Text))
	}
	for _, repository := range named {
		if repository != "" {
			u.Repositories = append(u.Repositories, host+strings.TrimPrefix(repository, "https://"+host))
		}
	}
	search := strings.ToLower(strings.Join(slices.Concat(u.values["--search"], u.values["--author"], u.values["--assignee"], u.values["--label"]), " "))
	searchesOthers := matchesAny(search, names("*repo:* *org:* *user:* *owner:*"))
	return !searchesOthers && isClosedFilter(strings.Join(slices.Concat(u.values["-q"], u.values["--jq"]), " "))
}

// repositoryOfItem returns "" for a number, a branch or a tag. What is no URL of a repository either is returned whole.
func repositoryOfItem(operand string) string {
	if !strings.ContainsAny(strings.TrimLeft(operand, "#!"), ":@#!") && strings.Count(operand, "/") < 2 {
		return ""
	}
	if parts := strings.Split(operand, "/"); strings.HasPrefix(operand, "https://github.com/") && len(parts) > 5 {
		return strings.Join(parts[:5], "/")
	}
	repository, _, _ := strings.Cut(operand, "/-/")
	return repository
}

// repositoryOfEndpoint returns "" where gh fills in the project's own, and "/" for an endpoint of no repository.
func repositoryOfEndpoint(operand string) string {
	parts := strings.Split(strings.TrimPrefix(operand, "/"), "/")
	switch {
	case len(parts) < 3 || parts[0] != "repos":
		return "/"
	case parts[1] == "{owner}" && parts[2] == "{repo}", parts[1] == ":owner" && parts[2] == ":repo":
		return ""
	}
	return parts[1] + "/" + parts[2]
}
