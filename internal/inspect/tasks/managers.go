package tasks

import (
	"slices"
	"strings"

	"approvalbot/internal/inspect/shell"
	"approvalbot/internal/shellquote"
)

// Options that do not change which script runs.
var (
	quietOptions = []string{
		"-s", "--silent", "-q", "--quiet", "--verbose", "--if-present", "--color", "--no-color", "--no-progress",
		"--foreground-scripts", "--bun",
	}
	installOptions = []string{
		"--no-audit", "--no-fund", "--legacy-peer-deps", "--prefer-offline", "--offline", "--force", "--no-save", "--production",
		"--no-git-tag-version", "--provenance",
	}
	valuedOptions = []string{"--loglevel", "--reporter", "--omit", "--include", "--access", "--tag", "--otp", "--registry"}
)

// A manager's own verbs win over scripts of the same name.
var (
	pnpmVerbs = []string{
		"access", "add", "adduser", "approve-builds", "audit", "bin", "bugs", "c", "cache", "cat-file", "cat-index", "ci",
		"completion", "config", "create", "dedupe", "deploy", "deprecate", "dist-tag", "dlx", "docs", "doctor", "edit", "env",
		"exec", "fetch", "find", "find-hash", "get", "help", "home", "i", "ignored-builds", "import", "info", "init", "install",
		"install-test", "it", "la", "licenses", "link", "list", "ll", "ln", "login", "logout", "ls", "outdated", "owner", "pack",
		"patch", "patch-commit", "patch-remove", "ping", "pkg", "prefix", "profile", "prune", "publish", "rb", "rebuild", "remove",
		"repo", "rm", "root", "s", "se", "search", "self-update", "server", "set", "set-script", "setup", "show", "star", "stars",
		"store", "team", "token", "un", "uni", "uninstall", "unlink", "unpublish", "unstar", "up", "update", "upgrade", "v",
		"version", "view", "whoami", "why", "xmas",
	}
	yarnVerbs = []string{
		"access", "add", "audit", "autoclean", "bin", "cache", "check", "config", "constraints", "create", "dedupe", "dlx", "exec",
		"explain", "generate-lock-entry", "global", "help", "import", "info", "init", "install", "licenses", "link", "list", "login",
		"logout", "node", "npm", "outdated", "owner", "pack", "patch", "patch-commit", "plugin", "policies", "publish", "rebuild",
		"remove", "search", "set", "stage", "tag", "team", "unlink", "unplug", "up", "upgrade", "upgrade-interactive", "version",
		"versions", "why",
	}
	bunVerbs = []string{
		"a", "add", "audit", "build", "c", "ci", "completions", "create", "discord", "exec", "help", "i", "info", "init", "install",
		"link", "outdated", "patch", "pm", "publish", "r", "remove", "repl", "rm", "test", "uninstall", "unlink", "update",
		"upgrade", "why", "x",
	}
)

// npmRequest reads npm's arguments. Its options may stand anywhere before "--".
func npmRequest(args []shell.Word) (request, bool) {
	var asked request
	var operands []shell.Word
	for len(args) > 0 {
		switch word := args[0]; {
		case word.S == "--":
			operands = append(operands, args[1:]...)
			args = nil
		case isOneOf(word.S, "-h", "--help", "-v", "--version"):
			return asked, false
		case strings.HasPrefix(word.S, "-"):
			args = asked.takeOption(args, []string{"--prefix", "-C"})
		default:
			asked.unsure = asked.unsure || mayBeOption(word)
			operands = append(operands, word)
			args = args[1:]
		}
	}
	if len(operands) == 0 {
		return asked, false
	}
	verb, rest := operands[0].S, operands[1:]
	switch {
	case isRunVerb(verb):
		return asked.withScript(rest)
	case isOneOf(verb, "test", "t", "tst", "start", "stop", "restart"):
		return asked.withScript(withTestAlias(operands))
	case lifecycleScripts(verb) != nil:
		asked.names = []string{verb}
		asked.lifecycle = true
		// With an operand these act on another package; version alone only prints.
		return asked, !asked.noHooks && (len(rest) > 0) == (verb == "version")
	}
	// The verb may be an expansion, or stand behind the value of an unknown option.
	hidden := asked.unsure && slices.ContainsFunc(rest, func(word shell.Word) bool { return isRunVerb(word.S) || isOneOf(word.S, "test", "t", "start") })
	return request{unsure: true}, hidden || !isLiteral(operands[0]) || isOneOf(verb, "it", "cit", "install-test", "install-ci-test", "tes", "run-s")
}

