package tasks_test

import "testing"

func TestScripts(t *testing.T) {
	const hooked = `"prea": "1", "a": "2", "posta": "3"`
	for _, row := range []struct{ scripts, command, want string }{
		{hooked, "npm run a x", "prea=1 | a=2 x | posta=3"},
		{hooked, "npm run a --ignore-scripts", "a=2"},
		{hooked, "node --run a", "a=2"},
		{hooked, "yarn a", "prea=1 | a=2 | posta=3 | !unsure-hooks"},
		{`"b:z": "1", "b:x:y": "2", "b:a": "3"`, "run-s 'b:*'", "b:z=1 | b:a=3"},
		{`"b:z": "1", "b:x:y": "2"`, "concurrently 'npm:b:*'", "b:z=1 | b:x:y=2"},
		{`"prea": "1", "a": ""`, "npm run a", "prea~1 | !undefined"},
		{`"pretsc": "1"`, "yarn tsc", "pretsc~1 | !undefined | !unsure-hooks"},
		{`"a": "1", "//": ["a note"]`, "npm run a", "a=1"},
		{`"a": "1", "a": "2"`, "npm run a", "a=2"},
		{`"a.b": "1"`, "bun run a.b", "a.b=1"},
		{`"a": "1",`, "npm run a", "!unreadable"},
		{`"a": "1",`, "npm install", "!unreadable"},
		{`"a": "1",`, "pnpm tsc", "!unreadable"},
		{`"check": "1"`, "yarn check", "check~1 | !undetermined"},
		{`"postinstall": "1"`, "npm ci; yarn; pnpm i; bun install", "postinstall=1 | postinstall=1 | postinstall=1 | postinstall=1"},
		{`"postinstall": "1"`, "npm ci --ignore-scripts; npm i -D x", ""},
		{`"postinstall": "1"`, "npm install --cache x", "postinstall~1 | !undetermined"},
		{`"prepublishOnly": "1"`, "npm publish --access public; yarn npm publish", "prepublishOnly=1 | prepublishOnly=1"},
		{`"postversion": "1"`, "npm version patch", "postversion=1"},
	} {
		tree{"package.json": `{"scripts": {` + row.scripts + `}}`}.expect(t, row.command, row.want)
	}
}

func TestManifestsAndSettings(t *testing.T) {
	const scripts = `"scripts": {"pretest": "1", "test": "2", "deploy": "3"}`
	const plain, both = "{" + scripts + "}", "pretest=1 | test=2"
	pinned := func(manager string) string { return `{"packageManager": "` + manager + `", ` + scripts + "}" }
	for _, row := range []struct {
		files         tree
		command, want string
	}{
		{tree{"package.json": "\ufeff{\r\n" + scripts + "\r\n}\r\n"}, "npm test", both},
		{tree{"package.json": `{"license": "a", "license": "b", ` + scripts + "}"}, "npm test", both},
		{tree{"package.json": refused}, "npm test", "!off-limits"},
		{tree{"package.json": refused}, "npm install", "!off-limits"},
		{tree{"package.json": plain, "web/package.json": refused}, "cd web && npm test", "!off-limits"},
		{tree{"package.json": plain, "web/node_modules/x": ""}, "cd web && npm test", "pretest~1 | test~2 | !undetermined"},
		{tree{"package.json": pinned("yarn@4.1.0"), "web/package.json": plain}, "cd web && yarn test", "test=2"},
		{tree{"package.json": pinned("pnpm@8.1.0")}, "pnpm test", "test=2"},
		{tree{"package.json": pinned("pnpm@9.1.0")}, "pnpm test", both},
		{tree{"package.json": pinned("pnpm@11.0.0")}, "pnpm deploy", "deploy=3"},
		{tree{"package.json": plain}, "pnpm deploy", "deploy~3 | !undetermined"},
		{tree{"package.json": plain, ".npmrc": refused}, "npm test", both + " | !off-limits"},
		{tree{"package.json": plain, ".npmrc": "ignore-scripts=true"}, "npm test", both + " | !unsure-hooks"},
		{tree{"package.json": plain, ".npmrc": "workspace[]=web"}, "npm run deploy", "deploy~3 | !settings"},
		{tree{"package.json": plain, ".pnpmfile.cjs": ""}, "pnpm run deploy", "deploy=3 | !settings"},
		{tree{"package.json": plain, ".yarnrc.yml": "yarnPath: x.cjs\r\n"}, "yarn deploy", "deploy=3 | !settings"},
		{tree{"package.json": plain, "pnpm-workspace.yaml": "scriptShell: ./x\n"}, "pnpm run deploy", "deploy=3 | !settings"},
		{tree{"package.json": plain, ".yarnrc": "--cwd web\n"}, "yarn deploy", "deploy~3 | !settings"},
		{tree{"package.json": `{"workspaces": ["web"]}`, "web/package.json": `{"scripts": {"prepare": "1"}}`}, "npm ci", "prepare=1"},
		{tree{"pyproject.toml": "[tool.pdm.scripts]\nship = 'x'\n"}, "pdm run ship; pdm run pytest", "!other-runner"},
	} {
		row.files.expect(t, row.command, row.want)
	}
}
