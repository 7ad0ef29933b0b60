package tasks_test

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"

	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
	"approvalbot/internal/inspect/tasks"
)

const (
	root = "/shop"
	// refused is the content of a file that may not be read.
	refused = "refused"
)

// A tree is a project's files, by their names from the root.
type tree map[string]string

// A disk serves a tree, and notes what is pinned.
type disk struct {
	tree
	touched []string
}

func (d *disk) Read(name string) ([]byte, error) {
	name = strings.TrimPrefix(path.Clean(name), root+"/")
	d.touched = append(d.touched, name)
	content, ok := d.tree[name]
	switch {
	case !ok:
		return nil, fs.ErrNotExist
	case content == refused:
		return nil, project.OffLimits
	}
	return []byte(content), nil
}

func (d *disk) ReadSettings(name string) ([]byte, error) { return d.Read(name) }

func (d *disk) Pin(name string) error {
	if _, err := d.Read(name); err == nil {
		return nil
	}
	_, err := d.List(name)
	return err
}

func (d *disk) Folder(name string) (string, error) {
	_, err := d.List(name)
	return path.Clean(name), err
}

func (d *disk) List(folder string) (names []string, err error) {
	for file := range d.tree {
		if rest, ok := strings.CutPrefix(root+"/"+file, path.Clean(folder)+"/"); ok {
			name, _, _ := strings.Cut(rest, "/")
			names = append(names, name)
		}
	}
	if names == nil {
		return nil, fs.ErrNotExist
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

func (d *disk) find(tb testing.TB, text string) (found []project.Task) {
	tb.Helper()
	script, err := shell.Read(text)
	if err != nil {
		tb.Skip(err)
	}
	for _, command := range script.Commands {
		if _, asks := tasks.Asks(command); asks {
			found = append(found, tasks.Resolve(command, tasks.Place{Directory: path.Join(root, command.Dir.Path), Root: root, Files: d})...)
		}
	}
	return found
}

func (t tree) find(tb testing.TB, command string) []project.Task {
	tb.Helper()
	return (&disk{tree: t}).find(tb, command)
}

// expect compares what a command's steps run, as name=text or name~guess, and its reasons, as !why.
func (t tree) expect(tb testing.TB, command, want string) {
	tb.Helper()
	var parts []string
	for _, task := range t.find(tb, command) {
		for _, step := range task.Steps {
			parts = append(parts, step.Name+map[bool]string{false: "=", true: "~"}[task.Guessed]+step.Runs)
		}
		for _, why := range task.Unread {
			parts = append(parts, "!"+string(why))
		}
	}
	if got := strings.Join(parts, " | "); got != want {
		tb.Errorf("%s in %.300q\n got: %q\nwant: %q", command, fmt.Sprint(t), got, want)
	}
}

var shop = tree{
	"package.json":          `{"workspaces": ["apps/*"], "scripts": {"test": "jest", "lint": "eslint .", "add": "seed", "ship": "git push"}}`,
	"pnpm-workspace.yaml":   "packages:\n  - 'apps/*' # all\n",
	".npmrc":                "//registry.example/:_authToken=${TOKEN}\nsave-exact=true\n",
	"apps/web/package.json": `{"name": "web", "scripts": {"test": "vitest"}}`,
	"apps/api/package.json": `{"name": "@shop/api", "scripts": {"test": "tap"}}`,
	"apps/web/Makefile":     "all:\n\tvite\n",
	"docs/index.md":         "",
	"Makefile":              "all:\n\tcc\nclean:\n\trm a.out\n",
	"other.mk":              "all:\n\ttcc\n",
}

func TestPlainForms(t *testing.T) {
	for want, commands := range map[string][]string{
		"test=jest": {
			"npm test", "npm t", "npm run test", "npm run-script test", "npm --silent run test", "npm --loglevel warn test", "pnpm test", "pnpm t",
			"pnpm run test", "yarn test", "bun run test", "CI=1 timeout 60 npm test 2>&1 | tail", "bash -lc 'npm test'", "/usr/bin/npm test",
			"cd docs && npm test", "node --run test", "node --run=test", "corepack pnpm run test", "dotenv -- npm run test",
			"dotenv -e .env.ci npm test", "dotenv run npm test", "run-s test", "concurrently -k npm:test",
		},
		"test=jest -w x":            {"npm test -- -w x", "yarn run test -w x", "node --run test -- -w x", "pnpm test -- -w x"},
		`test=jest "$@" 'a b' *.ts`: {`npm test -- "$file" "a b" *.ts`},
		"test=vitest": {
			"cd apps/web && npm test", "npm --prefix apps/web test", "npm test --prefix=apps/web", "pnpm -C apps/web test", "yarn --cwd apps/web test",
			"bun run --cwd apps/web test", "pnpm --filter web test", "pnpm -F ./apps/web run test", "npm -w web run test",
			"npm test --workspace=apps/web", "yarn workspace web test", "bun --filter web run test",
		},
		"test=tap":                  {"pnpm --filter api test", "npm test -w @shop/api"},
		"lint=eslint . | test=jest": {"bun lint; yarn test", "npm-run-all -p lint test"},
		"add=seed":                  {"yarn run add"},
		"all=cc":                    {"make", "make all", "make -j 4", "make -sj4 all", "make -j all", "gmake -s CC=clang"},
		"all=vite":                  {"make -C apps/web", "make -Capps/web", "make --directory=apps/web all"},
		"all=tcc":                   {"make -f other.mk", "make -C docs -f ../other.mk"},
		"clean=rm a.out | all=cc":   {"make clean all"},
		"": {
			"ls", "npm", "npm run", "npm view x", "npm --json view x", "npm test --help", "npm install", "npm i -g x", "npm -g install x", "npm ci --foo",
			"yarn", "yarn add x", "pnpm add -D x", "pnpm -r install", "pnpm --filter web add x", "pnpm install", "pnpm tsc", "pnpm deploy x", "bun test",
			"bun a.ts", "bun -e 1", "node a.js --run", "make --version", "npm publish", "npm version", "just --list", "mise install", "cargo build",
			"corepack enable yarn", "concurrently ls pwd", "yarn workspaces list", "npm exec tsc",
			"pnpm add -Dw x", "npm i -gD x", "npm version --json", "pnpm exec tsc",
		},
	} {
		for _, command := range commands {
			shop.expect(t, command, want)
		}
	}
}

func TestEveryOtherFormIsUnread(t *testing.T) {
	for guess, commands := range map[string][]string{
		"git push": {
			"npm run ship --unknown-flag", "npm run-sc ship", "npm runScript ship", "npm ur ship", "yarn run --tag ship lint", "pnpm -r ship",
			"npm run ship --script-shell=./x", "npm --cache view run ship", "npm -message view run ship", "npm --tag --omit view run ship",
			"npm --silent true run ship", "node --no-warnings --run ship",
			"npm run ship --help=false", "npm run ship $flags", "./npm run ship", "yarn workspaces foreach run ship", "run-s --npm-path x ship",
		},
		"vitest": {"pnpm -r test", "npm test --workspaces", "pnpm test --filter web", "pnpm --filter 'web...' test", "bun --filter '*' test", "npm test -w apps"},
		"cc":     {"make --eval=x all", "make -e", "make -j$n all", "make SHELL=./x"},
		"": {
			"npm tes", "npm it", "npm $verb", "npm run $task", "pnpm $task", "npm start", "npm run missing", "yarn db:seed", "npm --prefix docs test",
			`npm --prefix "$dir" test`, "npm --prefix / test", "npm install --prefi=x", "npm publish dist", "make $goal", "make -f - all", "make missing",
			"cd docs && make", "echo clean | xargs make", "just deploy", "task", "npx turbo build", "pnpm turbo build", "yarn nx test", "rake",
			"mise run x", "mise x1", "deno task x", "lerna run x", "composer test", "python -m tox", "poe x", "./gradlew build", "corepack pnpm@9 run x",
			"pdm run x", "cargo make x", "run-s $x",
		},
	} {
		for _, command := range commands {
			found := shop.find(t, command)
			if len(found) != 1 || len(found[0].Unread) == 0 {
				t.Errorf("%s: got %+v, want one unread task", command, found)
			} else if guess != "" && !slices.ContainsFunc(found[0].Steps, func(step project.Step) bool { return step.Text == guess }) {
				t.Errorf("%s: got %+v, want the step %q", command, found, guess)
			}
		}
	}
}

func TestATaskSaysWhereItIsFrom(t *testing.T) {
	got := shop.find(t, "pnpm --filter web test")[0]
	if got.Name != "test" || got.File != "apps/web/package.json" || got.Steps[0].Directory != "/shop/apps/web" {
		t.Errorf("got %+v, want test, from apps/web/package.json, in /shop/apps/web", got)
	}
}

func TestEveryFileThatDecidesIsTouched(t *testing.T) {
	for _, row := range []struct {
		files           tree
		command, wanted string
		pinned          bool
	}{
		{shop, "cd apps/web && npm test", "apps/web/package.json apps/web/.npmrc package.json .npmrc", true},
		{shop, "pnpm test", ".npmrc .pnpmfile.cjs pnpm-workspace.yaml", true},
		{shop, "yarn test", ".yarnrc .yarnrc.yml", true},
		{shop, "bun run test", "bunfig.toml", true},
		{shop, "npm test --userconfig x", "package.json", false},
		{shop, "make", "GNUmakefile makefile Makefile", true},
		{tree{"Makefile": "-include a.mk\na:;1\n", "Makefile.sh": ""}, "make a", "a.mk Makefile.sh", true},
		{tree{"Makefile": "include *.mk\na:;1\n"}, "make a", "Makefile", false},
		{tree{"justfile": "a:\n 1\n"}, "just a", "justfile .justfile", true},
		{tree{"justfile": "import 'b'\n"}, "just a", "justfile", false},
		{tree{"justfile": "a:\n 1\n"}, "just -f b a", "justfile", false},
		{tree{"mise.toml": ""}, "mise run a", "mise.toml .mise/tasks", true},
		{tree{"turbo.json": "{}"}, "turbo build", "turbo.json", false},
	} {
		d := &disk{tree: row.files}
		if got := d.find(t, row.command)[0]; got.Pinned != row.pinned {
			t.Errorf("%s: got %+v, want pinned: %t", row.command, got, row.pinned)
		}
		for name := range strings.FieldsSeq(row.wanted) {
			if !slices.Contains(d.touched, name) {
				t.Errorf("%s touched %q, want %s too", row.command, d.touched, name)
			}
		}
	}
}

func TestSteers(t *testing.T) {
	for variable, want := range map[string]bool{"PATH": true, "npm_config_workspace": true, "MAKEFLAGS": true, "CI": false, "NPM_TOKEN": false} {
		if got := tasks.Steers(variable); got != want {
			t.Errorf("%s: got %t, want %t", variable, got, want)
		}
	}
}
