package e2e

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
	"approvalbot/test/kit/openssh"
)

const discardAll = "git reset --hard && git clean -fd"

func gitCommand(root string, args ...string) *exec.Cmd {
	cmd := exec.Command("git", append([]string{"-c", "user.name=Dev", "-c", "user.email=dev@example.com", "-c", "gc.auto=0"}, args...)...)
	cmd.Dir = root
	cmd.Env = []string{"HOME=" + filepath.Dir(root), "PATH=/usr/bin:/bin", "GIT_CONFIG_NOSYSTEM=1"}
	return cmd
}

func commitEverything(root string) {
	for _, args := range [][]string{{"init", "-q"}, {"add", "."}, {"commit", "-qm", "Start"}} {
		Check(gitCommand(root, args...).Run())
	}
}

// unsavedWork makes a repository with a changed file, an untracked one and build output.
func unsavedWork(root string) string {
	Write(filepath.Join(root, ".gitignore"), "dist/\nnode_modules/\n")
	Write(filepath.Join(root, "src", "cart.ts"), "committed\n")
	commitEverything(root)
	Write(filepath.Join(root, "src", "cart.ts"), "a day's work\n")
	Write(filepath.Join(root, "notes", "plan.md"), "the plan\n")
	Write(filepath.Join(root, "dist", "app.js"), "built\n")
	return root
}

func spawnInFolder(t testing.TB, b *Bot, folder string, args ...string) *Process {
	cmd := b.Command(args...)
	cmd.Dir = folder
	return Spawn(t, cmd)
}

func TestRealClaudeDiscardsWorkAndRestoreBringsItBack(t *testing.T) {
	b, m := withAgents(t)
	root := unsavedWork(m.Project)
	run := m.ClaudePrint(m.Script(agents.ClaudeBash(discardAll)))
	card := b.Card(discardAll)
	Contains(t, card.Text, "\nLoses: 2 files that exist nowhere else (22 bytes)\n", "\nnotes/plan.md, src/cart.ts\n⟦a copy is kept for 7 days: ")
	Lacks(t, card.Text, "a day's work", "the plan")
	b.Tap(card, "Allow once")
	run.Wait()
	Equal(t, "the changed file, after the command", Read(root, "src", "cart.ts"), "committed\n")
	Equal(t, "the notes are there", Exists(root, "notes"), false)

	Equal(t, "status", spawnInFolder(t, b, root, "restore", "--yes", "--last").Wait().Status, 0)
	Equal(t, "the changed file", Read(root, "src", "cart.ts"), "a day's work\n")
	Equal(t, "the untracked file", Read(root, "notes", "plan.md"), "the plan\n")
	b.Endings("owner_allow")
	Lacks(t, Read(b.LedgerPath())+b.Daemon.Stderr.String(), "cart.ts", "plan.md")
}

// loseNotesAndRestore has exec delete a folder on the asker's machine, and restores the copy that the card names.
func loseNotesAndRestore(t *testing.T, daemon, asker *Bot) {
	root := unsavedWork(filepath.Join(asker.Home, "shop"))
	run := spawnInFolder(t, asker, root, "exec", "--", "rm", "-r", "notes", "dist")
	card := daemon.Card("rm -r notes dist")
	Contains(t, card.Text, "\nLoses: 1 file that exists nowhere else (9 bytes)\n", "⟦would be lost⟧\nnotes/plan.md\n")
	daemon.Tap(card, "Allow once")
	Equal(t, "exec", run.Wait(), Result{})
	Equal(t, "the notes are there", Exists(root, "notes"), false)

	id := regexp.MustCompile(`approvalbot restore (\w+)⟧`).FindStringSubmatch(card.Text)
	if id == nil {
		t.Fatalf("the card names no copy:\n%s", card.Text)
	}
	Equal(t, "status", asker.Run("restore", "--yes", id[1]).Status, 0)
	Equal(t, "the notes", Read(root, "notes", "plan.md"), "the plan\n")
}

func TestWhatExecDeletesCanBeRestored(t *testing.T) {
	t.Parallel()
	b := Start(t)
	loseNotesAndRestore(t, b, b)
}

func TestALossIsShownThroughAHubAndItsCopyStaysHome(t *testing.T) {
	t.Parallel()
	hub := Start(t)
	loseNotesAndRestore(t, hub, join(machine(t, hub, openssh.Serve(t), "laptop")))
	Lacks(t, hub.Run("restore").Stdout, "shop")
}

func TestExplain(t *testing.T) {
	t.Parallel()
	b := New(t, "TELEGRAM_BOT_TOKEN=")
	root := unsavedWork(filepath.Join(b.Home, "shop"))
	explain := func(args ...string) string {
		r := spawnInFolder(t, b, filepath.Join(root, "src"), append([]string{"explain"}, args...)...).Wait()
		Equal(t, "status", r.Status, 0)
		return r.Stdout
	}
	const unknown = `"loss":{"known":false,"files":[],"commits":0}`
	for command, want := range map[string]string{
		"ls":                      `"risk":[],"loss":{"known":true,"files":[],"commits":0}`,
		"rm -rf ../dist":          `"risk":["destructive"],"loss":{"known":true,"files":[],"commits":0}`,
		"cd .. && " + discardAll:  `"loss":{"known":true,"files":["notes/plan.md","src/cart.ts"],"commits":0}`,
		`rm -rf "$TARGET"`:        unknown,
		"cat steps | sh":          unknown,
		`echo "`:                  `"risk":["unparsed"],` + unknown,
		strings.Repeat("$(", 100): `"risk":["unparsed"],` + unknown,
	} {
		Contains(t, explain("--json", command), want)
	}
	Contains(t, explain(`echo "`), "Loses: not known (a part does not parse)")

	Write(filepath.Join(root, "notes", "a\x1b[2J b"), "x")
	want := "Risk: destructive\nLoses: 2 files that exist nowhere else (10 bytes)\nGuard: ask, since it loses work that exists nowhere else\n\n⟦would be lost⟧\nnotes/a<U+001B>[2J b\nnotes/plan.md\n"
	Equal(t, "arguments", explain("--", "rm", "-r", "../notes"), want)
	piped := b.Command("explain", "-")
	piped.Dir = root
	piped.Stdin = strings.NewReader("\ufeffrm -r notes\r\n")
	Equal(t, "a saved file", Spawn(t, piped).Wait().Stdout, want)
	Equal(t, "the data directory was made", Exists(b.Dir), false)
}

func BenchmarkExplain(b *testing.B) {
	for _, files := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			bot := New(b)
			root := filepath.Join(bot.Home, "shop")
			for i := range files {
				name := fmt.Sprintf("p%d/f%d.js", i/100, i)
				Write(filepath.Join(root, "src", name), name)
				Write(filepath.Join(root, "node_modules", name), name)
			}
			unsavedWork(root)
			status := func() { Check(gitCommand(root, "status").Run()) }
			status()
			Binary() // is built on its first use
			exact := 0
			Compare(b, func() {}, status, func() {
				cmd := bot.Command("explain", "--json", discardAll)
				cmd.Dir = root
				if strings.Contains(string(Must(cmd.Output())), `"known":true,"files":["notes/plan.md","src/cart.ts"]`) {
					exact++
				}
			})
			b.ReportMetric(100*float64(exact)/float64(b.N), "%exact")
		})
	}
}
