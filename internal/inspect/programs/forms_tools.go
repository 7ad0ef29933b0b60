package programs

import (
	"slices"
	"strings"
)

// developerTools test, build, format and lint. Only their forms are known.
func developerTools() []Program {
	return []Program{
		{Names: []string{"gofmt", "gofumpt", "goimports", "golangci-lint", "staticcheck"}, Forms: goForms},
		{Names: []string{"tsc", "vue-tsc", "vitest", "jest", "eslint", "oxlint", "prettier", "biome", "playwright", "vite"}, Traits: Develops, Forms: nodeToolForms},
		{Names: []string{"tsgo", "svelte-check", "mocha", "stylelint", "oxfmt", "next", "astro"}, Traits: Develops, Forms: nodeToolForms},
		{Names: []string{"pytest", "ruff", "mypy", "pyright", "black", "flake8"}, Traits: Develops, Forms: pythonForms},
	}
}

func goForms() []Form {
	const buildFlags = "-v= -race -trimpath "
	local := everyOperand(func(name string) bool { return name == "." || matchesAny(name, []string{"./*", "../*", "/*"}) })
	return []Form{
		{
			Phrase: "go test",
			Facts:  Ungrouped,
			Flags:  names(buildFlags + "-short -cover -failfast -json -benchmem"),
			Texts:  names("-run -skip -count -timeout -tags -bench -benchtime -parallel -p -shuffle -cpu -list"),
			If:     local,
		},
		{Phrase: "go build|vet", Facts: Ungrouped, Flags: names(buildFlags), Texts: names("-tags"), If: local},
		{Phrase: "go fmt", Facts: Ungrouped, If: local},
		{Phrase: "go version", Family: Reading, Operands: NoOperands},
		{Phrase: "gofmt|gofumpt|goimports", Facts: Ungrouped, Flags: names("-l -s -d -e -w")},
		{Phrase: "golangci-lint run|fmt", Family: "golangci-lint", Letters: "v", Flags: names("--fix --new"), Texts: names("--timeout --build-tags --new-from-rev")},
		{Phrase: "staticcheck", Facts: Ungrouped, If: local},
	}
}

func cargoForms() []Form {
	const flags = "-q -v --quiet --all --workspace --all-targets --all-features --no-default-features --release --lib --bins --tests --locked --offline "
	const texts = "-p --package --features --bin --test "
	return []Form{
		{Phrase: "cargo test", Facts: Ungrouped | PassesOn, Flags: names(flags + "--doc --no-run --no-fail-fast --nocapture --exact"), Texts: names(texts + "--test-threads")},
		{Phrase: "cargo build|check", Facts: Ungrouped, Flags: names(flags), Texts: names(texts), Operands: NoOperands},
		{Phrase: "cargo clippy", Facts: Ungrouped | PassesOn | ArgumentFiles, Flags: names(flags), Texts: names(texts + "-D -W -A"), Operands: NoOperands},
		{Phrase: "cargo fmt", Facts: Ungrouped | PassesOn, Flags: names("--all --check"), Texts: names("-p"), Operands: NoOperands},
	}
}

func pythonForms() []Form {
	return []Form{
		{Phrase: "python|python3 -m", Operands: PythonCommand},
		{Phrase: "uv|poetry run", Operands: PythonCommand},
		{Phrase: "uv|poetry run python|python3 -m", Operands: PythonCommand},
		{Phrase: "pytest", Facts: PythonTool | ArgumentFiles, Letters: "lqsvx", Flags: names("--lf --ff --no-header --collect-only --disable-warnings"), Texts: names("-k -m -r --tb --maxfail --durations")},
		{Phrase: "ruff check|format", Family: "ruff", Facts: PythonTool | ArgumentFiles, Letters: "q", Flags: names("--fix --check --diff --statistics"), Texts: names("--select --ignore --output-format")},
		{Phrase: "mypy", Facts: PythonTool | ArgumentFiles, Flags: names("--strict --ignore-missing-imports")},
		{Phrase: "black", Facts: PythonTool, Letters: "q", Flags: names("--check --diff")},
		{Phrase: "pyright|flake8", Facts: PythonTool},
	}
}

// The options that the test runners of Node share.
const (
	nodeTestFlags = "--run --coverage --silent --verbose --no-coverage --no-color --passWithNoTests --runInBand --bail= "
	nodeTestTexts = "-t --testNamePattern --test-name-pattern --testPathPattern --testPathPatterns --timeout --testTimeout --maxWorkers --reporter "
)

