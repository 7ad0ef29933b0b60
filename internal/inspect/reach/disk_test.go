package reach_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"approvalbot/test/kit"
)

// tree makes a repository of files. Each is a name, with its text after a "=".
func tree(t *testing.T, files ...string) string {
	root := kit.TempDir(t) + "/shop"
	for _, file := range append([]string{".git/HEAD=ref: refs/heads/main", ".git/objects/x", ".git/refs/x", "src/a.ts=one"}, files...) {
		name, text, _ := strings.Cut(file, "=")
		put(t, root+"/"+name, text)
	}
	return root
}

// wantCovered checks two lists of commands, which " ; " separates.
func wantCovered(t *testing.T, root, covered, asks string) {
	t.Helper()
	for want, commands := range map[bool]string{true: covered, false: asks} {
		for command := range strings.SplitSeq(commands, " ; ") {
			kit.Equal(t, command, familiesOf(root, command) != "", want && command != "")
		}
	}
}

func TestAPartIsJudgedByTheFilesThatItWouldMeet(t *testing.T) {
	for _, c := range []struct{ files, covered, asks string }{
		{"certs/site.pem", "rg k src ; rg -g '*.{ts,tsx}' k ; grep -r k src ; grep -r --include=*.ts k certs ; git add src ; git diff --stat ; git status",
			"rg k ; rg k c* ; rg k */ ; rg -g '*.PEM' k ; grep -r k certs ; diff -r src certs ; git add . ; grep -r --exclude=a --include=*.ts k certs"},
		{".env", "rg k ; rg -t ts k ; git add src/a.ts", "rg -t sh k ; rg -g '*.env' k ; git add -A ; git add -N . ; cd src && git add -A ; git diff --cached ; git add ':/'"},
		{".env|a/b.pem|.gitignore=.env\r\n*.pem\r\n", "rg k ; git add -A && git diff --cached", "rg -g '*.pem' k ; grep -r k a"},
		{"a/b/.env|.gitignore=.env|a/.gitignore=!.env", "rg k src", "rg k ; git add ."},
		{"a/.env|a/.gitignore=.env|.rgignore=!.e*", "git add .", "rg k ; rg k a"},
		{"a/.env|a/.ignore=\ufeff!.en[!x]", "", "rg k"},
		{"a/.env|a/.ignore=!.{env,x}", "", "rg k"},
		{"a/.env|a/.ignore=!.en\\v", "", "rg k"},
		{"a/b.pem|.gitignore=[!b].pem", "", "rg k ; git add ."},
		{"a/.env|../.ignore=!.env", "", "rg k"},
		{"a/.ssh/config|a/.ignore=!.*/", "", "rg k"},
		{"a/b.pem|.ignore=*.pem", "rg k", "git add ."},
		{"a/b.pem|.git/info/exclude=/a/**/*.pem", "rg k ; git add .", ""},
		{"a/b.pem|.gitignore=/b.pem\nb.pem/\n#b.pem", "", "rg k ; git add ."},
		{"a/b.pem|.gitignore=a/*\n!a/b*", "", "rg k ; git add ."},
		{"lib/.git/config|lib/b.pem|.gitignore=*.pem", "git add src", "rg k ; git add . && git status ; git add lib"},
		{"lib/.git=gitdir: ../.git/modules/lib", "git add .", ""},
		{"src/.gitkeep|.github/workflows/a.yml", "grep -r k src ; rg k ; git add . ; grep -r --include=*.ts k . ; grep -r --exclude-dir=.git --exclude-dir=.github k",
			"grep -r k . ; rg k .github ; grep -r --include=*.yml k . ; grep -r --exclude-dir=.git k ; rg -g '*' k"},
		{".gitignore=" + strings.Repeat("a\n", 40000), "ls", "rg k ; git add ."},
	} {
		t.Run(c.files[:min(len(c.files), 40)], func(t *testing.T) { wantCovered(t, tree(t, strings.Split(c.files, "|")...), c.covered, c.asks) })
	}
}

func TestWithNoRepositoryGitComparesOnlyOrdinaryFiles(t *testing.T) {
	root := tree(t, "conf/.env", ".gitignore=.env", "lib/a.ts", "api/.git/HEAD")
	kit.Check(os.RemoveAll(root + "/.git"))
	wantCovered(t, root, "git status ; git diff src lib", "git diff src conf ; git diff src ../other ; git diff /dev/null conf/.env ; cd api && git status")
}

func TestATreeTooLargeToJudgeIsNotCovered(t *testing.T) {
	root := tree(t, "node_modules/a")
	for i := range 33000 {
		kit.Check(os.Link(root+"/node_modules/a", fmt.Sprint(root, "/node_modules/", i)))
	}
	wantCovered(t, root, "rg k src", "rg k ; git add .")
	put(t, root+"/.gitignore", "node_modules/\n")
	wantCovered(t, root, "rg k ; git add .", "grep -r k node_modules")
}

