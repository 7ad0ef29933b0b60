package tasks_test

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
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

func (t tree) Read(name string) ([]byte, error) {
	content, ok := t[strings.TrimPrefix(path.Clean(name), root+"/")]
	switch {
	case !ok:
		return nil, fs.ErrNotExist
	case content == refused:
		return nil, errors.New(refused)
	}
	return []byte(content), nil
}

func (t tree) Folder(name string) (string, error) {
	name = path.Clean(name)
	if _, isFile := t[strings.TrimPrefix(name, root+"/")]; isFile {
		return "", fs.ErrInvalid
	}
	for file := range t {
		if name == "/" || project.Within(root+"/"+file, name) {
			return name, nil
		}
	}
	return "", fs.ErrNotExist
}

func (t tree) find(tb testing.TB, command string) []project.Task {
	tb.Helper()
	script, err := shell.Read(command)
	if err != nil {
		tb.Skip(err)
	}
	return tasks.Find(script, tasks.Place{Directory: root, Root: root, Home: "/home/me", Files: t})
}

// expect compares a command's steps, as name=text, and its gaps, as !gap.
func (t tree) expect(tb testing.TB, command, want string) {
	tb.Helper()
	var parts []string
	for _, task := range t.find(tb, command) {
		for _, step := range task.Steps {
			parts = append(parts, step.Name+"="+step.Text)
		}
		for _, gap := range task.Gaps {
			parts = append(parts, "!"+string(gap))
		}
	}
	if got := strings.Join(parts, " | "); got != want {
		tb.Errorf("%s in %.300q\n got: %q\nwant: %q", command, fmt.Sprint(t), got, want)
	}
}

var shop = tree{
	"package.json":     `{"scripts": {"test": "jest", "lint": "eslint .", "add": "seed"}}`,
	"web/package.json": `{"scripts": {"test": "vitest"}}`,
	"web/Makefile":     "all:\n\tvite\n",
	"docs/index.md":    "",
	"Makefile":         "all:\n\tcc\nclean:\n\trm a.out\n",
	"other.mk":         "all:\n\ttcc\n",
}

func TestCommandsWhoseTaskIsFound(t *testing.T) {
	for want, commands := range map[string][]string{
		"test=jest": {
			"npm test", "npm t", "npm run test", "npm run-script test", "npm --silent run test", "npm test -- -w x", `npm test -- "$file"`,
			"npm --loglevel warn test", "pnpm test", "pnpm t", "pnpm run test", "yarn test", "yarn run test --watch", "bun run test",
			"CI=1 timeout 60 npm test 2>&1 | tail", "bash -lc 'npm test'", "/usr/bin/npm test", "cd docs && npm test", "(cd web); npm test",
			"git add package.json && npm test", "cp a b && npm test", "npm test && git checkout main",
		},
		"test=vitest": {
			"cd web && npm test", "cd /shop/web; npm test", "cd docs && cd ../web && npm test", "npm --prefix web test", "npm test --prefix=web",
			"pnpm -C web test", "pnpm --dir web run test", "yarn --cwd web test", "bun run --cwd web test", "env -C web npm test",
		},
		"lint=eslint . | test=jest": {"npm run lint && npm test", "bun lint; yarn test"},
		"add=seed":                  {"yarn run add"},
		"all=cc":                    {"make", "make all", "make -j 4", "make -j$(nproc) all", "make -s CC=clang"},
		"all=vite":                  {"make -C web", "make -Cweb", "make --directory=web all", "cd web && make"},
		"all=tcc":                   {"make -f other.mk", "make -C web -f ../other.mk"},
		"clean=rm a.out | all=cc":   {"make clean all"},
	} {
		for _, command := range commands {
			shop.expect(t, command, want)
		}
	}
}

func TestCommandsWhoseTaskIsNotShown(t *testing.T) {
	for want, commands := range map[string][]string{
		"": {
			"ls", "echo npm test", "npm run", "npm view x", "npm test --help", "npm install", "yarn add x", "pnpm tsc", "bun test", "bun a.ts",
			"make --version", "ssh host npm test", "docker exec web npm test",
		},
		"!undetermined": {
			`cd "$dir" && npm test`, "cd missing; npm test", "cd / && npm test", "cd web || true; npm test", "npm --prefix docs test",
			`npm --prefix "$dir" test`, "npm test -w web", "npm --workspace web test", "npm test --workspaces", "npm test --prefi=web",
			"npm test --script-shell=./x", "npm run $task", "npm test $flags", "pnpm --filter web test", "pnpm -r test", "pnpm test --filter web",
			"pnpm --filter docs run build", "yarn workspace web test", "bun --filter '*' test", "npm_config_workspace=web npm test",
			"env PATH=. npm test", "export MAKEFILES=x; make", "./npm test", "npm start", "just deploy", "make $goal", "make -f - all",
			"make --eval=x all", "make SHELL=./x", "cd docs && make", "echo clean | xargs make", "echo -w web | xargs npm test",
			"find . -execdir npm test ';'",
		},
		"!undefined": {"npm run missing", "yarn db:seed", "make missing"},
		"!changeable": {
			"echo {} > package.json; npm test", "sed -i s/a/b/ package.json && npm test", "npm pkg set scripts.test=x && npm test",
			"git checkout other && npm test", "cp -r template/. . && make", "touch GNUmakefile; make",
		},
	} {
		for _, command := range commands {
			shop.expect(t, command, want)
		}
	}
}

func TestATaskSaysWhereItIsFrom(t *testing.T) {
	got := shop.find(t, "cd web && npm test")[0]
	if got.Name != "test" || got.Command != 1 || got.File != "web/package.json" || got.Directory != "/shop/web" {
		t.Errorf("got %+v, want test, of command 1, from web/package.json, in /shop/web", got)
	}
	edited := tree{"web/package.json": shop["web/package.json"] + "\n"}
	if other := edited.find(t, "cd web && npm test")[0]; other.Digest == got.Digest {
		t.Errorf("two files have the digest %q", got.Digest)
	}
}

func TestTasksPastTheLimitAreAnnounced(t *testing.T) {
	shop.expect(t, strings.Repeat("npm test; ", 100), strings.Repeat("test=jest | ", 8)+"!undetermined")
}

func TestShellText(t *testing.T) {
	for _, row := range []struct {
		step project.Step
		want string
	}{
		{project.Step{Text: "git push", Arguments: "--force"}, "git push --force"},
		{project.Step{Text: "@-$(RM) $(OUT) $$HOME $@\n# note", Syntax: project.Recipe}, "rm -f ${OUT} $HOME ${computed}"},
		{project.Step{Text: "echo $(shell rm $(X))", Syntax: project.Recipe}, "echo $( rm ${X})"},
		{project.Step{Text: "cd a\nls", Syntax: project.Recipe}, "( cd a\n)\nls"},
		{project.Step{Text: "cd a\nls", Syntax: project.OneShellRecipe}, "cd a\nls"},
	} {
		if got := tasks.ShellText(row.step); got != row.want {
			t.Errorf("%+v: got %q, want %q", row.step, got, row.want)
		}
	}
}
