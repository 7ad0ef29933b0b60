package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	. "approvalbot/test/kit"
)

func TestRestoreUndoesAnAllowedDeletion(t *testing.T) {
	t.Parallel()
	b := Start(t)
	shop := filepath.Join(b.Home, "shop")
	Check(exec.Command("git", "init", "-q", shop).Run())
	inShop := func(args ...string) *exec.Cmd {
		cmd := b.Command(args...)
		cmd.Dir = shop
		return cmd
	}
	plan := Write(filepath.Join(shop, "plan.md"), "first")
	Write(filepath.Join(shop, "other.md"), "other")

	run := Spawn(t, inShop("exec", "--", "rm", "plan.md"))
	card := b.Card("rm plan.md")
	Contains(t, card.Text, "approvalbot restore ")
	id := regexp.MustCompile(`approvalbot restore (\w+)`).FindStringSubmatch(card.Text)[1]
	Write(plan, "edited while the card was open")
	b.Tap(card, "Allow once")
	Equal(t, "status", run.Wait().Status, 0)

	hook := b.Hook("claude", Bash("rm other.md", `"cwd":`+JSON(shop)))
	b.Tap(b.Card("rm other.md"), "Deny")
	hook.Wait()
	Contains(t, b.Run("restore").Stdout, id, "plan.md", "other.md; the call was denied")

	unasked := Spawn(t, inShop("restore", "--last")).Wait()
	Equal(t, "status with no terminal", unasked.Status, 1)
	Contains(t, unasked.Stdout+unasked.Stderr, id, plan, "--yes")
	Equal(t, "restored without a yes", Exists(plan), false)

	asked := SpawnOnTerminal(t, inShop("restore", "--last"))
	asked.Answer("Restore this?", "y")
	Equal(t, "status", asked.Wait().Status, 0)
	Equal(t, "content", Read(plan), "edited while the card was open")

	Check(os.Remove(plan))
	Equal(t, "forget", b.Run("restore", "--forget", id).Status, 0)
	Contains(t, b.Run("restore", "--yes", id).Stderr, "there is no copy "+id)
}
