package snapshot_test

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"approvalbot/internal/action"
	"approvalbot/internal/client/survey"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/snapshot"
	. "approvalbot/test/kit"
)

// onDisk makes a project, and returns its folder and what judges a command there.
func onDisk(t *testing.T) (home string, judge func(command string) snapshot.Snapshot) {
	home = TempDir(t)
	t.Setenv("HOME", home)
	for name, body := range map[string]string{
		".git/HEAD": "ref: refs/heads/main\n", "src/a": "", "ok.sh": "ls\n", "up.sh": "git push\n", "up.py": "",
		"far.sh": "ssh root@prod-db true\ncd ../prod\n", "calls.sh": "npm run deploy\n", "zsh.sh": "for f (a b) ls\n",
		"large.sh": strings.Repeat("#\n", project.MaxFile), "justfile": "up:\n\tls\n",
		"package.json": `{"scripts":{"test":"make check","deploy":"npm publish"}}`, "Makefile": "check:\n\t./ok.sh\n",
	} {
		Write(home+"/shop/"+name, body)
	}
	Check(os.Symlink("../prod", home+"/shop/link"))
	return home, func(command string) snapshot.Snapshot {
		a := action.New(action.Source{}, action.Bash, home+"/shop")
		a.Command("", command)
		return Must(snapshot.Of(a, survey.Gather(a.Subject()).Context(), snapshot.Show{}))
	}
}

func TestWhatIsUnread(t *testing.T) {
	_, judge := onDisk(t)
	for want, commands := range map[project.Why][]string{
		"": {
			"./ok.sh", "npm test", "sh -c 'ls'", "sh <<E\nls\nE", "git log $sha", "rm $f", "python3 up.py", "bash --version",
			"[ -f a ]", "/usr/bin/git status", "ls | xargs wc -l", "chmod +x ok.sh && ./ok.sh",
			"git stash list && npm test", "git checkout -b x && npm test", "rm -rf dist/* && npm test", "ENV=production ls", "shellcheck up.sh",
			"for i in 1 2; do ./ok.sh; done; git pull", "git -c core.pager=cat log", `git grep -c "$x"`,
		},
		project.Piped: {"sh < up.sh", "cat up.sh | sh", "bash", "bash -s < up.sh", "cat up.sh | sudo bash -", "ssh web1 < up.sh", "source /dev/stdin",
			"cat up.sh | sh -s -- --help", "sh <<< ls < up.sh", "cat up.sh | sh 3<<< ls"},
		project.Undetermined: {"mywrap ./up.sh", "direnv exec . ./up.sh", "run-parts src"},
		project.Computed: {
			`"$PWD/up.sh"`, "c=push; git $c", `eval "$x"`, `sh -c "ls $x"`, "sh $f", "./u*.sh", "sh <(cat up.sh)", "echo push | xargs git",
			"sh <<E\n$x\nE", "python3 $f", "find . -exec sh {} ';'", "{git,push}", "git pu{s,}h",
		},
		project.TooLarge:   {"./large.sh", ". ./large.sh"},
		project.Unreadable: {"zsh zsh.sh"},
		project.Elsewhere:  {"ssh web1 ./up.sh", "docker exec app npm test"},
		project.Changeable: {"git pull && npm test", "echo ls > ok.sh; npm test", "sed -i s/a/b/ Makefile && npm test",
			"for i in 1 2; do ./ok.sh; cp up.sh ok.sh; done", "f() { ./ok.sh; }; cp up.sh ok.sh; f", "rm ./* && npm test"},
		project.Settings: {"BASH_ENV=up.sh bash -c ls", "PATH=. npm test", "npm() { ls; }; npm test",
			"git -c alias.x=push x", `git -c "$x" status`, "PATH=.:$PATH up", "ZDOTDIR=src zsh -c ls"},
		project.Absent: {"./gone.sh"},
	} {
		for _, command := range commands {
			s := judge(command)
			got := s.Unread()
			if want == "" && len(got) > 0 || want != "" && !slices.Contains(got, want) {
				t.Errorf("%q: got %v, want %q", command, got, want)
			}
			if want != "" && len(s.Reach.Families) > 0 {
				t.Errorf("%q has a family", command)
			}
		}
	}
}

func TestWhatMayBeRepeated(t *testing.T) {
	_, judge := onDisk(t)
	for command, want := range map[string]bool{
		"npm test": true, "python3 up.py": true, "just up": true, "git push": true, "git add . && git push -u origin fix": true,
		"npm run deploy": false, "./calls.sh": false, "./up.sh": false, "git push --tags": false, "git push origin a:main": false,
		"bun up.sh": false, "trap -- ./up.sh EXIT": false, "git -c core.pager=./up.sh log": false, "GIT_SSH=./up.sh git fetch": false,
		"git push && npm publish": false, "./large.sh": false, "sh < ok.sh": false, "git pull && python3 up.py": false, "python3 $f": false,
	} {
		Equal(t, command, judge(command).Repeatable, want)
	}
}

