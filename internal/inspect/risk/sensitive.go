package risk

import (
	"path"
	"slices"
	"strings"
)

// Sensitive is true of credentials, and of files that decide what runs later. It judges the name alone.
func Sensitive(name string) bool { return secrecyOf(name) != ordinary }

// A secrecy says what about a file deserves a hint.
type secrecy uint8

const (
	ordinary     secrecy = iota
	decidesRuns          // a change does; reading the project's own is everyday work
	holdsSecrets         // any use does
)

func secrecyOf(name string) secrecy {
	if !strings.ContainsAny(name, "./_") {
		return ordinary
	}
	name = withoutBackupEnding(strings.ToLower(strings.ToUpper(name))) // a disk that ignores case takes ſ for s
	if inEtc(name) || matchesWhole(name, "/proc/*/environ") {
		return holdsSecrets
	}
	found := ordinary
	var parent, last string
	for part := range strings.FieldsFuncSeq(name, separatesNames) {
		if part == "worktrees" && (last == ".claude" || last == ".codex" || last == ".cursor") && !strings.Contains(name, "..") {
			found = ordinary // agents keep whole checkouts there
		}
		parent = last
		last = part
		found = max(found, secrecyOfName(strings.TrimRight(part, "*")), secrecyInFolder(parent, part))
		if found == holdsSecrets {
			return found
		}
	}
	if isSecretFile(last) {
		return holdsSecrets
	}
	return found
}

// withoutBackupEnding returns the name of the file that a backup copies.
func withoutBackupEnding(name string) string {
	ending := path.Ext(name)
	if slices.Contains([]string{".bak", ".backup", ".old", ".orig", ".save"}, ending) {
		return strings.TrimSuffix(name, ending)
	}
	return strings.TrimSuffix(name, "~")
}

// separatesNames also splits {a,b} and HEAD:a, since each piece may name a file.
func separatesNames(r rune) bool { return r == '/' || r == ':' || r == '{' || r == ',' || r == '}' }

func matchesWhole(name, pattern string) bool {
	matched, _ := path.Match(pattern, name) // the patterns are constant and valid
	return matched
}

// inEtc is true of /etc and what it holds, also under its real name on macOS.
func inEtc(name string) bool {
	if !path.IsAbs(name) {
		return false
	}
	name = strings.TrimPrefix(path.Clean(name), "/private")
	return name == "/etc" || strings.HasPrefix(name, "/etc/")
}

// secrecyOfName knows files and folders wherever they lie. A shell's start-up files often export tokens.
func secrecyOfName(name string) secrecy {
	switch name {
	case ".ssh", ".aws", ".gnupg", ".kube", ".docker", ".azure", ".password-store", ".claude.json", ".mcp.json",
		".env", ".envrc", ".dev.vars", ".netrc", ".npmrc", ".pypirc", ".pgpass", ".my.cnf", ".vault-token", ".git-credentials", ".gitconfig",
		".bashrc", ".bash_profile", ".bash_login", ".zshrc", ".zshenv", ".zprofile", ".zlogin", ".profile", ".bash_history", ".zsh_history",
		"authorized_keys", "id_rsa", "id_ed25519", "id_ecdsa", "id_dsa", "credentials.json", ".credentials.json", "credentials.toml",
		".htpasswd", ".terraformrc", ".yarnrc.yml", "secrets.json", "secrets.toml", "secrets.yaml", "secrets.yml":
		return holdsSecrets
	case ".claude", ".codex", ".cursor", ".gemini", ".qwen", ".opencode", ".copilot", "opencode.json", "opencode.jsonc",
		".husky", ".githooks", ".pre-commit-config.yaml", "lefthook.yml", ".lefthook.yml", ".gitlab-ci.yml", ".circleci",
		"launchagents", "launchdaemons":
		return decidesRuns
	}
	return ordinary
}

// secrecyInFolder knows the places that take two parts of a path to name.
func secrecyInFolder(folder, name string) secrecy {
	switch folder + "/" + name {
	case ".git/config", ".config/gh", ".config/gcloud", "state/approvalbot",
		"library/keychains", ".cargo/credentials", ".codex/auth.json", ".codex/config.toml",
		".claude/settings.local.json", ".cursor/mcp.json", ".gemini/oauth_creds.json":
		return holdsSecrets
	case ".git/hooks", ".git/config.worktree",
		".github/workflows", ".github/actions", ".github/hooks",
		".vscode/tasks.json", ".vscode/settings.json",
		".config/systemd", "lib/systemd", "share/systemd", "run/systemd",
		".config/autostart", ".config/fish", ".config/git", ".config/opencode":
		return decidesRuns
	}
	return ordinary
}

// isSecretFile knows keys and environment files by their endings.
func isSecretFile(base string) bool {
	ending := path.Ext(base)
	switch ending {
	case ".pem", ".key", ".p12", ".pfx", ".p8", ".ppk", ".jks", ".keystore", ".tfstate", ".tfvars", ".kubeconfig", ".env":
		return true
	}
	variant, isEnvironment := strings.CutPrefix(base, ".env")
	if !isEnvironment || strings.IndexAny(variant, ".-_") != 0 {
		return false
	}
	lastWord := variant[strings.LastIndexAny(variant, ".-_")+1:]
	return !slices.Contains([]string{"example", "sample", "template", "dist"}, lastWord)
}
