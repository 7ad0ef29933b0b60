package e2e

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
)

func TestRealClaudeUsesAKeptGrantInAnotherWorktreeAfterARestart(t *testing.T) {
	b, m := withAgents(t)
	first := m.Project
	git := func(args ...string) {
		cmd := exec.Command("git", append([]string{"-C", first, "-c", "user.name=dev", "-c", "user.email=dev@shop.test"}, args...)...)
		cmd.Env = m.Env()
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
	}
	setTestScript(first, "node check.js")
	Write(filepath.Join(first, "check.js"), "require('fs').writeFileSync('ran.txt', '')\n")
	second, clone, forged := filepath.Join(TempDir(t), "second"), TempDir(t), TempDir(t)
	git("init", "-q")
	git("add", "package.json", "check.js")
	git("commit", "-qm", "Start")
	git("worktree", "add", "-q", second)
	git("clone", "-q", ".", clone)
	git("--work-tree", forged, "checkout", "HEAD", "--", ".")
	Write(filepath.Join(forged, ".git"), Read(second, ".git"))

	run := m.ClaudePrint(m.Script(agents.ClaudeBash("npm test")))
	card := b.Card("npm test")
	b.Tap(card, widestAllow(card))
	Contains(t, b.Tap(b.Offering(card, "Keep for 30 days"), "Keep for 30 days"), "Kept: npm test")
	run.Wait()
	b.Stop(syscall.SIGTERM)
	b.Serve()

	m.Project = second
	m.ClaudePrint(m.Script(agents.ClaudeBash("npm test"))).Wait()
	Equal(t, "it ran in the other worktree", Exists(second, "ran.txt"), true)
	rows := b.Rows()
	Equal(t, "its row", rows[3].Scope+" "+rows[3].YesRef, "kept "+rows[0].ApprovalRef)
	ref := rows[0].ApprovalRef[len(rows[0].ApprovalRef)-6:]
	Contains(t, b.Run("audit", "log").Stdout, "; ref "+ref, "under ref "+ref)

	asksAgain(t, b, "claude", bashIn(clone, "npm test"))
	asksAgain(t, b, "claude", bashIn(forged, "npm test"))
	Write(filepath.Join(second, "check.js"), "\n")
	asksAgain(t, b, "claude", bashIn(second, "npm test"))
	Contains(t, b.Say("/grants").Text, "npm test", "its worktrees")

	b.Stop(syscall.SIGTERM)
	Write(filepath.Join(b.Dir, "kept-grants"), Read(b.Dir, "kept-grants")+"{}\n")
	b.Serve()
	Contains(t, b.Run("status").Stdout, "kept-grants is damaged")
	asksAgain(t, b, "claude", bashIn(first, "npm test"))
}

// keepGoTest keeps the family go test in a new repository.
func keepGoTest(t *testing.T, b *Bot) (root string) {
	root = TempDir(t)
	Write(filepath.Join(root, ".git", "HEAD"), "ref: refs/heads/main\n")
	hook := b.Hook("claude", bashIn(root, "go test"))
	card := b.Card("go test")
	b.Tap(card, "Allow similar: go test")
	hook.Wait()
	Contains(t, b.Tap(b.Offering(card, "Keep for 30 days"), "Keep for 30 days"), "Kept")
	return root
}

func TestAnOlderFileRevivesNoKeptGrant(t *testing.T) {
	t.Parallel()
	b := Start(t)
	root := keepGoTest(t, b)
	older := Read(b.Dir, "kept-grants")
	b.Tap(b.Say("/grants"), "Revoke 1")
	b.Stop(syscall.SIGTERM)
	Write(filepath.Join(b.Dir, "kept-grants"), older)
	b.Serve()
	Contains(t, b.Run("status").Stdout, "kept-grants is damaged or outdated")
	asksAgain(t, b, "claude", bashIn(root, "go test"))
}

func TestAKeptGrantEndsWithAGiverWhoIsStruckOutByHand(t *testing.T) {
	t.Parallel()
	b := New(t, "ALLOWED_USER_IDS=")
	pair := func(id int64) { Write(filepath.Join(b.Dir, "operators"), fmt.Sprintln(id)) }
	pair(Operator.ID)
	b.Serve()
	root := keepGoTest(t, b)
	pair(Second.ID)
	Eventually(t, "the grant to end", func() bool { return Read(b.Dir, "kept-grants") == "" })
	pair(Operator.ID)
	asksAgain(t, b, "claude", bashIn(root, "go test"))
}

func TestEditsBesideAKeptTestFamilyAreWarnedOf(t *testing.T) {
	t.Parallel()
	b := Start(t)
	b.Hook("claude", writeIn(keepGoTest(t, b), "a.go", `"session_id":"later"`))
	Contains(t, b.Card("a.go").Text, "run anything")
}
