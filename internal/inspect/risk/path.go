package risk

import (
	"path"
	"strings"
)

// OfPath judges a path by its text alone; nothing is opened or resolved.
func OfPath(name string, place Place) Hints {
	return when(Sensitive(name), SensitivePath) | when(outside(name, place.Directory), OutsideProject)
}

func outside(name, directory string) bool {
	if strings.HasPrefix(name, "~") {
		return true
	}
	if !path.IsAbs(name) {
		if !strings.Contains(name, "..") {
			return false
		}
		name = directory + "/" + name
	}
	name = path.Clean(name)
	directory = path.Clean(directory)
	if harmlessDevice(name) {
		return false
	}
	return name != directory && !strings.HasPrefix(name, strings.TrimSuffix(directory, "/")+"/")
}

func harmlessDevice(name string) bool {
	switch name {
	case "/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/tty", "/dev/zero", "/dev/random", "/dev/urandom":
		return true
	}
	return strings.HasPrefix(name, "/dev/fd/")
}

// inEtc is true of /etc and what it holds, also under its real name on macOS.
func inEtc(name string) bool {
	if !path.IsAbs(name) {
		return false
	}
	name = strings.TrimPrefix(path.Clean(name), "/private")
	return name == "/etc" || strings.HasPrefix(name, "/etc/")
}

// Sensitive is true of credentials, and of files that decide what runs later.
func Sensitive(name string) bool {
	if !strings.ContainsAny(name, "./_") {
		return false
	}
	name = strings.ToLower(name)
	if inEtc(name) {
		return true
	}
	if strings.Contains(name, "/") && inSensitiveFolder(name) {
		return true
	}
	for part := range strings.SplitSeq(name, "/") {
		switch part {
		case ".ssh", ".aws", ".gnupg", ".kube", ".docker", ".azure", ".claude", ".codex", ".claude.json", ".mcp.json", ".env", ".envrc", ".netrc",
			".npmrc", ".pypirc", ".pgpass", ".git-credentials", ".gitconfig", ".bashrc", ".bash_profile", ".zshrc", ".zshenv", ".zprofile", ".profile",
			"authorized_keys", "id_rsa", "id_ed25519", "id_ecdsa", "id_dsa", "credentials.json", "keychains", "launchagents", "systemd":
			return true
		}
	}
	base := path.Base(name)
	switch path.Ext(base) {
	case ".pem", ".key", ".p12", ".pfx", ".jks", ".tfstate", ".env":
		return true
	default:
		return strings.HasPrefix(base, ".env.") && base != ".env.example" && base != ".env.sample"
	}
}

// inSensitiveFolder knows the places that take two parts of a path to name.
func inSensitiveFolder(name string) bool {
	for _, piece := range []string{".git/hooks", ".git/config", ".github/workflows", ".config/gh/", ".config/gcloud", "state/approvalbot"} {
		if strings.Contains(name, piece) {
			return true
		}
	}
	return false
}
