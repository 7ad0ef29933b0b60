package risk

import (
	"slices"
	"strings"

	"approvalbot/internal/inspect/shell"
)

type arguments []string

func (a arguments) has(words ...string) bool {
	return slices.ContainsFunc(a, func(arg string) bool { return slices.Contains(words, arg) })
}

func (a arguments) hasPrefix(prefixes ...string) bool {
	return slices.ContainsFunc(a, func(arg string) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(arg, p) })
	})
}

// short reports whether a group of short options holds one of the letters.
func (a arguments) short(letters string) bool {
	return slices.ContainsFunc(a, func(arg string) bool {
		return len(arg) > 1 && arg[0] == '-' && arg[1] != '-' && strings.ContainsAny(arg, letters)
	})
}

// verb returns the first operand, past the options that take a value.
func (a arguments) verb(valued ...string) string {
	for i, arg := range a {
		if !strings.HasPrefix(arg, "-") && (i == 0 || !slices.Contains(valued, a[i-1])) {
			return arg
		}
	}
	return ""
}

// TakesPaths is true of programs whose operands are all files.
func TakesPaths(name string) bool {
	switch name {
	case "rm", "rmdir", "unlink", "shred", "truncate", "mv", "cp", "ln", "install", "touch", "mkdir", "chmod", "chown", "chgrp",
		"cat", "tee", "ls", "cd", "dd", "find", "tar", "source", ".":
		return true
	}
	return false
}

// Dials is true of programs whose operands name hosts.
func Dials(name string) bool {
	switch name {
	case "ssh", "autossh", "scp", "sftp", "mosh", "ftp", "lftp", "telnet", "ping", "dig", "nslookup", "host", "whois", "traceroute", "nmap",
		"rclone", "grpcurl":
		return true
	}
	return shell.Fetches(name)
}

// Queries is true of database clients, which run their input.
func Queries(name string) bool {
	switch name {
	case "psql", "mysql", "mariadb", "sqlite3", "sqlcmd", "mongosh", "mongo", "redis-cli", "clickhouse-client":
		return true
	}
	return false
}

func ofProgram(name string, args arguments) Hints {
	switch name {
	case "sudo", "doas", "su", "pkexec", "run0", "runuser", "chroot", "nsenter", "mount", "umount", "setcap", "modprobe", "insmod",
		"iptables", "nft", "ufw", "useradd", "usermod", "passwd", "chpasswd", "visudo":
		return Privileged
	case "rm", "rmdir", "unlink", "shred", "truncate", "wipefs", "fdisk", "parted", "mkswap", "blkdiscard", "dropdb", "userdel",
		"kill", "killall", "pkill", "shutdown", "reboot", "poweroff", "halt", "mkfs":
		return Destructive
	case "dd":
		return when(args.hasPrefix("of="), Destructive)
	case "find":
		return when(args.has("-delete"), Destructive)
	case "crontab":
		return when(args.short("r"), Destructive)
	case "chmod":
		return when(args.short("R"), Destructive) | when(args.hasPrefix("u+s", "g+s", "+s", "475", "275"), Privileged)
	case "chown", "chgrp":
		return when(args.short("R"), Destructive) | when(args.hasPrefix("root"), Privileged)
	case "systemctl", "launchctl", "service":
		return when(args.has("stop", "disable", "mask", "kill", "unload", "reboot", "poweroff"), Destructive)
	case "rsync":
		remote := slices.ContainsFunc(args, func(arg string) bool { return arg != "" && arg[0] != '-' && strings.Contains(arg, ":") })
		return when(remote, Network) | when(args.hasPrefix("--del", "--remove-source"), Destructive)
	case "git":
		return ofGit(args)
	case "docker", "podman", "nerdctl", "docker-compose":
		return ofContainers(args)
	case "kubectl", "oc", "helm", "terraform", "tofu", "pulumi", "aws", "gcloud", "gsutil", "az", "gh", "glab", "fly", "flyctl", "heroku", "vercel", "wrangler":
		return Network | when(args.has("rm", "rb", "uninstall", "drain", "-destroy", "DELETE") || args.hasPrefix("delete", "destroy", "terminate"), Destructive)
	}
	if Queries(name) {
		return when(slices.ContainsFunc(args, Erases), Destructive) | when(args.hasPrefix("-h", "--host", "postgres", "mongodb", "redis://"), Network)
	}
	if Dials(name) {
		return Network | when(args.has("DELETE", "-XDELETE"), Destructive)
	}
	return ofPackages(name, args) | when(strings.HasPrefix(name, "mkfs."), Destructive)
}

