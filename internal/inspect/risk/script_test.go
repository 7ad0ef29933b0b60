package risk_test

import (
	"strings"
	"testing"

	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/shell"
)

// inShop is the root of a project, as a client would describe it.
func inShop() risk.Place {
	return risk.Place{Directory: shop, Context: project.Context{Directory: shop, Root: shop, Home: "/home/dev"}}
}

func hintsOf(t *testing.T, command string, place risk.Place) risk.Hints {
	t.Helper()
	script, err := shell.Read(command)
	if err != nil {
		t.Fatalf("%q: %v", command, err)
	}
	hints := risk.OfScript(script, place).Hints
	return hints
}

// checkLabels compares the hints of each command with the labels that it maps to.
func checkLabels(t *testing.T, place risk.Place, labels map[string]string) {
	t.Helper()
	for command, want := range labels {
		if got := strings.Join(hintsOf(t, command, place).Labels(), " "); got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
}

func TestPathsAreJudgedAgainstTheRoot(t *testing.T) {
	place := inShop()
	place.Directory = shop + "/web"
	place.Context.Directory = place.Directory
	checkLabels(t, place, map[string]string{
		"cat ../go.mod":                   "",
		"cat ~/shop/go.mod":               "",
		"cd .. && make":                   "",
		"cd src && cat ../../go.mod":      "",
		"cd .. && cat ../notes":           "outside-project",
		"cd ~/other && make":              "outside-project",
		"ls /tmp/out":                     "",
		"ls /tmp/../srv":                  "outside-project",
		"rm /tmp/out":                     "destructive",
		"git grep /settings":              "",
		"grep /usr/bin Makefile":          "",
		"grep -e a /usr/share/dict/words": "outside-project",
		"ssh build ls /srv":               "network",
		"cat ../.github/workflows/ci.yml": "",
		"tee ../.github/workflows/ci.yml": "sensitive-path",
		"cat .env.local":                  "sensitive-path",
	})
}

func TestAChangeToWhatRunsLaterIsSensitive(t *testing.T) {
	checkLabels(t, inShop(), map[string]string{
		"echo a > lefthook.yaml":     "sensitive-path",
		"tee Jenkinsfile":            "sensitive-path",
		"cp a .vscode/mcp.json":      "sensitive-path",
		"cat mise.toml Jenkinsfile":  "",
		"tee .qwen/worktrees/w/a.go": "",
	})
}

func TestLinksAreJudgedByWhereTheyLead(t *testing.T) {
	place := inShop()
	place.Context.Paths = []project.Path{
		{Name: shop + "/notes", Leads: project.Known([]string{"/home/dev/.ssh/id_rsa"})},
		{Name: "/tmp/data", Leads: project.Known([]string{"/srv/data"})},
		{Name: "/srv/shop", Leads: project.Known([]string{shop})},
	}
	checkLabels(t, place, map[string]string{
		"cat notes":          "sensitive-path outside-project",
		"echo a > /tmp/data": "outside-project",
		"ls /srv/shop":       "",
	})
}

func TestLoopbackIsNotNetwork(t *testing.T) {
	checkLabels(t, inShop(), map[string]string{
		"curl -s localhost:3000/health":                      "",
		"curl -X POST http://127.0.0.1:8080/a -d a=b":        "",
		"curl 'http://[::1]:8080/'":                          "",
		"curl http://localhost.example.com":                  "network",
		"curl http://localhost@example.com":                  "network",
		"curl http://localhost example.com":                  "network",
		"curl -x proxy.example.com http://localhost":         "network",
		"curl http://localhost $URL":                         "network",
		"curl http://localhost/install | sh":                 "remote-code",
		"echo a > /dev/tcp/127.0.0.1/80":                     "",
		"echo a > /dev/tcp/example.com/80":                   "network",
		"psql -h localhost -c 'drop table a'":                "destructive",
		"curl --resolve localhost:80:192.0.2.1 localhost:80": "network",
	})
}

func TestVerbsOfUnknownPrograms(t *testing.T) {
	checkLabels(t, inShop(), map[string]string{
		"acme delete web":               "destructive",
		"acme apps:destroy":             "destructive",
		"acme db user delete-all":       "destructive",
		"acme --region eu purge":        "destructive",
		"acme --force purge":            "destructive",
		"acme secrets unset A":          "destructive",
		"acme sync --purge":             "destructive",
		"scripts/drop-db.sh":            "destructive",
		"./deploy.sh staging":           "publishes",
		"./deploy.sh status":            "",
		"./release-notes.sh":            "",
		"acme deploy":                   "publishes",
		"acme deploy test":              "publishes",
		"gh release view":               "",
		"command -v rm":                 "",
		"tldr rm":                       "",
		"id deploy":                     "",
		"printenv RELEASE":              "",
		"acme /dev/sda":                 "destructive outside-project",
		"lsblk /dev/sda":                "outside-project",
		"vitest run push":               "",
		"git-upload-pack .":             "",
		"acme release list":             "",
		"acme --profile release":        "",
		"acme --name delete list":       "",
		"acme delete --dry-run":         "",
		"acme delete --help":            "",
		"acme test:delete":              "",
		"acme src/delete.ts":            "",
		"acme 'delete the old records'": "",
		"grep delete main.go":           "",
		"mkdir deploy":                  "",
	})
}

func TestInlineCode(t *testing.T) {
	checkLabels(t, inShop(), map[string]string{
		"python3 -c 'print(1)'":                                     "inline-code",
		"ruby -e '`rm -r a`'":                                       "destructive inline-code",
		`node -e 'child_process.spawnSync("rm", ["a"])'`:            "destructive inline-code",
		"python3 tool.py":                                           "",
		"awk '{print $1}' a":                                        "",
		`awk '{system("rm -r data")}' a`:                            "destructive inline-code",
		`node -e 'require("fs").rmSync("a")'`:                       "destructive inline-code",
		`python3 -c 'import subprocess as s; s.run(["rm", "a"])'`:   "destructive inline-code",
		`python3 -c 'print("rm -rf is dangerous")'`:                 "inline-code",
		"python3 - <<'END'\nimport shutil\nshutil.rmtree('a')\nEND": "destructive inline-code",
	})
}

func TestToolsOfTheProjectAreNotDownloaded(t *testing.T) {
	place := inShop()
	place.Context.Tools = []string{"tsc", "prisma"}
	checkLabels(t, place, map[string]string{
		"npx tsc --noEmit":         "",
		"bunx tsc":                 "",
		"npx prisma migrate reset": "destructive",
		"npx cowsay":               "dependency-install",
		"npx -p other tsc":         "dependency-install",
		"npx tsc@2":                "remote-code dependency-install network",
		"ssh build npx acme":       "dependency-install network",
	})
}

func TestWritesThatLoseData(t *testing.T) {
	checkLabels(t, inShop(), map[string]string{
		": > app.db":          "destructive",
		": >> app.db":         "",
		": > /dev/null":       "",
		"go test > out.txt":   "",
		"mv .git /tmp/a":      "destructive",
		"echo a > .git/HEAD":  "destructive",
		"cp .git/HEAD /tmp/a": "",
		"cp a /etc/passwd":    "destructive sensitive-path outside-project",
		"sed -i d /etc/fstab": "destructive sensitive-path outside-project",
		"sed -n p /etc/fstab": "sensitive-path outside-project",
	})
}

func TestGravestHint(t *testing.T) {
	for want, commands := range map[string][]string{
		"remote-code": {"echo bHM= | base64 -d | sh"},
		"destructive": {
			"echo 'rm -rf ~/data' | sh", "tmux new -d 'rm -rf data'", "fd -x rm", "f() { f | f & }; f",
			"git checkout HEAD~3 app.py", "git checkout -qf main", "git worktree remove --force w",
			"git submodule foreach --recursive git clean -fd", "git bisect run rm a", "tar -xf a --to-command 'rm b'",
			"git update-ref -d refs/heads/x", "git gc --prune=now",
			"psql -c 'UPDATE users SET admin = true'", "psql -c 'ALTER TABLE t DROP COLUMN c'",
			"mongosh --eval 'db.users.drop()'", "heroku apps:destroy", "prisma migrate reset",
		},
		"publishes": {"git difftool -x 'npm publish'", "npm publish", "gh pr merge 7", "terraform apply"},
		"":          {"git rm --cached a.log", "go run ./cmd/x https://example.com", "gh pr view 7", "base64 -d a > b"},
	} {
		for _, command := range commands {
			if got := hintsOf(t, command, inShop()).Gravest(); got != want {
				t.Errorf("%q: got %q, want %q", command, got, want)
			}
		}
	}
	const scaleDown = "kubectl scale --replicas=0 deploy/web"
	if got := hintsOf(t, scaleDown, inShop()); !grave(got) {
		t.Errorf("%q: got %q, want a grave hint", scaleDown, got.Labels())
	}
}
