package loss_test

import (
	"os/exec"
	"strings"
	"testing"

	"approvalbot/internal/client/survey"
	"approvalbot/internal/inspect/project"
	"approvalbot/test/kit"
)

const shop = `
git init -q --bare ../origin.git; git init -qb main; git remote add origin ../origin.git
mkdir src dist notes; echo a >src/a.ts; echo b >src/b.ts; echo c >src/c.ts; printf 'dist\n.env\n' >.gitignore
echo '{"scripts":{"clean":"rm -rf dist notes"}}' >package.json
git add .; git commit -qm one; git push -qu origin main
git checkout -qb spike; echo s >spike.ts; git add .; git commit -qm spike; git checkout -q main
echo stashed >src/c.ts; git stash -q
echo changed >src/a.ts; echo new >staged.ts; git add staged.ts
echo plan >notes/plan.md; echo js >dist/app.js; echo KEY=1 >.env; echo b >twin.ts
`

func TestWhatACommandLoses(t *testing.T) {
	root := kit.Must(exec.Command("realpath", t.TempDir()).Output())
	folder := strings.TrimSpace(string(root))
	t.Setenv("HOME", folder+"/home")
	setUp := exec.Command("sh", "-ec", "mkdir home shop; cd shop; git config --global user.name a; git config --global user.email a@example.com"+shop)
	setUp.Dir = folder
	if out, err := setUp.CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	for _, c := range []struct {
		command, files string
		commits        int
		exact          bool
	}{
		{"rm -rf dist", "", 0, true},
		{"rm -rf notes", "notes/plan.md", 0, true},
		{"rm notes", "", 0, true},
		{"rm twin.ts src/b.ts staged.ts", "", 0, true},
		{"cd src && sudo rm -f a.ts ../.env", ".env src/a.ts", 0, true},
		{"npm run clean", "notes/plan.md", 0, true},
		{"echo x > src/a.ts; echo y >> .env", "src/a.ts", 0, true},
		{"mv twin.ts .env", ".env", 0, true},
		{"mv .env notes", "", 0, true},
		{"cp -n twin.ts .env", "", 0, true},
		{"truncate -s 0 .env", ".env", 0, true},
		{"git reset --hard && git clean -fd", "notes/plan.md src/a.ts staged.ts", 0, true},
		{"git clean -fdX", ".env", 0, true},
		{"git clean -n", "", 0, true},
		{"git -C src checkout -- .", "src/a.ts", 0, true},
		{"git restore --staged .", "", 0, true},
		{"git restore -SW staged.ts", "staged.ts", 0, true},
		{"git checkout spike", "", 0, true},
		{"git switch -f spike", "src/a.ts staged.ts", 0, true},
		{"git rm -f staged.ts", "staged.ts", 0, true},
		{"git branch -D spike", "", 1, true},
		{"git stash drop", "", 2, true},
		{"git push --force", "", 0, true},
		{"rm -rf .git", "", 3, true},
		{"rm -rf ../shop", ".env notes/plan.md src/a.ts staged.ts", 3, true},
		{"find . -name '*.js' -delete", "", 0, true},
		{"find . -name '*.md' -exec rm {} +", "notes/plan.md", 0, false},
		{"git add -A && git reset --hard", "src/a.ts staged.ts", 0, false},
		{"mv notes dist && rm -rf dist", "", 0, false},
		{"rm -rf $TARGET", "", 0, false},
		{"ssh web1 rm -rf /srv", "", 0, false},
		{"git push origin :gone", "", 0, false},
		{"curl -so .env https://example.com; wget -O src/a.ts https://example.com", ".env src/a.ts", 0, true},
		{"rsync -a dist/app.js .env", ".env", 0, false},
		{"rsync -a dist/ web1:site", "", 0, true},
		{"dropdb shop", "", 0, false},
		{"pip uninstall -y flask && docker stop web", "", 0, true},
	} {
		lost := survey.Look(project.Subject{Directory: folder + "/shop", Command: c.command}).Loss
		kit.Equal(t, c.command+": files", strings.Join(lost.Names(), " "), c.files)
		kit.Equal(t, c.command+": commits", len(lost.Commits()), c.commits)
		kit.Equal(t, c.command+": exact", lost.IsExact(), c.exact)
	}
}
