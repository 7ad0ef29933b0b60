package filenames_test

import (
	"testing"

	"approvalbot/internal/inspect/filenames"
)

func TestMeanings(t *testing.T) {
	for want, paths := range map[filenames.Meaning][]string{
		filenames.Ordinary: {
			"", "src/a.go", "HEAD", "node_modules/a", ".env.example", "lefthook", "/src/lefthook-fork/a.go", "src/hooks/post-list.ts",
			".gemini/worktrees/w/a.go", ".qwen/worktrees/w/a.go", ".opencode/worktrees/w/a.go",
		},
		filenames.DecidesRuns: {
			"lefthook.yaml", ".config/lefthook-local.toml", "Jenkinsfile", "ci/JENKINSFILE", "mise.toml", ".mise.local.toml", ".vscode/mcp.json",
			".devcontainer/setup.sh", "scripts/hooks/pre-push", ".travis.yml", ".qwen/worktrees/w/mise.toml",
		},
		filenames.Settings:     {".github/workflows/ci.yml", ".gemini/settings.json", ".gemini/worktrees/../settings.json", ".git/hooks/pre-push"},
		filenames.HoldsSecrets: {".env", ".ENV.local", "a/site.pem.bak", "~/.ſſh/config", "HEAD:.env", "/private/etc/hosts", ".gemini/worktrees/w/.env"},
	} {
		for _, name := range paths {
			if got := filenames.Of(name); got != want {
				t.Errorf("Of(%q) = %d, want %d", name, got, want)
			}
			if want != filenames.Ordinary && filenames.Editable(name) {
				t.Errorf("edits cover %q", name)
			}
		}
	}
}

func TestKindsOfFiles(t *testing.T) {
	for kind, test := range map[string]struct {
		is      func(string) bool
		yes, no []string
	}{
		"sensitive": {filenames.Sensitive, []string{".env", ".husky/pre-commit"}, []string{"mise.toml", "Jenkinsfile"}},
		"program":   {filenames.IsProgram, []string{"db/up.SQL", "a.sh", "main.tf"}, []string{"app.db", "a.log", "a.json", "sh", ""}},
		"vital":     {filenames.IsVital, []string{".git", "a/.git/HEAD", ".git/refs/heads/a", "/dev/mapper/a", "/boot/a"}, []string{".git/index.lock", "a.git", "/dev/null"}},
		"store":     {filenames.IsStore, []string{"node_modules", ".ruff_cache"}, []string{".claude"}},
		"checkout":  {filenames.InCheckouts, []string{"/home/dev/.local/share/opencode/worktree/1f/w"}, []string{"/home/dev/.local/share/opencode"}},
	} {
		for want, paths := range map[bool][]string{true: test.yes, false: test.no} {
			for _, name := range paths {
				if test.is(name) != want {
					t.Errorf("%q is %s: got %t, want %t", name, kind, !want, want)
				}
			}
		}
	}
}