// managerRequest reads the arguments of pnpm, yarn or bun. Their options end at the script's name.
func managerRequest(manager string, args []shell.Word) (request, bool) {
	directoryOptions, verbs := []string{"--cwd"}, yarnVerbs
	switch manager {
	case "pnpm":
		directoryOptions, verbs = []string{"--dir", "-C"}, pnpmVerbs
	case "bun":
		verbs = bunVerbs
	}
	asked := request{optional: true}
	sawRun := false
	for len(args) > 0 {
		word := args[0].S
		if isOneOf(word, "-h", "--help", "-v", "--version") || manager == "bun" && isOneOf(word, "-e", "--eval", "-p", "--print") {
			return asked, false
		}
		if strings.HasPrefix(word, "-") {
			args = asked.takeOption(args, directoryOptions)
			continue
		}
		if sawRun || word != "run" && (word != "run-script" || manager != "pnpm") {
			break
		}
		sawRun = true
		args = args[1:]
	}
	if len(args) == 0 {
		return asked, false
	}
	name := args[0].S
	switch {
	case manager == "bun" && strings.ContainsAny(name, "./"):
		return asked, false // a file
	case !sawRun && slices.Contains(verbs, name):
		// It may be the value of an unknown option, as in --filter docs run build.
		return request{unsure: true}, asked.unsure && slices.ContainsFunc(args, func(word shell.Word) bool { return isOneOf(word.S, "run", "test", "start") })
	case !sawRun && isOneOf(name, "workspace", "workspaces", "recursive", "multi", "m"), manager == "pnpm" && (name == "restart" || strings.HasPrefix(name, "/")):
		return request{unsure: true}, true
	case !sawRun && manager == "pnpm":
		args = withTestAlias(args)
	}
	asked.optional = !sawRun && !isOneOf(args[0].S, "test", "start") && !strings.Contains(name, ":")
	asked.unsure = asked.unsure || asked.noHooks || maySelectPackages(args[1:])
	if len(args) > 1 && args[1].S == "--" {
		args = slices.Concat(args[:1], args[2:])
	}
	return asked.withScript(args)
}

func isRunVerb(verb string) bool { return isOneOf(verb, "run", "run-script", "rum", "urn") }

// mayBeOption reports whether an expansion may turn a word into an option.
func mayBeOption(word shell.Word) bool {
	return strings.IndexByte(word.S, shell.Hole) >= 0 || word.Expands && strings.IndexAny(word.S, "*?[{") == 0
}

// maySelectPackages reports whether a script's arguments hold an option that some versions of a manager take for their own.
func maySelectPackages(args []shell.Word) bool {
	for _, word := range args {
		name, _, _ := strings.Cut(word.S, "=")
		if name == "--" {
			break
		}
		if isOneOf(name,
			"--filter", "--filter-prod", "-F", "-r", "--recursive", "-C", "--dir", "--cwd", "--prefix", "-w", "--workspace-root",
			"--workspaces",
		) || mayBeOption(word) {
			return true
		}
	}
	return false
}

func withTestAlias(words []shell.Word) []shell.Word {
	if !isOneOf(words[0].S, "t", "tst") {
		return words
	}
	return append([]shell.Word{{Text: shell.Text{S: "test"}}}, words[1:]...)
}

// takeOption reads the option that starts args, and returns what follows it.
func (r *request) takeOption(args []shell.Word, directoryOptions []string) []shell.Word {
	name, value, hasValue := strings.Cut(args[0].S, "=")
	literal := isLiteral(args[0])
	args = args[1:]
	isDirectory := slices.Contains(directoryOptions, name)
	takesValue := isDirectory || slices.Contains(valuedOptions, name)
	if takesValue && !hasValue && len(args) > 0 {
		value = args[0].S
		literal = isLiteral(args[0])
		args = args[1:]
	}
	switch {
	case !literal, takesValue && (value == "" || value[0] == '-'):
		r.unsure = true
	case isDirectory:
		r.unsure = r.unsure || r.directory != "" || value[0] == '~'
		r.directory = value
	case takesValue:
	case hasValue, len(args) > 0 && isOneOf(args[0].S, "true", "false", "null", "always"): // a switch may take these as its value
		r.unsure = true
	case name == "--ignore-scripts":
		r.noHooks = true
	case !slices.Contains(quietOptions, name) && !slices.Contains(installOptions, name):
		r.unsure = true
	}
	return args
}

// withScript completes a request with a script's name and its arguments. With no name, a manager only lists scripts.
func (r request) withScript(words []shell.Word) (request, bool) {
	if len(words) == 0 {
		return r, false
	}
	r.unsure = r.unsure || !isLiteral(words[0])
	if r.unsure {
		return r, true // and the name may be an option's value
	}
	r.names = []string{words[0].S}
	var arguments []string
	for _, word := range words[1:] {
		if strings.IndexByte(word.S, shell.Hole) >= 0 {
			arguments = append(arguments, `"$@"`)
		} else {
			arguments = append(arguments, shellquote.Join(word.S))
		}
	}
	r.arguments = strings.Join(arguments, " ")
	return r, true
}

// lifecycleScripts returns the project's scripts that one of npm's verbs runs, in order.
func lifecycleScripts(verb string) []string {
	switch verb {
	case "install", "i", "ci", "clean-install":
		return []string{"preinstall", "install", "postinstall", "prepublish", "preprepare", "prepare", "postprepare"}
	case "publish":
		return []string{"prepublishOnly", "prepack", "prepare", "postpack", "publish", "postpublish"}
	case "pack":
		return []string{"prepack", "prepare", "postpack"}
	case "version":
		return []string{"preversion", "version", "postversion"}
	}
	return nil
}
