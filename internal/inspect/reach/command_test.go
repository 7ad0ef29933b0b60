package reach_test

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/client/survey"
	"approvalbot/internal/inspect/reach"
	"approvalbot/internal/snapshot"
	"approvalbot/test/kit"
)

const manifest = `{"scripts": {"test": "vitest run", "lint": "eslint .", "build": "tsc", "deploy": "npm publish"}}`

func put(t testing.TB, name, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Clean(name), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// shop makes a project that holds a trap of each kind.
func shop(t testing.TB) string {
	root := kit.TempDir(t) + "/shop"
	for name, content := range map[string]string{
		".git/HEAD": "ref: refs/heads/main\n", ".git/objects/x": "", ".git/refs/x": "", ".env": "A=1\n", ".gitignore": ".env\nnested\n.config\n",
		".git/config": "[remote \"origin\"]\n\turl = git@github.com:a/b.git\n", "conf/.env": "",
		"package.json": manifest, "Makefile": "check:\n\tgo vet ./...\n", "node_modules/.bin/eslint": "",
		"src/a.ts": "one\ntwo\n", "src/b.ts": "two\n", "conf/.hidden": "", "conf/.ignore": "!.env\n", "dash/--pre=x": "",
		"bare/HEAD": "", "nested/.git/HEAD": "", ".config/gh/hosts.yml": "", "lib/a/b/c": "", "links/a": "", "../other/a": "",
	} {
		put(t, root+"/"+name, content)
	}
	for name, target := range map[string]string{"links/out": "../../other", "links/env": "../.env", "lib/é": "../.env", "deep": "lib/a/b"} {
		if err := os.Symlink(target, root+"/"+name); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func describe(directory, command string, notes action.Notes) snapshot.Snapshot {
	a := action.New(action.Source{Provider: action.Exec}, action.Bash, directory)
	a.Note(notes)
	a.Command("", command)
	s, _ := snapshot.Of(a, survey.Gather(a.Subject()).Context(), snapshot.Show{}) // one that fails has no reach
	return s
}

func reachOf(directory, command string) reach.Reach { return describe(directory, command, 0).Reach }

func familiesOf(directory, command string) string {
	var names []string
	for _, family := range reachOf(directory, command).Families {
		names = append(names, family.Name)
	}
	return strings.Join(names, ", ")
}

// reads are also run for real, by TestReadsChangeAndStartNothing.
var reads = []string{
	"ls -la src", "cat src/*.ts", "head -20 src/a.ts", "tail -n 1 src/a.ts", "wc -l src/a.ts src/b.ts", "cat missing 2>/dev/null || true",
	"nl -ba src/a.ts | sed -n '1,80p'", "sed -n '/one/,/two/p' src/a.ts", "sed 's/one/1/g' src/a.ts", "cd src && ls; echo ---; pwd",
	`grep -rn "one\|two$" src --include=*.ts`, "grep -A3 -e one src/a.ts", "rg -n one src", "rg -g '!dash' one src", "rg -g '*.ts' one src", "diff -u src/a.ts src/b.ts",
	`find . -name '*.ts' -not -path '*/node_modules/*' | sort | uniq -c`, `find src \( -type f -o -type d \)`, "cut -d: -f1 src/a.ts | tr a-z A-Z",
	"jq -r .scripts.test package.json", `printf '%s\n' a`, "test -f src/a.ts", "du -sh src", "stat src", "tree -L 2", "# look\nls \\\n src",
	"git status --short", "git diff --stat HEAD~1 -- src", "git log --oneline -5", "git --no-pager show HEAD:src/a.ts", "git -C . log -1", "git branch -a",
	"git blame -L 1,2 src/a.ts", "git rev-parse --abbrev-ref HEAD", "git ls-files", "git stash list", "git cat-file -t HEAD",
	"git grep -n one -- src", "git branch --list 'fix/*'", "git tag -l", `ls; echo "exit: $?" status=$?`,
}

var others = map[string]string{
	"go test ./a -run 'X|Y' -count=1 2>&1 | tail -20":    "go test, reads",
	"go vet ./... && gofmt -l .":                         "go vet, gofmt",
	`git add -A && git commit -m "Mend the cart"`:        "git add, git commit",
	"CI=1 NODE_ENV=test timeout 60s nice -n 5 npm test":  "npm test",
	"time go test ./... | tail; env CI=true go vet":      "go test, reads, go vet",
	"mkdir -p src/cart/parts":                            "mkdir",
	"git commit --no-edit":                               "git commit",
	"git checkout -b cart":                               "git checkout -b",
	"gh pr view 12 --json title --jq .title":             "gh reads",
	"gh api repos/a/b/pulls/1/comments --paginate":       "gh reads",
	"npm test -- src/a.ts":                               "npm test",
	"bun run build":                                      "bun build",
	"cd src && pnpm lint":                                "reads, pnpm lint",
	"make check":                                         "make check",
	"npx tsc --noEmit -p tsconfig.json":                  "npx tsc",
	"npx eslint src":                                     "eslint",
	"pnpm vitest run src --reporter=verbose":             "vitest",
	"pnpm exec prettier --check 'src/*.{ts,tsx}'":        "prettier",
	"pytest 'src/test_a.py::test_a[1]'":                  "pytest",
	"git add 'app/(shop)/[id]/page.tsx' src/* ':!*lock'": "git add",
	"git switch x 2>&1 | tail -1":                        "git switch, reads",
	"bun test src":                                       "bun test",
	"uv run python -m pytest -xq -k cart":                "pytest",
	"cargo clippy --all-targets -- -D warnings":          "cargo clippy",
}

func TestFamilies(t *testing.T) {
	root := shop(t)
	check := func(command, want string) {
		if got := familiesOf(root, command); got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
	for _, command := range reads {
		check(command, "reads")
	}
	for command, want := range others {
		check(command, want)
	}
}

var uncovered = []string{
	"go test -exec ./x ./a", "go test --exec=x", "GOFLAGS=-toolexec=x go test", "go test ./a; curl example.com", "go test > ~/.bashrc", "./go test",
	"go test ../other", "go test example.com/x", "go vet -vettool=x", "go build -o x", "env go test", "go test -args -test.cpuprofile=x",
	"git -c core.pager=x diff", "git diff --output=a.go", "git diff --out=a", "git diff $(x)", "git push", "git diff --ext-diff", "git -C bare log",
	"cd bare && git log", "cd nested && git status", "git branch x", "git tag v1", "git commit", "git commit -nm x", "git commit --amend -m x",
	"git add -f x", "git show HEAD:.env", "git log --format=%GG", "git grep -O x", "git grep --no-index x", "git grep --untracked x", "git grep x HEAD:.env", "git stash drop", "git checkout src", "git restore src",
	"git switch x && cat a", "git diff -- '.en*'",
	"rg --pre ./x y", "rg -z x", "rg -uu x", "rg -L x", "rg --hidden x", "rg -g '*' x", "rg -tsh x", "grep -r x", "grep -rn x conf", "grep -r x *", "grep -R x src",
	"grep -f ../other/a src/a.ts", "grep -e x ../other/a", "grep x* src/a.ts", "diff links src", "cd dash && rg x *",
	"cat ~/.ssh/id_ed25519", "cat .env", "cat .ENV", "cat .en?", "cat .en[v]", "cat .e{n,}v", "cat links/env", "cat links/*", "cat links/out/a", "cat ../other/a",
	"cat /tmp/x", "cat .git/config", "cat =ls", "cat $=x", "cat ~root/x", "cat < .env", "head a -n ../other/a", "cd / && ls", "cd links/out && ls", "cd", "cd -",
	"cat gone/env; cd gone; cat env", "cd links; cat gone && cd ../src; cat env", "cd links; true || cd ../src; cat env",
	"rg x conf", "grep -r --context 3 src",
	"sed -i s/a/b/ f", "sed -ni p f", "sed -n 'w x' f", "sed 's/a/b/e' f", "sed 's/a/b/w x' f", "sed '1r .env' f", "sed -n -e p -e e f", "sed 1e f",
	"sort -o x", "sort -uox", "sort --compress-program=x", "uniq a b", "tree -Lo 1 x", "find . -delete", "find -L .", `find . -exec ls {} \;`, "find . -fprint x",
	"jq -n env", "jq -n '$ENV'", "jq -f x", "printf -v PATH x", "printf %n PATH", "test -v 'a[0]'", "wc --files0-from=a", "tail -f a", "ls &", "ls > a", "ls >&a", "ls\r",
	"gh api -X DELETE repos/a/b", "gh api repos/a/b -f a=b", "gh api https://example.com/x", "gh pr view -R example.com/a/b", "gh pr view --web", "gh auth token",
	"gh pr list --json title --jq env", "gh pr merge",
	"npm run deploy", "npm run absent", "npm install", "npm test --script-shell=x", "npm run build -- x", "npm test -- --config x", "npm --prefix .. test",
	"make check SHELL=x", "make -f x check", "make absent", "mise run test", "npx cowsay", "npx -y tsc", "npx tsc@1", "npx pnpm tsc", "npx tsc @x", "npx ls",
	"npx vitest --reporter=./x.js", "npx eslint -c x", "npx prettier --write '{..,a}/*'", "pytest -p x", "python x.py", "cargo test --config x",
	"echo &>/dev/null touch x", "cd +1", "cd deep/../..", "cd deep && go test ../../other", "npx prettier --write deep/../../other/a", "cat lib/??",
	"cat id_rſa", "cat .env~", "cat .env-prod", "cat id_rsa.bak", "rg x .config", "cd .config && rg x",
	"git diff '*env'", "git add '*.pe?'", "git diff '*.npmrc'", "git diff ':(top).npmrc'", `git diff '.en\v'`, "git diff HEAD:.npmrc..HEAD:a",
	"cd src && git switch x && git status", "(sleep 2; cat src/a.ts) | (git stash)", "gh pr list --jq=e*",
	"pytest links/env::x", "pytest -k @args", "npx tsc *.ts", "cargo clippy -- -D @args", "bun test --testPathPattern ../other/a",
	"npx mocha init .", "npx vitest in?t", "npm test -- init", `npx prettier --write '\.\./*'`,
	"npx prettier --write '[.][.]/other/a.ts'", "npx prettier '(.env)'", "node --test file:../other/a", "cat secrets.yaml",
	"timeout 5 rm a", "timeout 5 cat .env", "timeout --foo 5 ls", "timeout 5 cd src", "nice -n -5 ls", "time cd src", "time -o x ls", "nice time -o x ls", "env CI=1 PATH=. ls", "env CI=1",
	"CI=1", "CI=$(x) ls", "CI+=1 ls", "TZ=/etc/x ls", "NODE_OPTIONS=x npm test", "CI=1 PATH=. ls", "timeout 5 ./go test",
	"NODE_ENV=production npm test", "env NODE_ENV=staging npm run build", "golangci-lint run --new-from-rev=--output=x", "golangci-lint run --new-from-rev=*",
	"npx prettier '**/*.json'", "mkdir ../x", "mkdir .git/x", "mkdir -p links/out/x", "mkdir -m 777 x", "mkdir x && cat x/../src/a.ts", "mkdir .claude", "touch x",
	"git branch --list -D x", "git tag -l -d x", "git branch x --list", "git commit --amend --no-edit", `echo "$?[PATH=1]"`, "echo $?[a]", "echo $x", `echo "$(x)$?"`, "echo ${?:-$(x)}", "cat $?",
	"echo ghp_" + strings.Repeat("aB3dE6gH9", 4),
}

func TestGrantsDoNotStretch(t *testing.T) {
	root := shop(t)
	for _, command := range uncovered {
		if got := familiesOf(root, command); got != "" {
			t.Errorf("%q: got %q, want no family", command, got)
		}
	}
}

func TestTheSandboxIsPartOfAFamily(t *testing.T) {
	root := shop(t)
	kit.Equal(t, "families outside it", len(describe(root, "ls", action.LeavesSandbox).Reach.Families), 0)
	kit.Equal(t, "where that is not known", describe(root, "ls", action.MayLeaveSandbox).Reach.Families[0], reach.Family{Name: "reads", Unsandboxed: true})
	kit.Equal(t, "inside it", reachOf(root, "go test").Families[0], reach.Family{Name: "go test", RunsCode: true})
}

// commitWith returns a commit whose message is a here-document.
func commitWith(delimiter, body string) string {
	return "git commit -m \"$(cat <<" + delimiter + "\n" + body + "\nEOF\n)\""
}

func TestAMessageInAHereDocument(t *testing.T) {
	root := shop(t)
	for command, want := range map[string]string{
		commitWith("'EOF'", "Don't run `x` or $(y) (#12)\n\nIt wraps (over\ntwo lines)."): "git commit",
		"git add -A && " + commitWith(`"EOF"`, "Mend") + " && git status":                 "git add, git commit, reads",

		commitWith("EOF", "$(touch x)"):                           "",
		commitWith("EOF", "Mend"):                                 "",
		commitWith("'EOF' .env", "Mend"):                          "",
		commitWith("'EOF' > x", "Mend"):                           "",
		commitWith("'EOF'; touch x", "Mend"):                      "",
		commitWith("'EOF' | sh", "touch x"):                       "",
		commitWith("'EOF'", "a\nEOF\ntouch x\ncat <<'EOF'"):       "",
		commitWith("'EOF'", "EOF (\n)"):                           "",
		commitWith("'EOF'", `)"; touch x; echo "$(`):              "",
		commitWith("'EOF'", `'(' )"; touch x; echo "$(`):          "",
		commitWith("'EOF'", "# (\n)"):                             "",
		commitWith("'EOF'", "it's") + ` && echo ')"; touch x; "'`: "",
		commitWith("'EOF'", "Mend") + " --amend":                  "",

		strings.Replace(commitWith("'EOF'", ".env"), "commit -m", "add src -m", 1): "",
	} {
		kit.Equal(t, command, familiesOf(root, command), want)
	}
}

func TestOneNamedWorkspace(t *testing.T) {
	root := shop(t)
	put(t, root+"/package.json", `{"workspaces": ["apps/*"]}`)
	put(t, root+"/pnpm-workspace.yaml", "packages:\n  - apps/*\n")
	put(t, root+"/apps/web/package.json", `{"name": "web", "scripts": {"test": "vitest run"}}`)
	for command, want := range map[string]string{
		"pnpm --filter web test": "pnpm test in web", "pnpm --filter=web run test": "pnpm test in web", "yarn workspace web test": "yarn test in web",
		"npm test -w web": "npm test in web", "npm run test --workspace=web": "npm test in web", "bun run --filter web test": "bun test in web",
		"pnpm --filter api test": "", "pnpm --filter 'w*' test": "", "pnpm --filter web... test": "", "pnpm -r test": "", "npm test -w web -w api": "",
		"pnpm --filter web test links": "", "pnpm --filter web exec sh": "", "npm test -w ../other": "",
	} {
		kit.Equal(t, command, familiesOf(root, command), want)
	}
}

func TestATaskMayDeleteWhatIsNoLoss(t *testing.T) {
	root := kit.TempDir(t)
	kit.Check(exec.Command("git", "init", "-q", root).Run())
	put(t, root+"/.gitignore", "dist\n")
	put(t, root+"/dist/a.js", "built")
	put(t, root+"/package.json", `{"scripts": {"build": "rm -rf dist out && tsc", "wide": "rm -rf dist && chmod -R 777 .", "any": "rm -rf $OUT"}}`)
	kit.Equal(t, "build output", familiesOf(root, "npm run build"), "npm build")
	kit.Equal(t, "more than a deletion", familiesOf(root, "npm run build && npm run wide"), "")
	kit.Equal(t, "a computed name", familiesOf(root, "npm run any"), "")
	put(t, root+"/out/notes.md", "work")
	kit.Equal(t, "once there is work to lose", familiesOf(root, "npm run build"), "")
}

func TestASearchMayMeetARepositoryWithNoLogin(t *testing.T) {
	for url, want := range map[string]string{"git@example.com:a/b.git": "reads", "https://dev:Plum52@example.com/a": "", "a\n[http]\nextraheader = b": ""} {
		root := kit.TempDir(t)
		put(t, root+"/.git/config", "[core]\n\tbare = false\n[remote \"origin\"]\n\turl = "+url+"\n")
		kit.Equal(t, url, familiesOf(root, "grep -rn cart ."), want)
	}
}

func TestGitMayFindNoRepositoryButTheRoots(t *testing.T) {
	for want, layouts := range map[string][]map[string]string{
		"reads": {{".git": "gitdir: ../main/.git/worktrees/a"}, {"a": ""}},
		"":      {{"a": "", "../HEAD": ""}, {"HEAD": ""}, {".git": "gitdir: store"}, {".git/x": "", "HEAD": ""}, {".git/x": "", "../HEAD": ""}},
	} {
		for _, files := range layouts {
			root := kit.TempDir(t) + "/shop"
			for name, content := range files {
				put(t, root+"/"+name, content)
			}
			if got := familiesOf(root, "git status"); got != want {
				t.Errorf("%v: got %q, want %q", files, got, want)
			}
		}
	}
}

func TestATaskIsPinnedToItsFile(t *testing.T) {
	root := shop(t)
	before := reachOf(root, "npm test").Families[0]
	put(t, root+"/package.json", strings.Replace(manifest, "vitest run", "node x.js", 1))
	if after := reachOf(root, "npm test").Families[0]; after == before {
		t.Errorf("got the same family after the script changed: %v", after)
	}
}

func TestATasksPinIsTheSameInAnotherCheckout(t *testing.T) {
	for settings, want := range map[string]bool{
		"save-exact=true\n@shop:registry=https://npm.example.com/\n//npm.example.com/:_authToken=${NPM_TOKEN}\n": true,

		"//npm.example.com/:_password=plum\n":         false,
		"_auth=${LOGIN:-plum}\n":                      false,
		"proxy=http://dev:plum@example.com:${PORT}\n": false,
	} {
		first, second := shop(t), shop(t)
		put(t, first+"/.npmrc", settings)
		put(t, second+"/.npmrc", settings)
		family := reachOf(first, "npm test").Families[0]
		kit.Equal(t, settings, reachOf(second, "npm test").Families[0] == family, want)
		put(t, second+"/.npmrc", settings+"fund=false\n")
		kit.Equal(t, "with other settings", reachOf(second, "npm test").Families[0] == family, false)
	}
}

func TestALaterCloneInTheSamePlaceIsAnotherRepository(t *testing.T) {
	root := shop(t)
	put(t, root+"/.git/description", "")
	before := reachOf(root, "ls").Repository
	kit.Check(os.Chtimes(root+"/.git/description", time.Time{}, time.Now().Add(time.Second)))
	kit.Equal(t, "it has the same name", reachOf(root, "ls").Repository == before, false)
}

func TestATasksArgumentsGoOnlyToATool(t *testing.T) {
	root := shop(t)
	for want, scripts := range map[string][]string{
		"npm test": {"tsc && vitest run -c a.ts", "CI=1 npx jest", "cross-env CI=1 jest", "pnpm vitest", "npm run unit --"},
		"":         {"node --test", "sh -c jest", "make check", "turbo run test", "run-s unit", "node", "npx", "sh -c", "tsc;", "env A=1", "pnpm", "npm run all --", "git add"},
	} {
		for _, script := range scripts {
			put(t, root+"/package.json", `{"scripts": {"unit": "jest", "all": "make", "test": "`+script+`"}}`)
			if got := familiesOf(root, "npm test -- deploy"); got != want {
				t.Errorf("%q: got %q, want %q", script, got, want)
			}
		}
	}
}

// In each construct, OK stands for a covered command and BAD for one that is not.
var constructs = []string{
	"OK; BAD", "BAD; OK", "OK && BAD", "OK || BAD", "OK | BAD", "BAD |& OK", "OK\nBAD", "OK & BAD", "(BAD); OK", "{ BAD; }; OK", "OK $(BAD)", `OK "$(BAD)"`,
	"OK `BAD`", "OK <(BAD)", "OK > >(BAD)", "OK ${x:-$(BAD)}", "OK $((`BAD`))", "x=$(BAD) OK", "OK <<E\n$(BAD)\nE\n", "OK <<< $(BAD)", "if OK; then BAD; fi",
	"while BAD; do OK; done", "for x in a; do BAD; done; OK", "case x in x) BAD;; esac; OK", "ls() { BAD; }; OK", "time BAD; OK", "! BAD; OK", "coproc BAD; OK",
	"[[ $(BAD) ]] && OK", "eval BAD; OK", "OK | xargs BAD", "command BAD; OK", "OK # x \\\nBAD", "OK \\\r\nBAD", "OK \"$\\\n(BAD)\"",
}

func TestAnyForeignPartMakesItAsk(t *testing.T) {
	root := shop(t)
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(list []string) string { return list[random.IntN(len(list))] }
	for range 3000 {
		command := pick(uncovered)
		if strings.ContainsAny(command, ";&") {
			continue // a construct would take only its first part
		}
		for range 1 + random.IntN(3) {
			command = strings.NewReplacer("OK", "echo ok", "BAD", command).Replace(pick(constructs))
		}
		command = pick([]string{"", "(" + pick(reads) + ") && "}) + command
		if got := familiesOf(root, command); got != "" {
			t.Fatalf("%q: got %q, want no family", command, got)
		}
	}
}
