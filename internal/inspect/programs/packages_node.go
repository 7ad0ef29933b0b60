package programs

import "strings"

// nodePackages are the package managers of Node, and their runners.
func nodePackages() []Program {
	runs := func(names ...string) Verb {
		return Verb{Names: names, Options: runnerOptions(), Wraps: &Wrapper{}}
	}
	// npm's exec downloads what the project lacks, as npx does. That of pnpm and yarn never does.
	exec := runs("exec", "x")
	exec.Rules = runnerRules()
	dlx := runs("dlx")
	dlx.Earns = RemoteCode | downloadsPackages
	return []Program{
		{Names: []string{"npm"}, Forms: nodeRunnerForms, Traits: Versioned, Options: nodeOptions().and(Options{"-w": Value | Moves, "-ws": Moves, "--workspaces": Moves}), Verbs: Verbs{exec, tidiesProject()}, Rules: nodeRules()},
		{Names: []string{"pnpm"}, Forms: nodeRunnerForms, Traits: Versioned, Options: nodeOptions().and(Options{"-w": Moves, "--workspace-root": Moves, "-r": Moves, "--recursive": Moves}), Verbs: Verbs{runs("exec"), dlx, tidiesProject()}, Rules: nodeRules()},
		{
			Names:   []string{"yarn"},
			Forms:   nodeRunnerForms,
			Options: nodeOptions(),
			Verbs:   Verbs{runs("exec"), dlx, tidiesProject()},
			Rules: append(nodeRules(),
				Rule{If: hasNoArguments, Earns: downloadsPackages},
				installsOn("global add|upgrade", "workspace * add|up|upgrade"),
				publishesOn("npm publish", "workspace * publish", "workspace * npm publish", "tag add|remove", "npm tag add|remove")),
		},
		{Names: []string{"npx", "bunx"}, Forms: nodeRunnerForms, Traits: WordOptions, Options: runnerOptions().and(nodeOptions()).and(Options{"-w": Value | Moves, "-ws": Moves, "--workspaces": Moves}), Wraps: &Wrapper{}, Rules: runnerRules()},
		{Names: []string{"pnpx"}, Traits: WordOptions, Options: runnerOptions(), Wraps: &Wrapper{}, Earns: RemoteCode | downloadsPackages},
		{Names: []string{"corepack"}, Rules: []Rule{installsOn("install|prepare|use|up")}},
	}
}

// bunVerbs are the words after bun that name no script.
func bunVerbs() Verbs {
	return Verbs{
		{Names: []string{"install", "i", "ci", "add", "update", "remove", "rm", "uninstall", "publish", "create", "init", "audit"}, Rules: nodeRules()},
		{Names: []string{"x"}, Options: runnerOptions(), Wraps: &Wrapper{}, Rules: runnerRules()},
	}
}

// runsRemoteModule holds where the script to run is a URL or a package.
func runsRemoteModule() Rule { return onPhrase(RemoteCode|Network, "run *://*|npm:*|jsr:*") }

func nodeOptions() Options {
	return placeOptions("--prefix", "--cwd", "--dir", "-C", "--filter", "-F", "--workspace").and(Options{"--registry": Value, "--otp": Password})
}

func runnerOptions() Options {
	return valued("-p", "--package").and(Options{"-c": Joins, "--call": Joins, "--shell-mode": Joins})
}

func nodeRules() []Rule {
	return []Rule{
		installsOn("install|i|ci|add|update|up|upgrade|clean-install|install-test|it", "audit fix"),
		fetchesToolOn("create *", "init *").butNot("init|create help").lacking("--scope", "--init-*"),
		destroysOn("create|init *").saying("--overwrite*", "--force"),
		publishesOn("publish|deprecate", "dist-tag|owner add|rm|remove", "access set|grant|revoke|public|restricted"),
		onPhrase(Destructive|Network, "unpublish", "token revoke", "org|team rm|destroy"),
		destroysOn("uninstall|remove|rm|un").given("-g", "--global"),
	}
}

func runnerRules() []Rule {
	offline := []string{"--no", "--no-install", "--offline"}
	runsSomething := func(c *Call) bool { return c.Wrapped != "" }
	return []Rule{
		{Without: offline, If: runsSomething, Earns: Installs},
		{With: []string{"-y", "--yes"}, Earns: RemoteCode | Network},
		{Without: offline, If: namesPackageVersion, Earns: RemoteCode | Network},
	}
}

// ProjectTool returns the tool that a runner such as npx takes from the project, if the project
// has it. Then nothing is downloaded, and the runner's own effects do not apply.
func (c *Call) ProjectTool() (name string, ok bool) {
	program := c.Program.Names
	isRunner := AnyMatches(program, "npx", "npm", "bun")
	if !isRunner || c.Wrapped == "" || c.Joined() || namesPackageVersion(c) || c.hasNamed([]string{"-p", "--package"}) {
		return "", false
	}
	return c.Wrapped, true
}

// effectsOfNamedTool judges "pnpm prisma migrate reset". These managers take a word that is
// neither their verb nor a script for a tool of the project.
func (c *Call) effectsOfNamedTool() Effects {
	if !runsToolsByName(c.Program) || c.Wraps != nil {
		return 0
	}
	name, ok := c.FirstOperand()
	if !ok || len(c.Verbs) > 0 && !c.saysPhrase("run") {
		return 0
	}
	if name.Text == "run" {
		name.Arg++
	}
	if name.Arg+1 >= len(c.Args) {
		return 0
	}
	tool := Match(c.Args[name.Arg:])
	if tool.Has(TakesPaths) { // "pnpm unlink" is not the system's unlink
		return 0
	}
	return tool.listedEffects() & (Destructive | Publishes)
}

func runsToolsByName(program *Program) bool { return AnyMatches(program.Names, "pnpm", "yarn", "bun") }

func hasNoArguments(c *Call) bool { return len(c.Args) == 1 }

// namesPackageVersion is true of tool@2 and of a URL, but not of @scope/tool.
func namesPackageVersion(c *Call) bool {
	name := strings.TrimPrefix(c.Wrapped, "@")
	return strings.ContainsAny(name, "@:")
}