func nodeToolForms() []Form {
	const tool = NodeTool | Ungrouped
	const modes = "-c -l -w --check --write --list-different" // with none, prettier prints every file that it meets
	vitest := func(u *Use) bool { return namesNoOtherVerb(u) && namesOwnReporter(u) }
	return []Form{
		{Phrase: "tsc|vue-tsc|tsgo", Facts: tool | ArgumentFiles, Flags: names("-b --build --noEmit --pretty --skipLibCheck --strict --incremental"), Files: names("-p --project")},
		{Phrase: "vitest", Facts: tool, Flags: names(nodeTestFlags), Texts: names(nodeTestTexts + "--project"), If: vitest},
		{Phrase: "jest", Facts: tool, Flags: names(nodeTestFlags + "--ci --forceExit"), Texts: names(nodeTestTexts), If: namesOwnReporter},
		{Phrase: "playwright test", Facts: tool, Flags: names("--list"), Texts: names("-g --grep --project --workers --timeout --reporter"), If: namesOwnReporter},
		{Phrase: "eslint|oxlint|stylelint", Facts: tool, Flags: names("--fix --quiet --cache"), Texts: names("--ext --max-warnings")},
		{Phrase: "prettier", Facts: tool, Flags: names(modes + " --ignore-unknown"), Texts: names("--log-level"), If: needs(names(modes)...)},
		{Phrase: "oxfmt", Facts: tool, Flags: names(modes)},
		{Phrase: "biome check|lint|format|ci", Family: "biome", Facts: tool, Flags: names("--write --fix --max-diagnostics= --diagnostic-level=")},
		{Phrase: "mocha", Facts: tool, Flags: names("--bail --exit"), Texts: names("-g --grep --timeout"), If: namesNoOtherVerb},
		{Phrase: "svelte-check", Facts: tool, Files: names("--tsconfig"), Operands: NoOperands},
		{Phrase: "vite|next|astro build", Facts: tool, Operands: NoOperands},
		{Phrase: "next|astro lint|check", Facts: tool, Operands: NoOperands},
	}
}

// namesNoOtherVerb refuses the verbs with which a test runner writes files or listens, and a glob that may match one.
func namesNoOtherVerb(u *Use) bool {
	return !slices.ContainsFunc(u.operands, func(operand Piece) bool {
		return slices.ContainsFunc(names("init watch dev inspect debug"), func(verb string) bool {
			return matches(verb, strings.ReplaceAll(operand.Text, "?", "*"))
		})
	})
}

// namesOwnReporter refuses a reporter that is not built in, since it would be loaded as code.
func namesOwnReporter(u *Use) bool {
	isForeign := func(reporter string) bool {
		return !slices.Contains(names("default verbose dot dots basic json tap line list"), reporter)
	}
	return !slices.ContainsFunc(u.values["--reporter"], isForeign)
}

func nodeRunnerForms() []Form {
	task := Form{
		Facts: RunsTask | Ungrouped | PassesOn,
		Flags: names(nodeTestFlags + "-s --quiet --if-present --noEmit --fix --check"),
		Texts: names(nodeTestTexts),
		If:    checksWhatItIsGiven,
	}
	named := func(phrase string) Form {
		task.Phrase = phrase
		task.Operands = PatternThenPaths // the first is the task's name
		return task
	}
	return []Form{
		named("npm|pnpm|yarn|bun run"),
		named("npm|pnpm|yarn|bun"),
		// Bun passes over an option that it does not know, and takes its value for a path.
		{Phrase: "bun test", Facts: Ungrouped, Flags: names(nodeTestFlags), Texts: names("-t --test-name-pattern --timeout --reporter"), If: namesOwnReporter},
		{Phrase: "node|bun --version|-v", Family: Reading, Operands: NoOperands},
		{Phrase: "node --test", Facts: Ungrouped, Texts: names("--test-name-pattern")},
		{Phrase: "npx|bunx", Facts: Downloads, Operands: NodeCommand},
		{Phrase: "bun x", Facts: Downloads, Operands: NodeCommand},
		{Phrase: "npx --no-install", Operands: NodeCommand},
		{Phrase: "pnpm|yarn exec", Operands: NodeCommand},
		{Phrase: "bun|yarn run", Operands: NodeCommand},
		{Phrase: "pnpm|yarn|bun", Operands: NodeCommand},
	}
}

// agreesOnScript refuses a package manager's form unless its first operand is the script that the table finds.
func (r *formReader) agreesOnScript() bool {
	if !r.Has(RunsTask) || r.form.Operands != PatternThenPaths {
		return true
	}
	call := Match(r.args)
	script, _, ok := call.ScriptName()
	return ok && r.operands[0].Arg == script.Arg
}

// checksWhatItIsGiven lets only a task that tests, lints or formats have arguments. To any other they could mean anything.
// It refuses npm's own verbs, such as install, whose scripts are not all that they run.
func checksWhatItIsGiven(u *Use) bool {
	if len(u.operands) == 0 {
		return false
	}
	name := u.operands[0].Text
	if slices.Contains(names("install i ci clean-install publish pack version"), name) {
		return false
	}
	isQuiet := !slices.ContainsFunc(u.options, func(option string) bool { return option != "-s" && option != "--silent" })
	checks := matchesAny(name, names("test* lint* format* fmt* check* typecheck* type-check* tsc vitest jest eslint"))
	return len(u.operands) == 1 && isQuiet || checks && namesNoOtherVerb(u) && namesOwnReporter(u)
}

func makeOptions() Options {
	const count = Value | Glued | Incidental
	return incidental(0, "-s -k -i -B -w -r -R -S --silent --quiet --keep-going --ignore-errors --always-make --trace --print-directory "+
		"--no-print-directory --no-builtin-rules --no-builtin-variables --warn-undefined-variables").
		and(Options{"-j": count, "--jobs": count, "-O": count, "--output-sync": count}).
		and(Options{"-C": Directory, "--directory": Directory, "-f": ScriptFile, "--file": ScriptFile, "--makefile": ScriptFile})
}

func makeForms() []Form {
	isTarget := everyOperand(func(word string) bool { return !strings.Contains(word, "=") })
	return []Form{{Phrase: "make", Facts: RunsTask, Letters: "ks", Flags: names("-j="), Operands: TextOperands, If: isTarget}}
}
