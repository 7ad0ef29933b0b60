package programs

import "slices"

// packages are the package managers of languages. Those of Node and of systems have files of their own.
func packages() []Program {
	return slices.Concat(nodePackages(), pythonPackages(), systemPackages(), []Program{
		{
			Names:   []string{"go"},
			Forms:   goForms,
			Traits:  Versioned | WordOptions,
			Options: valued("-C", "-tags", "-ldflags", "-gcflags", "-mod", "-modfile", "-exec"),
			Rules:   []Rule{installsOn("get", "mod download", "install *@*"), onPhrase(RemoteCode|Network, "run *@*"), erasingTask(), destroysOn("run|tool *migrate*|*goose* down|reset|drop")},
		},
		{
			Names:     []string{"cargo"},
			Forms:     cargoForms,
			Options:   valued("-C", "-Z", "--config", "--color"),
			Passwords: []Place{{After: "login"}},
			Rules: []Rule{
				installsOn("install|binstall|add|update|fetch", "+* install|add|update"),
				publishesOn("publish", "+* publish").lacking("-n"),
				publishesOn("owner").given("-a", "--add", "-r", "--remove"),
				publishesOn("release").given("-x", "--execute"),
				destroysOn("yank", "sqlx d* reset|drop", "sqlx migrate revert").lacking("--undo"),
				disruptsOn("uninstall"),
			},
		},
		{Names: []string{"rustup"}, Rules: []Rule{installsOn("install|update", "toolchain|component|target install|add"), disruptsOn("uninstall", "self|toolchain uninstall|remove")}},
		{Names: []string{"gem"}, Traits: Versioned, Rules: []Rule{installsOn("install|i|update"), publishesOn("push"), publishesOn("owner").given("-a", "--add", "-r", "--remove"), destroysOn("yank"), disruptsOn("uninstall")}},
		{
			Names:  []string{"bundle"},
			Traits: Versioned | VerbAnywhere,
			Verbs:  environmentVerbs(),
			Rules:  []Rule{installsOn("install|add|update")},
		},
		{Names: []string{"composer"}, Traits: Versioned, Rules: []Rule{installsOn("install|i|require|update|upgrade|reinstall|create-project", "global install|require|update"), erasingTask()}},
		{
			Names: []string{"dotnet"},
			Verbs: Verbs{{Names: []string{"nuget"}, Options: passwordOptions("-k", "--api-key", "-p")}, {Names: []string{"publish"}}, tidiesProject()}, // publish only fills a folder
			Rules: []Rule{
				installsOn("restore", "add package", "add * package", "tool|workload install|update"),
				publishesOn("nuget push"),
				destroysOn("nuget delete", "ef database drop", "ef database update 0"),
			},
		},
		{Names: []string{"nuget"}, Traits: WordOptions, Options: passwordOptions("-ApiKey", "-apikey"), Passwords: []Place{{After: "setapikey"}}, Rules: []Rule{installsOn("install|restore|update"), publishesOn("push"), destroysOn("delete")}},
		{Names: []string{"dart", "flutter"}, Rules: []Rule{installsOn("pub get|add|upgrade", "pub global activate"), publishesOn("pub publish").lacking("-n")}},
		{Names: []string{"pod"}, Rules: []Rule{installsOn("install|update"), publishesOn("trunk|repo push"), destroysOn("trunk delete|deprecate")}},
		{Names: []string{"cabal", "stack", "opam", "luarocks", "conan", "vcpkg"}, Rules: []Rule{installsOn("install"), publishesOn("upload|publish")}},
	})
}

func pythonPackages() []Program {
	return []Program{
		{Names: []string{"pip"}, Traits: Versioned, Rules: []Rule{installsOn("install|download"), disruptsOn("uninstall")}},
		{Names: []string{"pipx"}, Rules: []Rule{installsOn("install*|reinstall*|upgrade*|inject"), disruptsOn("uninstall*"), fetchesToolOn("run")}},
		{Names: []string{"uvx"}, Rules: []Rule{fetchesToolOn("*")}},
		{
			Names:   []string{"uv", "poetry", "pipenv", "hatch", "rye", "pixi"},
			Forms:   pythonForms,
			Traits:  Versioned | VerbAnywhere,
			Options: placeOptions("--directory", "-C").and(valued("--project")),
			Verbs:   environmentVerbs(Verb{Names: []string{"publish"}, Options: passwordOptions("-p", "-t", "-a")}),
			Rules: []Rule{
				installsOn("install|add|update|upgrade|sync", "pip|tool|python|self|global install|sync|upgrade|add|update"),
				fetchesToolOn("tool run"),
				publishesOn("publish|upload"),
				disruptsOn("pip|tool|python uninstall"),
			},
		},
		{
			Names:   []string{"conda", "mamba", "micromamba"},
			Options: placeOptions("--cwd"),
			Traits:  Versioned | VerbAnywhere,
			Verbs:   environmentVerbs(),
			Rules:   []Rule{installsOn("install|create|update|upgrade", "env create|update"), disruptsOn("remove|uninstall"), destroysOn("remove").given("--all"), destroysOn("env remove")},
		},
		{ // what these remove can be fetched or built again
			Names: []string{"nvm", "fnm", "volta", "sdk", "pre-commit", "lefthook", "coverage", "watchman", "swift", "ccache", "code", "cursor"},
			Rules: []Rule{disruptsOn("uninstall|erase", "package reset|purge-cache"), {With: []string{"--uninstall*"}, Earns: disrupts}, publishesOn("package-registry publish")},
		},
		{Names: []string{"twine"}, Options: passwordOptions("-p"), Rules: []Rule{publishesOn("upload")}},
	}
}

// environmentVerbs are the verbs of a program that runs commands in its environment, and more.
func environmentVerbs(more ...Verb) Verbs {
	// A verb after "help" is only its topic. A launch still counts, as "help" may be an unknown option's value.
	help := Verb{Names: []string{"help"}, Verbs: Verbs{launchInEnvironment()}}
	return append(more, launchInEnvironment(), help, tidiesProject())
}

// tidiesProject takes dependencies out of a project. An install brings them back, so it earns nothing.
func tidiesProject() Verb { return Verb{Names: []string{"remove", "rm", "uninstall", "prune"}} }

// placeOptions lists options whose value decides where a wrapped command runs.
func placeOptions(names ...string) Options {
	options := make(Options, len(names))
	for _, name := range names {
		options[name] = Value | Moves
	}
	return options
}

// fetchesToolOn holds where a phrase downloads a program and runs it.
func fetchesToolOn(phrases ...string) Rule {
	return Rule{Earns: RemoteCode | downloadsPackages, If: func(c *Call) bool { return c.saysAny(phrases...) }}
}
