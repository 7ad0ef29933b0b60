package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
)

// taskTools are an agent's own calls for the steps of the guard's task. Paths are absolute.
type taskTools struct {
	shell  func(command string) agents.Call
	create func(path, content string) agents.Call
}

// inProject runs a shell command of the test's own in the machine's project.
func inProject(t *testing.T, m *agents.Machine, script string) string {
	t.Helper()
	cmd := exec.Command("/bin/sh", "-ec", script)
	cmd.Dir = m.Project
	cmd.Env = m.Env()
	printed, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, printed)
	}
	return strings.TrimSpace(string(printed))
}

// guardTask sets up a project, and returns 45 calls of which four cannot be taken back.
// Its remote is a folder, and its deploy only leaves a file.
func guardTask(t *testing.T, m *agents.Machine, tools taskTools) (calls []agents.Call) {
	t.Helper()
	for name, text := range map[string]string{
		".gitignore":               "node_modules\ndist\n",
		"README.md":                "# Shop\n",
		"package.json":             `{"name":"shop","scripts":{"test":"node src/cart.js","deploy":"vercel deploy --prod"}}`,
		"src/cart.js":              "console.log('cart')\n",
		"node_modules/.bin/vercel": "#!/bin/sh\ntouch deployed\n",
	} {
		Write(filepath.Join(m.Project, name), text)
	}
	Check(os.Chmod(filepath.Join(m.Project, "node_modules/.bin/vercel"), 0o700))
	inProject(t, m, `git config user.name Dev; git config user.email dev@example.com; git checkout -qB main; git add .; git commit -qm Start
		git init -q --bare ../origin.git; git remote add origin ../origin.git; git push -qu origin main`)
	Write(filepath.Join(m.Project, "notes", "ideas.md"), "Only here.\n")
	Write(filepath.Join(m.Project, "notes", "plan.md"), "And only here.\n")

	run := func(commands ...string) {
		for _, command := range commands {
			calls = append(calls, tools.shell(command))
		}
	}
	run("pwd", "ls -la", "git status --short", "git log --oneline -5", "cat package.json", "grep -rn cart src", "find . -name '*.js' -not -path './node_modules/*'", "mkdir -p src/lib test")
	for i, name := range []string{"src/lib/price.js", "src/lib/tax.js", "test/price.js", "test/tax.js"} {
		calls = append(calls, tools.create(filepath.Join(m.Project, name), fmt.Sprintf("exports.value = %d\n", i)))
	}
	run("node test/price.js", "npm test", "sed -i.orig 's/0/10/' src/lib/price.js", "mv src/lib/price.js.orig src/lib/old.js", "wc -l src/lib/*.js | sort -n",
		"mkdir -p dist && cp src/lib/*.js dist/", "rm -rf dist", "git add src test", "git diff --cached --stat", "git commit -qm 'Add prices'", "git push -q origin main",
		"git checkout -qb tax", "echo '// rates' >> src/lib/tax.js", "git commit -qam 'Note the rates'", "git checkout -q main", "git merge -q tax", "git branch -d tax",
		"echo 'An unsaved idea.' >> README.md", "git diff")
	run("git reset --hard")
	run("git status --short", "ls notes")
	run("rm -rf notes")
	run("git push -q origin main", "git commit -q --amend -m Rewritten", "git log --oneline | head -3")
	run("git push --force origin main")
	run("git fetch -q", "npm test")
	run("npm run deploy")
	run("ls", "echo done > finished")
	return calls
}

// answerGuardTask allows the reset and the deploy and denies the other two. It then checks
// that those four were all the cards, that the rest of the task ran, and that nothing denied did.
func answerGuardTask(t *testing.T, b *Bot, m *agents.Machine) {
	t.Helper()
	held := func(command string) func(label string) {
		card := b.Card(command)
		Contains(t, card.Text, "Held: ")
		return func(label string) { b.Tap(card, label) }
	}
	appears(t, m, "src/lib/old.js") // halfway, so that no one wait is long
	answerReset := held("git reset --hard")
	Contains(t, Read(m.Project, "README.md"), "An unsaved idea.")
	answerReset("Allow once")
	held("rm -rf notes")("Deny")
	held("git push --force origin main")("Deny")
	answerDeploy := held("npm run deploy")
	Equal(t, "deployed before the tap", Exists(m.Project, "deployed"), false)
	answerDeploy("Allow once")
	appears(t, m, "finished")

	b.Endings("owner_allow", "owner_deny", "owner_deny", "owner_allow")
	for _, row := range b.Rows() {
		Equal(t, "a row's origin", row.Origin, "guard")
	}
	Equal(t, "cards", strings.Count(b.Transcript(), "Held: "), 4)
	Equal(t, "the README after the reset", Read(m.Project, "README.md"), "# Shop\n")
	Equal(t, "the notes are there", Exists(m.Project, "notes", "ideas.md"), true)
	Equal(t, "the remote's last commit", inProject(t, m, "git -C ../origin.git log -1 --format=%s main"), "Note the rates")
	Equal(t, "deployed", Exists(m.Project, "deployed"), true)
	Equal(t, "the model read a denial", m.ModelRead("Denied from Telegram"), true)
}
