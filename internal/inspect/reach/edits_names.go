package reach

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"approvalbot/internal/inspect/glyph"
	"approvalbot/internal/inspect/risk"
)

// ordinaryHiddenFiles are the only names with a leading dot that edits cover.
// Nearly every tool keeps its settings under such a name, also those that we have not heard of.
var ordinaryHiddenFiles = []string{
	".gitignore", ".gitkeep", ".keep", ".dockerignore", ".prettierignore", ".eslintignore",
	".env.example", ".env.sample", ".env.template",
}

// guardedNames are patterns for the other files and folders that make something run by itself, in lower case.
var guardedNames = slices.Concat(guardedOfGit, guardedOfAgents, guardedOfEditors, guardedOfHookManagers, guardedOfCI, guardedOfRuntimes)

var (
	// No folder passes for a repository without HEAD. The hooks go by name, since core.hooksPath can point anywhere.
	guardedOfGit = []string{
		"head", "commondir", "gitdir", "packed-refs", "config.worktree", "*.git", "*gitconfig*",
		"githooks", "git-hooks", "git_hooks",
		"*.gitattributes", "applypatch-msg", "pre-applypatch", "post-applypatch", "pre-commit*", "pre-merge-commit", "prepare-commit-msg*",
		"commit-msg*", "post-commit*", "pre-rebase*", "post-checkout*", "post-merge*", "pre-push*", "post-rewrite*",
		"pre-receive", "proc-receive", "post-receive", "post-update", "reference-transaction", "push-to-checkout",
		"pre-auto-gc", "post-index-change", "sendemail-validate", "fsmonitor-watchman*",
	}
	guardedOfAgents = []string{
		"agents.md", "agents.*.md", "agent.md", "claude.md", "claude.*.md", "gemini.md", "qwen.md", "qwen.*.md",
		"crush.md", "warp.md", "codex.md", "context.md",
		"skill.md", "copilot-instructions.md", "*.instructions.md", "*.prompt.md", "*.agent.md", "*.chatmode.md", "*.mdc",
		"mcp.json", "mcp_config.json", "mcp-config.json", "*mcp_settings.json", "hooks.json", "managed-settings.json",
		"claude_desktop_config.json", "gemini-extension.json", "qwen-extension.json", "opencode.json*", "tui.json*", "crush.json",
	}
	guardedOfEditors = []string{
		"*.code-workspace", "*.sublime-project", "*.sublime-workspace", "*.sublime-build", "*.iml", "*.ipr", "*.iws",
		"devcontainer.json", "devfile.y*ml", "_vimrc", "_exrc", "session.vim", "rust-analyzer.toml", "xcshareddata", "xcuserdata",
	}
	guardedOfHookManagers = []string{
		"lefthook*", "husky.config.*", "simple-git-hooks.*", "lint-staged.config.*", "commitlint.config.*",
		"prek.toml", "hk.pkl", "captainhook.json", "grumphp.y*ml*", "rusty-hook.toml", "cog.toml",
	}
	guardedOfCI = []string{
		"jenkinsfile*", "*.jenkinsfile", "*gitlab-ci.y*ml", "azure-pipelines*", "bitbucket-pipelines.y*ml", "appveyor.y*ml",
		"cloudbuild*.y*ml", "cloudbuild*.json", "buildspec*.y*ml", "buildkite.y*ml", "codemagic.y*ml", "bitrise.y*ml", "codefresh.y*ml",
		"action.y*ml", "dangerfile*", "renovate.json*", "atlantis.y*ml", "netlify.toml", "vercel.json", "amplify.y*ml",
		"circle.y*ml", "wercker.y*ml", "buddy.y*ml", "screwdriver.y*ml", "zuul.y*ml", "zuul.d",
	}
	// These run when a shell enters the folder, or when an interpreter or an installed tool starts.
	guardedOfRuntimes = []string{
		"mise", "mise.toml", "mise.*.toml", "devbox.json", "devenv.nix", "flake.nix", "shell.nix", "rust-toolchain*",
		"node_modules", "venv", "site-packages", "pyvenv.cfg", "*.pth", "sitecustomize*", "usercustomize*",
	}
)

// OrdinaryName reports whether edits may cover a clean path from the project's root, as far as its name tells.
func OrdinaryName(name string) bool {
	if glyph.AnyHidden(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return false
	}
	name = FoldName(name)
	if risk.Sensitive(name) {
		return false
	}
	parts := strings.Split(name, "/")
	if slices.Contains(ordinaryHiddenFiles, path.Base(name)) {
		parts = parts[:len(parts)-1]
	}
	return !slices.ContainsFunc(parts, guardedPart)
}

func guardedPart(part string) bool {
	if part == "" || part[0] == '.' || foldsOnWindows(part) {
		return true
	}
	return slices.ContainsFunc(guardedNames, func(pattern string) bool {
		matched, _ := path.Match(pattern, part) // the patterns are constant and valid
		return matched
	})
}

// foldsOnWindows is true of a name that a mounted Windows disk may take for another, such as GIT~1 for .git.
func foldsOnWindows(part string) bool {
	return strings.ContainsAny(part, `\:~`) || strings.Trim(part, ". ") != part
}

// FoldName gives one spelling to all the names that some file system takes for the same.
func FoldName(name string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToUpper(r) // which makes an I of a dotless i
	}, norm.NFKC.String(name))
	return cases.Fold().String(visible)
}
