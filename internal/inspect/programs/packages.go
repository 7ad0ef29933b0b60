package programs

import "strings"

// packages are the package managers.
func packages() []Program {
	location := valued("--prefix", "--cwd", "--dir", "-C", "--filter", "--workspace")
	// A verb after "help" is only its topic. A launch still counts, as "help" may be an unknown option's value.
	help := Verb{Names: []string{"help"}, Verbs: Verbs{launchInEnvironment()}}
	return []Program{
		{
			Names:   []string{"npm", "pnpm", "pip", "pipx", "mamba", "micromamba", "gem", "composer", "apt", "apt-get", "dnf", "yum", "zypper", "apk", "brew", "snap", "dotnet"},
			Traits:  Versioned,
			Options: location,
			Verbs:   packageVerbs(),
		},
		{Names: []string{"yarn"}, Options: location, Verbs: packageVerbs(), Rules: []Rule{{If: hasNoArguments, Earns: downloadsPackages}}},
		{
			Names:   []string{"uv", "poetry", "pipenv", "conda", "bundle"},
			Traits:  Versioned | VerbAnywhere,
			Options: valued("--directory", "--project").and(location),
			Verbs:   packageVerbs(launchInEnvironment(), help),
		},
		{Names: []string{"cargo"}, Options: location, Verbs: packageVerbs(), Passwords: []Place{{After: "login"}}},
		{Names: []string{"twine"}, Options: Options{"-p": Password}, Verbs: packageVerbs()},
		{
			Names:   []string{"npx", "bunx", "pnpx"},
			Traits:  WordOptions,
			Options: location,
			Earns:   Installs,
			Rules: []Rule{
				{With: []string{"-y", "--yes"}, Earns: RemoteCode | Network},
				{If: namesPackageVersion, Earns: RemoteCode | Network},
			},
		},
		{Names: []string{"uvx"}, Earns: RemoteCode | downloadsPackages},
		{
			Names:   []string{"go"},
			Traits:  Versioned | WordOptions,
			Options: valued("-C"),
			Verbs: Verbs{
				{Names: []string{"get", "install"}, Earns: downloadsPackages},
				{Names: []string{"mod"}, Verbs: Verbs{{Names: []string{"download"}, Earns: downloadsPackages}}},
				{Names: []string{"run"}, Rules: []Rule{runsRemoteModule()}},
			},
		},
		{Names: []string{"pacman"}, Rules: []Rule{{With: []string{"-S"}, Earns: downloadsPackages}, {With: []string{"-R"}, Earns: Destructive}}},
		{Names: []string{"dpkg", "rpm"}, Rules: []Rule{{With: []string{"-i", "-U"}, Earns: Installs}}},
	}
}

// packageVerbs are the verbs that package managers share, and more.
func packageVerbs(more ...Verb) Verbs {
	verbs := append(Verbs{
		{Names: []string{"install", "i", "ci", "add", "update", "upgrade", "sync", "require", "groupinstall", "reinstall"}, Earns: downloadsPackages},
		{Names: []string{"dlx"}, Earns: RemoteCode | downloadsPackages},
		{Names: []string{"publish", "upload", "push"}, Earns: Network},
		{Names: []string{"purge", "autoremove", "unpublish"}, Earns: Destructive},
	}, more...)
	return append(verbs, Verb{Names: []string{"pip", "tool", "global"}, Verbs: verbs})
}

func runsRemoteModule() Rule {
	return Rule{Words: []string{"*@*", "*://*"}, Earns: RemoteCode | Network}
}

func hasNoArguments(c *Call) bool { return len(c.Args) == 1 }

func namesPackageVersion(c *Call) bool {
	operand, _ := c.FirstOperand()
	return strings.Contains(operand.Text, "@")
}
