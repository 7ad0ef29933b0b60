package tasks

import (
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/shell"
)

// isRedirected reports whether the rest of a script may change which program a
// command starts, or which file and shell that program uses.
func isRedirected(script *shell.Script, index int) bool {
	for _, assign := range script.Assigns {
		if steersRunners(assign.Name) {
			return true
		}
	}
	return slices.ContainsFunc(script.Commands[:index], func(earlier *shell.Command) bool {
		return earlier.Name == "alias" || earlier.Name == "hash" && len(earlier.Args) > 2
	})
}

func steersRunners(variable string) bool {
	if isOneOf(variable, "PATH", "HOME", "XDG_CONFIG_HOME", "BASH_ENV", "MAKEFLAGS", "GNUMAKEFLAGS", "MAKEFILES") {
		return true
	}
	prefix, _, _ := strings.Cut(strings.ToLower(variable), "_")
	return isOneOf(prefix, "npm", "pnpm", "yarn", "bun") && !strings.EqualFold(variable, "npm_token")
}

// mayChange reports whether a redirect, or a command before the given one, may
// write a file of this base name. Redirects have no order, so each counts.
func mayChange(script *shell.Script, index int, name string) bool {
	for _, file := range script.Files {
		if file.Written && (mayName(file.Path, name) || strings.HasSuffix(file.Path.S, string([]byte{shell.Hole}))) {
			return true
		}
	}
	named := func(word shell.Word) bool { return mayName(word, name) }
	return slices.ContainsFunc(script.Commands[:index], func(earlier *shell.Command) bool {
		if onlyReads(earlier) {
			return false
		}
		return replacesFiles(earlier) || slices.ContainsFunc(earlier.Args, named) || slices.ContainsFunc(earlier.Foreign, named)
	})
}

func onlyReads(command *shell.Command) bool {
	if command.Name == "git" && len(command.Args) > 1 {
		return isOneOf(command.Args[1].S, "add", "status", "diff", "log", "show")
	}
	return isOneOf(command.Name,
		"cat", "head", "tail", "grep", "rg", "jq", "ls", "wc", "stat", "file", "diff", "test", "[", "echo", "printf", "cd",
	)
}

// mayName reports whether a word holds a file's name, or that of a file which a runner would prefer or obey.
func mayName(word shell.Word, name string) bool {
	related := []string{name, "makefile"}
	if name == "package.json" {
		related = []string{name, ".npmrc", ".yarnrc", "pnpm-workspace.yaml"}
	}
	text := strings.ToLower(word.S)
	return slices.ContainsFunc(related, func(file string) bool {
		if !word.Expands {
			return strings.Contains(text, strings.ToLower(file))
		}
		matches, _ := path.Match(path.Base(text), strings.ToLower(file))
		return matches || strings.Contains(text, "{")
	})
}

// replacesFiles reports whether a command may write files that it does not name.
func replacesFiles(command *shell.Command) bool {
	var verbs []string
	switch command.Name {
	case "patch", "tar", "unzip", "7z", "cpio", "rsync", "scp", "mv", "ln", "cmake", "configure":
		return true
	case "cp": // without options, it copies only the files that it names
		return slices.ContainsFunc(command.Args[1:], func(word shell.Word) bool { return strings.HasPrefix(word.S, "-") || !isLiteral(word) })
	case "git", "gh", "glab", "hg", "svn", "jj":
		verbs = []string{
			"checkout", "co", "switch", "pull", "merge", "rebase", "reset", "restore", "stash", "apply", "am", "cherry-pick", "revert",
			"clone", "update", "up", "bisect", "submodule", "worktree",
		}
	case "npm", "pnpm", "yarn", "bun":
		verbs = []string{"pkg", "set-script", "init", "create", "config", "set"}
	}
	return slices.ContainsFunc(command.Args[1:], func(word shell.Word) bool { return slices.Contains(verbs, word.S) })
}