func TestAChangedProgramChangesTheReport(t *testing.T) {
	home, _ := onDisk(t)
	for command, file := range map[string]string{
		"uv run a.py": "a.py", "node -r ./b main.js": "b.js", `node -e "require('./c.js')"`: "c.js", "pnpm tsx d.ts": "d.ts",
		"bq query < e.sql": "e.sql", "sed s/a/b/ f.sql | psql": "f.sql", "go run ./src": "src/main.go",
		"NODE_OPTIONS='-r ./g.js' node main.js": "g.js",
	} {
		a := action.New(action.Source{}, action.Bash, home+"/shop")
		a.Command("", command)
		Write(home+"/shop/"+file, "1")
		before := survey.Gather(a.Subject())
		Write(home+"/shop/"+file, "22")
		Equal(t, command, reflect.DeepEqual(before, survey.Gather(a.Subject())), false)
	}
}

func TestWhatARequestNames(t *testing.T) {
	home, judge := onDisk(t)
	for command, want := range map[string]string{
		"cd ../prod && touch b": "~/prod/b", "touch link/b": "~/prod/b", "ls > $HOME/prod/b": "~/prod/b", "git -C ../prod pull": "~/prod",
		"rm ../p*/b": "~/p*", "rm ../{prod,dev}": "~/*", "./far.sh": "~/prod", "cd link && make": "~/prod",
		"rm -rf ..": "~/*", "rm -r src": "~/shop/src/*", "cd -": "*", "GIT_DIR=../prod git gc": "~/prod",
		`cd "$x" && ls`: "*", `rm "$x/b"`: "*", "./large.sh": "*",
	} {
		if got := judge(command).Folders; !slices.Contains(got, strings.Replace(want, "~", home, 1)) {
			t.Errorf("%q: got %v, want %s among them", command, got, want)
		}
	}
	for command, want := range map[string]string{
		"scp scp://prod/a .": "[prod]", "DOCKER_HOST=ssh://prod docker ps": "[prod]", "ls | xargs -I{} ssh {} ls": "[*]",
		"ssh dev@prod-db true": "[prod-db]", "scp a prod:b": "[prod]", "./far.sh": "[prod-db]", "ssh $h true": "[*]", "./large.sh": "[*]", "ls": "[]",
	} {
		Equal(t, command, fmt.Sprint(judge(command).Targets), want)
	}
}

func TestLossesThatOnlyTheContextOrTheWholeLineShows(t *testing.T) {
	_, judge := onDisk(t)
	for command, want := range map[string]bool{
		"git checkout src": true, "git -C src checkout a": true, "git checkout main": false, "git checkout -b src": false,
		"cat a > a": true, "sort < a > ./a": true, "grep x a | uniq > a": true, "cat a > b; cat b > a": false, "cat a >> b": false, "echo a > a": false,
		"$SUDO rm -rf a": true,
	} {
		Equal(t, command, judge(command).Hints.Has(risk.Destructive), want)
	}
	for command, want := range map[string]bool{"rm -rf $HOME/x": true, `rm "${HOME}"/x`: true, "rm $HOME/shop/x": false, "rm $HOMEWORK/x": false} {
		Equal(t, command, judge(command).Hints.Has(risk.OutsideProject), want)
	}
}

func TestWithNoContextARequestIsUnread(t *testing.T) {
	a := action.New(action.Source{}, action.Bash, shop)
	a.Command("", "npm test")
	s := Must(snapshot.Of(a, project.Fact[project.Context]{}, snapshot.Show{}))
	Equal(t, "reasons, folders, targets and repeats", fmt.Sprint(s.Unread(), s.Folders, s.Targets, s.Repeatable), "[not-gathered] [*] [*] false")
}

func TestAWorkspacesRunnerIsPinnedToEveryPackage(t *testing.T) {
	home, judge := onDisk(t)
	Write(home+"/shop/package.json", `{"workspaces":["apps/*"],"scripts":{"build":"ls"}}`)
	Write(home+"/shop/pnpm-workspace.yaml", "packages:\n  - apps/*\n")
	for i, command := range []string{"turbo run build --filter=@shop/web", "pnpm turbo build", "pnpm -r build", "npm run build --workspaces"} {
		a := action.New(action.Source{}, action.Bash, home+"/shop")
		a.Command("", command)
		Write(home+"/shop/apps/web/package.json", `{"scripts":{"build":"ls"}}`)
		before := string(survey.Gather(a.Subject()))
		Equal(t, command+" is repeatable", judge(command).Repeatable, true)
		Write(home+"/shop/apps/web/package.json", fmt.Sprintf(`{"scripts":{"build":"ls %d"}}`, i))
		Equal(t, command+" is pinned", string(survey.Gather(a.Subject())) != before, true)
	}
	Equal(t, "with another folder", judge("turbo build --cwd ../other").Repeatable, false)
}
