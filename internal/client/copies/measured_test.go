package copies

import (
	"os/exec"
	"strings"
	"testing"

	"approvalbot/internal/client/survey"
	"approvalbot/internal/inspect/project"
	. "approvalbot/test/kit"
)

func TestWhatIsMeasuredComesBack(t *testing.T) {
	for _, command := range []string{
		"git reset --hard && git clean -fd",
		"git stash clear; git branch -D topic",
		"rm -rf ROOT",
	} {
		t.Run(command, func(t *testing.T) {
			r := newRig(t)
			r.git("init", "-b", "main")
			r.commit("clean", "clean")
			r.commit("a", "base")
			r.git("switch", "-c", "topic")
			r.commit("b", "topic")
			r.git("switch", "main")
			for _, text := range []string{"older", "newer"} {
				r.write("a", text)
				r.git("stash", "-m", text)
			}
			r.write("a", "staged")
			r.git("add", "a")
			r.write("a", "edited")
			r.write("notes/plan", "plan")
			state := func() string {
				return r.git("status", "--short", "--branch") + r.git("stash", "list") + r.git("show", ":a", "topic:b", "stash@{1}:a") +
					Read(r.path("a")) + Read(r.path("clean")) + Read(r.path("notes/plan"))
			}
			before := state()

			command := strings.ReplaceAll(command, "ROOT", r.root)
			r.Watch(survey.Look).Look(project.Subject{Directory: r.root, Command: command})
			run := exec.Command("sh", "-c", command)
			run.Dir = r.root
			Check(run.Run())
			if len(r.list()) != 1 {
				t.Fatalf("got %d copies, want 1", len(r.list()))
			}
			r.restore(r.list()[0].ID)
			Equal(t, "state", state(), before)
		})
	}
}
