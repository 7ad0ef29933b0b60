package e2e

import (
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