func TestGitIsJudgedByWhatItTracks(t *testing.T) {
	root := kit.TempDir(t) + "/shop"
	git := func(script string) {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", script)
		cmd.Dir = root
		cmd.Env = []string{"HOME=" + root + "/..", "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
		kit.Must(cmd.CombinedOutput())
	}
	put(t, root+"/.npmrc", "save-exact=true\n")
	git("git init -q")
	wantCovered(t, root, "git status", "git add .")
	git("git add .")
	wantCovered(t, root, "git add . ; git diff", "")
	git("git init -q lib && git -C lib -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m a && git add .")
	wantCovered(t, root, "ls", "git status ; git diff --stat ; git commit -am x")
}

func TestForgeReadsStayWithTheProjectsRemotes(t *testing.T) {
	root := tree(t, "lib/.git/HEAD", ".git/config=[remote \"origin\"]\n url = https://github.com/Us/shop.git\n[remote \"lab\"]\n url = git@gitlab.com:us/g/shop\n"+
		"[submodule \"x\"]\n url = https://github.com/other/private\n")
	wantCovered(t, root,
		"gh pr diff 3 ; gh pr diff 3 -R us/shop ; gh pr view https://github.com/us/shop/pull/3 ; gh api repos/us/shop/pulls ; gh api 'repos/{owner}/{repo}/pulls' ; "+
			"gh pr view fix/cart ; gh repo view ; glab mr view 3 -R us/g/shop ; glab mr view https://gitlab.com/us/g/shop/-/merge_requests/3",
		"gh pr diff 3 -R other/private ; gh pr diff 3 -Rother/private ; gh pr list --repo=us/shop2 ; gh api repos/other/private/contents/a ; gh api user/repos ; gh api gists ; "+
			"gh api repos/us/shop/../../other/private ; gh api repos/us/shop/%2e%2e/b ; gh api 'repos/{owner}/private' ; gh api search/code ; gh repo view private ; gh repo list ; "+
			"gh issue view https://github.com/other/private/issues/1 ; gh issue view 'other/private#1' ; gh pr list --search 'repo:other/private' ; cd lib && gh pr list ; "+
			"glab mr view 3 -R us/shop ; glab issue view https://gitlab.com/other/private/-/issues/1")
}

func TestARunnerIsGivenOnlyTests(t *testing.T) {
	root := tree(t, "scripts/drop-db.js", "test/a.js", `package.json={"scripts": {"test": "node --test", "test:all": "npm test --", "test:unit": "vitest", "test:bun": "bun test"}}`)
	kit.Check(os.Symlink("../scripts/drop-db.js", root+"/src/link.test.js"))
	wantCovered(t, root,
		"npm test ; npm test -- src/a.test.js ; node --test test/a.js ; npm run test:unit -- src/a.ts ; pytest tests/unit -k cart ; pytest a/test_b.py ; bun test cart ; npx mocha test",
		"npm test -- scripts/drop-db.js ; npm run test:all -- scripts/drop-db.js ; npm test -- scripts ; npm test -- src/link.test.js ; node --test scripts/* ; "+
			"node --test test/../scripts/drop-db.js ; npx mocha scripts ; bun test ./scripts/drop-db.js ; pytest scripts/drop_db.py ; uv run pytest scripts ; "+
			"python -m pytest tests/drop_db.py::a ; pytest notes.txt ; npm run test:bun -- --testPathPattern ./scripts/drop-db.js")
}

func TestEditsLeaveOutWhatSettingsName(t *testing.T) {
	root := tree(t,
		`.claude/settings.json={"command": "python \"$CLAUDE_PROJECT_DIR\"/tools/check.py && python -m tools.audit"}`,
		`.mcp.json={"args": ["./mcp/server.js", "--config=conf/mcp.yaml", "my tools/run.js"]}`, ".husky/pre-commit=cd scripts && sh lint.sh; node tools/gen",
		"CLAUDE.md=See src/a.ts and @docs/style.md.", "web/lefthook.yml=run: node guard.js", ".idea/workspace.xml=src/a.ts")
	for _, name := range []string{
		"tools/check.py", "tools/audit.py", "mcp/server.js", "conf/mcp.yaml", "my tools/run.js", "scripts/lint.sh", "tools/gen/index.js", "docs/style.md", "web/guard.js",
	} {
		kit.Equal(t, name, writeIsCovered(root, name, "x\n"), false)
	}
	for _, name := range []string{"src/a.ts", "src/server.js", "tools/other.py"} {
		kit.Equal(t, name, writeIsCovered(root, name, "x\n"), true)
	}
	put(t, root+"/.mcp.json", strings.Repeat(" ", 2<<20))
	kit.Equal(t, "with settings that were not read", writeIsCovered(root, "src/a.ts", "x\n"), false)
}

func TestEditsLoseNoWholeFile(t *testing.T) {
	root := tree(t, "app.sqlite=SQLite\x00", "large.txt=start\n"+strings.Repeat("line\n", 20000), "two.txt=one\ntwo\n")
	for _, c := range []struct {
		tool, input string
		want        bool
	}{
		{"Write", `{"file_path":"app.sqlite","content":"x"}`, false},
		{"Edit", `{"file_path":"app.sqlite","old_string":"SQL","new_string":"x"}`, false},
		{"Write", `{"file_path":"large.txt","content":"x"}`, false},
		{"Edit", `{"file_path":"large.txt","old_string":"start","new_string":"x"}`, true},
		{"Write", `{"file_path":"two.txt","content":""}`, false},
		{"Write", `{"file_path":"two.txt","content":" \n"}`, false},
		{"Write", `{"file_path":"new.txt","content":""}`, true},
		{"Edit", `{"file_path":"two.txt","old_string":"one\ntwo","new_string":""}`, false},
		{"Edit", `{"file_path":"two.txt","old_string":"one\n","new_string":""}`, true},
	} {
		kit.Equal(t, c.input, claudeEdits(root, "", c.tool, c.input), c.want)
	}
}
