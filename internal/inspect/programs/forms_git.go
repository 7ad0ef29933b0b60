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
		"--merges --no-merges --first-parent --left-right --cherry-pick --count --branches --remotes --tags --not"
	return reading(
		Form{Phrase: "git status", Letters: "bsu", Flags: names("--short --branch --porcelain= --untracked-files= --ignored")},
		Form{Phrase: "git status", Facts: Ungrouped, Flags: names("-s -sb --short --porcelain -uno -uall")},
		Form{Phrase: "git diff", Letters: "bpw", Flags: names(diffFlags)},
		Form{
			Phrase:  "git log|show|rev-list",
			Facts:   Counts,
			Letters: "ipsw",
			Flags:   names(diffFlags + logFlags),
			Texts:   names("-n -S -G --max-count --skip --since --until --after --before --author --grep"),
			If:      checksNoSignature,
		},
		Form{Phrase: "git blame", Letters: "lsw", Flags: names("--porcelain --date="), Texts: names("-L")},
		Form{Phrase: "git rev-parse", Letters: "q", Flags: names("--abbrev-ref --short= --verify --show-toplevel --git-dir --git-common-dir --is-inside-work-tree")},
		Form{Phrase: "git cat-file", Letters: "epst"},
		Form{Phrase: "git shortlog", Letters: "ens", Flags: names("--all --no-merges")},
		Form{Phrase: "git merge-base", Flags: names("--is-ancestor")},
		Form{Phrase: "git describe", Flags: names("--tags --always --abbrev=")},
		Form{Phrase: "git ls-files", Letters: "cdmos", Flags: names("--cached --modified --others --exclude-standard --error-unmatch")},
		Form{Phrase: "git ls-tree", Letters: "dlrt", Flags: names("--name-only")},
		Form{Phrase: "git check-ignore", Letters: "qv"},
		Form{Phrase: "git grep", Facts: Descends, Letters: "cEFiIlnw", Texts: names("-e -A -B -C"), Operands: PatternThenPaths},
		Form{
			Phrase:   "git branch",
			Letters:  "arv",
			Flags:    names("--show-current --all --remotes --list --merged --no-merged"),
			Texts:    names("--contains"),
			Operands: NoOperands, // one would name a branch to create
		},
		Form{Phrase: "git tag", Letters: "l", Flags: names("--list"), Operands: NoOperands},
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
		{Phrase: "git add", Letters: "ANnuv", Flags: names("--all --update --intent-to-add --dry-run")},
		{Phrase: "git commit", Letters: "aqs", Flags: names("--all --quiet --signoff --allow-empty"), Texts: names("-m --message"), If: needs("-m", "--message")},
		{Phrase: "git checkout", Family: "git checkout -b", Facts: SwapsFiles, Letters: "q", Texts: names("-b"), If: needs("-b")},
		{Phrase: "git switch", Facts: SwapsFiles, Letters: "q", Texts: names("-c --create")},
		{Phrase: "git restore", Family: "git restore --staged", Flags: names("--staged"), If: needs("--staged")},
		{Phrase: "git stash push|pop|apply", Family: "git stash", Facts: SwapsFiles, Letters: "q", Texts: names("-m"), Operands: NoOperands},
		{Phrase: "git stash", Facts: SwapsFiles, Letters: "q", Operands: NoOperands},
	}
}

func forgeForms() []Form {
	view := func(phrase, family string) Form {
		return Form{
			Phrase:   phrase,
			Family:   family,
			Flags:    names("--comments --name-only --patch --log --log-failed --required --paginate --watch --exit-status"),
			Texts:    names("-R -q -L --repo --json --jq --limit --state --author --assignee --label --search --head --base --branch --workflow --status --job"),
			Operands: TextOperands,
			If:       staysOnForge,
		}
	}
	return []Form{
		view("gh pr|issue|run|release|repo|workflow view|list|status|diff|checks|watch", "gh reads"),
		view("gh api", "gh reads"), // with no field and no method, it sends a GET
		view("glab mr|issue|release view|list|diff", "glab reads"),
	}
}

// staysOnForge refuses a word that could name another host, and a filter that reads the environment.
func staysOnForge(u *Use) bool {
	repositories := slices.Concat(u.values["-R"], u.values["--repo"])
	if slices.ContainsFunc(repositories, namesHost) || !everyOperand(isOnForge)(u) {
		return false
	}
	return isClosedFilter(strings.Join(slices.Concat(u.values["-q"], u.values["--jq"]), " "))
}

// namesHost is true of a repository that is more than owner/name.
func namesHost(repository string) bool {
	return strings.Count(repository, "/") > 1 || strings.ContainsAny(repository, ":@")
}

// isOnForge is true of a number, a branch, a repository or an API path.
func isOnForge(operand string) bool {
	operand = strings.TrimPrefix(operand, "https://github.com/")
	isAPIPath := matchesAny(strings.TrimPrefix(operand, "/"), names("repos/* orgs/* users/* search/*"))
	return !namesHost(operand) || isAPIPath && !strings.Contains(operand, "://")
}
