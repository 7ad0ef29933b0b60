package tasks_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestScripts(t *testing.T) {
	const hooked = `"prea": "1", "a": "2", "posta": "3"`
	for _, row := range []struct{ scripts, command, want string }{
		{hooked, "npm run a", "prea=1 | a=2 | posta=3"},
		{hooked, "npm run a --ignore-scripts", "a=2"},
		{`"a": "npm run b && yarn c", "b": "1", "prec": "2", "c": "3"`, "npm run a", "a=npm run b && yarn c | b=1 | prec=2 | c=3"},
		{`"a": "npm run b", "b": "npm run a"`, "npm run a", "a=npm run b | b=npm run a"},
		{`"a": "run-s b:*", "b:x": "1", "b:x:y": "2"`, "npm run a", "a=run-s b:* | b:x=1"},
		{`"a": "concurrently npm:b", "b": "1"`, "npm run a", "a=concurrently npm:b | b=1"},
		{`"a": "cd web && npm run b", "b": "1"`, "npm run a", "a=cd web && npm run b | !calls"},
		{`"a": "npm run b -w web", "b": "1"`, "npm run a", "a=npm run b -w web | !calls"},
		{`"a": "git pull && npm run b", "b": "1"`, "npm run a", "a=git pull && npm run b | !calls"},
		{`"a": "make all"`, "npm run a", "a=make all | !calls"},
		{`"a": "turbo build"`, "npm run a", "a=turbo build | !calls"},
		{`"prea": "1", "a": ""`, "npm run a", "!undetermined"},
		{`"pretsc": "1"`, "yarn tsc", "!undetermined"},
		{`"a": "1", "//": ["a note"]`, "npm run a", "a=1"},
		{`"a": "1", "a": "2"`, "npm run a", "!unreadable"},
		{`"a": "1",`, "npm run a", "!unreadable"},
		{`"a": "` + strings.Repeat("x", 20<<10) + `"`, "npm run a", "!unreadable"},
		{`"postinstall": "1"`, "npm ci", "postinstall=1 | !calls"},
		{`"postinstall": "1"`, "npm ci --ignore-scripts", ""},
		{`"prepublishOnly": "1"`, "npm publish", "prepublishOnly=1"},
	} {
		tree{"package.json": `{"scripts": {` + row.scripts + `}}`}.expect(t, row.command, row.want)
	}
}

func TestManifestsAndSettings(t *testing.T) {
	const scripts = `"scripts": {"pretest": "1", "test": "2"}`
	const plain, both = "{" + scripts + "}", "pretest=1 | test=2"
	for _, row := range []struct {
		files         tree
		command, want string
	}{
		{tree{"package.json": "\ufeff{\r\n" + scripts + "\r\n}\r\n"}, "npm test", both},
		{tree{"package.json": refused}, "npm test", "!unreadable"},
		{tree{"package.json": plain, "web/package.json": refused}, "cd web && npm test", "!unreadable"},
		{tree{"package.json": plain, "web/node_modules/x": ""}, "cd web && npm test", "!undetermined"},
		{tree{"package.json": `{"packageManager": "yarn@4.1.0", ` + scripts + "}"}, "yarn test", "test=2"},
		{tree{"package.json": `{"packageManager": "pnpm@8.1.0", ` + scripts + "}"}, "pnpm test", "test=2"},
		{tree{"package.json": plain, ".npmrc": refused}, "npm test", both + " | !settings"},
		{tree{"package.json": `{"workspaces": ["web"], ` + scripts + "}", ".npmrc": refused}, "npm test", "!settings"},
		{tree{"package.json": plain, "pnpm-workspace.yaml": "packages:\n  - web\n"}, "pnpm test", both},
		{tree{"package.json": plain, "pnpm-workspace.yaml": "scriptShell: ./x\n"}, "pnpm test", "!settings"},
		{tree{"package.json": plain, ".yarnrc": "--cwd web\n"}, "yarn test", "!settings"},
	} {
		row.files.expect(t, row.command, row.want)
	}
}

func TestALongChainOfScriptsIsCutAndSaysSo(t *testing.T) {
	var scripts, shown []string
	for i := range 100 {
		scripts = append(scripts, fmt.Sprintf(`"s%d": "npm run s%d"`, i, i+1))
		shown = append(shown, fmt.Sprintf("s%d=npm run s%d", i, i+1))
	}
	files := tree{"package.json": `{"scripts": {` + strings.Join(scripts, ",") + `}}`}
	files.expect(t, "npm run s0", strings.Join(shown[:24], " | ")+" | !calls")
}