// Erases reports whether a database statement removes data.
func Erases(statement string) bool {
	for part := range strings.SplitSeq(statement, ";") {
		first, _, _ := strings.Cut(strings.TrimSpace(part), " ")
		if len(first) <= 8 && slices.Contains([]string{"DROP", "TRUNCATE", "DELETE", "FLUSHALL", "FLUSHDB"}, strings.ToUpper(first)) {
			return true
		}
	}
	return false
}

func ofGit(args arguments) Hints {
	switch args.verb("-C", "-c", "--git-dir", "--work-tree") {
	case "push":
		return Network | when(args.short("fd") || args.hasPrefix("--force", "--delete", "--mirror", "--prune", "+", ":"), Destructive)
	case "clone", "fetch", "pull", "ls-remote":
		return Network
	case "reset":
		return when(args.has("--hard"), Destructive)
	case "clean":
		return when(!args.short("n") && !args.has("--dry-run"), Destructive)
	case "checkout", "switch":
		return when(args.has("--", ".", "-f", "--force", "--discard-changes"), Destructive)
	case "restore":
		return when(!args.has("--staged") || args.has("--worktree"), Destructive)
	case "branch", "tag":
		return when(args.short("Dd") || args.has("--delete"), Destructive)
	case "stash", "reflog":
		return when(args.has("drop", "clear", "expire", "delete"), Destructive)
	case "rm", "filter-branch", "filter-repo":
		return Destructive
	}
	return 0
}

func ofContainers(args arguments) Hints {
	escapes := args.has("--privileged", "--pid=host") || args.hasPrefix("--cap-add", "/:/", "/var/run/docker.sock")
	return when(escapes, Privileged) | when(args.has("pull", "push", "login"), Network) |
		when(args.has("rm", "rmi", "prune", "kill") || args.has("down") && args.has("-v", "--volumes"), Destructive)
}

func ofPackages(name string, args arguments) Hints {
	const install = DependencyInstall | Network
	verb := args.verb("--prefix", "--cwd", "--dir", "-C", "--filter", "--workspace")
	switch strings.TrimRight(name, "0123456789.") {
	case "python":
		return when(args.has("-m") && args.has("pip") && args.has("install"), install)
	case "npx", "bunx", "pnpx":
		return DependencyInstall | when(args.has("-y", "--yes") || strings.Contains(verb, "@"), RemoteCode|Network)
	case "uvx":
		return RemoteCode | install
	case "go", "deno":
		return when(verb == "get" || verb == "install" || args.has("download"), install) |
			when(verb == "run" && slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "@") || strings.Contains(arg, "://") }), RemoteCode|Network)
	case "pacman":
		return when(args.short("S"), install) | when(args.short("R"), Destructive)
	case "dpkg", "rpm":
		return when(args.short("iU"), DependencyInstall)
	case "npm", "pnpm", "yarn", "bun", "pip", "pipx", "uv", "poetry", "pipenv", "conda", "mamba", "micromamba", "cargo", "gem", "bundle",
		"composer", "apt", "apt-get", "dnf", "yum", "zypper", "apk", "brew", "snap", "dotnet", "twine":
		if verb == "pip" || verb == "tool" || verb == "global" {
			verb = args[slices.Index(args, verb)+1:].verb()
		}
		switch verb {
		case "install", "i", "ci", "add", "update", "upgrade", "sync", "require", "groupinstall", "reinstall":
			return install
		case "":
			return when(name == "yarn" && len(args) == 0, install)
		case "dlx":
			return RemoteCode | install
		case "publish", "upload", "push":
			return Network
		case "purge", "autoremove", "unpublish":
			return Destructive
		}
	}
	return 0
}
