package programs

// systemPackages are the package managers of operating systems.
func systemPackages() []Program {
	simulates := []string{"-s", "--simulate", "--just-print", "--assumeno"}
	return []Program{
		{
			Names: []string{"apt", "apt-get", "aptitude", "nala", "dnf", "microdnf", "yum", "zypper", "apk", "pkg", "opkg", "port", "snap", "flatpak", "choco", "winget", "scoop"},
			// The version is that of dnf5.
			Traits: Versioned,
			Rules: []Rule{
				installsOn("install|in|add|reinstall|groupinstall|localinstall|update|up|upgrade|*-upgrade|dup|downgrade|refresh|build-dep", "group install").lacking(simulates...),
				destroysOn("remove|rm|erase|del|delete|uninstall|purge|autoremove|autopurge|groupremove", "group remove", "history undo|rollback").lacking(simulates...),
			},
		},
		{
			Names: []string{"brew"},
			Rules: []Rule{
				installsOn("install|reinstall|update|upgrade|bundle", "tap *", "cask install").butNot("bundle check|list|dump").lacking("-n"),
				disruptsOn("uninstall|remove|rm|autoremove|untap", "cask uninstall").lacking("-n"),
				destroysOn("bundle cleanup", "uninstall|remove|rm").given("-f", "--force", "--zap"),
			},
		},
		{
			Names: []string{"pacman", "yay", "paru"},
			Rules: []Rule{
				{With: []string{"-S", "--sync", "-U", "--upgrade"}, Without: []string{"-s", "--search", "-i", "--info", "-l", "-g", "-p", "--print"}, Earns: downloadsPackages},
				{With: []string{"-R", "--remove"}, Without: []string{"-p", "--print"}, Earns: Destructive},
			},
		},
		{
			Names: []string{"dpkg"},
			Rules: []Rule{
				{With: []string{"-i", "--install"}, Earns: Installs},
				{With: []string{"-r", "--remove", "-P", "--purge"}, Without: []string{"--dry-run", "--simulate", "--no-act"}, Earns: Destructive},
			},
		},
		{
			Names: []string{"rpm"},
			Rules: []Rule{
				{With: []string{"-i", "--install", "-U", "--upgrade"}, Without: []string{"-q", "--query", "--test"}, Earns: Installs},
				{With: []string{"-e", "--erase"}, Without: []string{"--test"}, Earns: Destructive},
			},
		},
		{
			Names: []string{"nix-env"},
			Rules: []Rule{
				{With: []string{"-i", "--install", "-u", "--upgrade"}, Earns: downloadsPackages},
				{With: []string{"-e", "--uninstall", "--delete-generations"}, Without: []string{"--dry-run"}, Earns: Destructive},
			},
		},
		{Names: []string{"nix-collect-garbage"}, Rules: []Rule{{With: []string{"-d", "--delete-*"}, Without: []string{"--dry-run"}, Earns: Destructive}}},
	}
}
