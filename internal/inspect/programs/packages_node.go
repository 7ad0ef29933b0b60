package programs

import (
	"slices"
	"strings"
)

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
		{Names: []string{"npm"}, Forms: nodeRunnerForms, Traits: Versioned, Options: npmOptions(), Verbs: Verbs{exec, tidiesProject()}, Rules: nodeRules()},
		{Names: []string{"pnpm"}, Forms: nodeRunnerForms, Traits: Versioned, Options: pnpmOptions(), Verbs: Verbs{runs("exec"), dlx, tidiesProject()}, Rules: nodeRules()},
		{
			Names:   []string{"yarn", "yarnpkg"},
			Forms:   nodeRunnerForms,
			Options: nodeOptions().and(managerOptions("--cwd")),
			Verbs:   Verbs{runs("exec"), dlx, tidiesProject()},
			Rules: append(nodeRules(),
				Rule{If: hasNoArguments, Earns: downloadsPackages},
				installsOn("global add|upgrade", "workspace * add|up|upgrade"),
				publishesOn("npm publish", "workspace * publish", "workspace * npm publish", "tag add|remove", "npm tag add|remove")),
		},
		{Names: []string{"npx", "bunx"}, Forms: nodeRunnerForms, Traits: WordOptions, Options: runnerOptions().and(nodeOptions()).and(Options{"-w": Value | Moves, "-ws": Moves, "--workspaces": Moves}), Wraps: &Wrapper{}, Rules: runnerRules()},
		{Names: []string{"pnpx"}, Traits: WordOptions, Options: runnerOptions(), Wraps: &Wrapper{}, Earns: RemoteCode | downloadsPackages},
		{
			Names: []string{"corepack"},
			Wraps: &Wrapper{},
			Verbs: Verbs{wrapsNothing("install", "prepare", "use", "up", "enable", "disable", "pack", "cache", "hydrate")},
			Rules: []Rule{installsOn("install|prepare|use|up")},
		},
		{
			Names:   []string{"dotenv", "env-cmd"},
			Options: valued("-e", "-f", "-p", "-v", "--file").and(Options{"-c": Value | Optional}),
			Wraps:   &Wrapper{},
			Verbs:   Verbs{{Names: []string{"run"}, Wraps: &Wrapper{}}, wrapsNothing("get", "set", "unset", "list")},
		},
	}
}

// wrapsNothing lists a wrapper's own verbs, whose operands are no command.
func wrapsNothing(names ...string) Verb { return Verb{Names: names, Wraps: &Wrapper{OnlyMarked: true}} }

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

func npmOptions() Options {
	return nodeOptions().and(managerOptions("--prefix", "-C")).and(selectors("-w", "--workspace")).
		and(Options{"-ws": Moves, "--ws": Moves, "--workspaces": Moves}).
		and(incidental(Value, "--omit --include --access --tag --preid -m --message"))
}

func pnpmOptions() Options {
	return nodeOptions().and(managerOptions("--dir", "-C")).and(selectors("--filter", "-F")).and(placeOptions("--filter-prod")).
		and(Options{"-w": Moves, "--workspace-root": Moves, "-r": Moves, "--recursive": Moves}).
		and(incidental(Value, "--reporter --access --tag"))
}

// managerOptions returns the options that package managers share, with those that name the folder to start from.
func managerOptions(directories ...string) Options {
	options := incidental(0, "-s --silent -q --quiet --verbose --json --if-present --color --no-color --no-progress --foreground-scripts --bun "+
		"--ignore-scripts --no-audit --no-fund --legacy-peer-deps --prefer-offline --offline --force --no-save --production --prod "+
		"--frozen-lockfile --no-frozen-lockfile --immutable --no-git-tag-version --no-git-checks --provenance --dry-run").
		and(incidental(Value, "--loglevel --registry")).and(incidental(Password, "--otp"))
	for _, name := range directories {
		options[name] = Value | Directory | Moves
	}
	return options
}

// incidental lists options that do not change which task a runner runs.
func incidental(kind Kind, list string) Options {
	options := Options{}
	for name := range strings.FieldsSeq(list) {
		options[name] = kind | Incidental
	}
	return options
}

func selectors(long, short string) Options {
	return Options{long: Value | Moves | Selects, short: Value | Moves | Selects}
}

// Words returns the call's verbs and operands, in order.
func (c *Call) Words() []Part {
	return slices.DeleteFunc(slices.Clone(c.Parts), func(part Part) bool { return part.Role != Operand && part.Role != VerbName })
}

// ScriptName returns the word that a package manager takes for a script, unless it is one of the manager's own verbs.
// After "run" it is none of those.
func (c *Call) ScriptName() (name Part, afterRun, ok bool) {
	words := c.Words()
	if _, selects := c.YarnWorkspace(); selects {
		words = words[2:]
	}
	spellings := "run"
	switch c.Program.Names[0] {
	case "npm":
		spellings = "run|run-script|rum|urn"
	case "pnpm":
		spellings = "run|run-script"
	}
	afterRun = len(words) > 0 && isChoice(words[0].Text, spellings)
	if afterRun {
		words = words[1:]
	}
	if len(words) == 0 {
		return Part{}, afterRun, false
	}
	return words[0], afterRun, true
}

// YarnWorkspace returns the package that "yarn workspace NAME" selects.
func (c *Call) YarnWorkspace() (name Part, ok bool) {
	words := c.Words()
	if c.Program.Names[0] != "yarn" || len(words) < 2 || words[0].Text != "workspace" {
		return Part{}, false
	}
	return words[1], true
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
		disruptsOn("uninstall|remove|rm|un").given("-g", "--global"),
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
	name, _, ok := c.ScriptName()
	if !ok || name.Role == VerbName || name.Arg+1 >= len(c.Args) {
		return 0
	}
	tool := Match(c.Args[name.Arg:])
	if tool.Has(TakesPaths) { // "pnpm unlink" is not the system's unlink
		return 0
	}
	return tool.listedEffects() & (Destructive | disrupts | Publishes | sends)
}

func runsToolsByName(program *Program) bool { return AnyMatches(program.Names, "pnpm", "yarn", "bun") }

func hasNoArguments(c *Call) bool { return len(c.Args) == 1 }

// namesPackageVersion is true of tool@2 and of a URL, but not of @scope/tool.
func namesPackageVersion(c *Call) bool {
	name := strings.TrimPrefix(c.Wrapped, "@")
	return strings.ContainsAny(name, "@:")
}
