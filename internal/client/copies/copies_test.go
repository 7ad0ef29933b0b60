package copies

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"approvalbot/internal/client/loss"
	"approvalbot/internal/client/survey"
	"approvalbot/internal/inspect/project"
	. "approvalbot/test/kit"
)

// A rig is a scratch project and a data directory.
type rig struct {
	*testing.T
	Keeper
	root string
}

func newRig(t *testing.T) rig {
	t.Setenv("KEEP_COPIES", "")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("HOME", TempDir(t))
	return rig{T: t, Keeper: Keeper{DataDir: TempDir(t)}, root: TempDir(t)}
}

func (r rig) path(name string) string { return filepath.Join(r.root, name) }

func (r rig) write(name, text string) {
	Check(os.MkdirAll(filepath.Dir(r.path(name)), 0o755))
	Check(os.WriteFile(r.path(name), []byte(text), 0o644))
}

func (r rig) git(args ...string) string {
	r.Helper()
	out, err := exec.Command("git", append([]string{"-C", r.root, "-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...).CombinedOutput()
	if err != nil {
		r.Fatalf("git %v: %s", args, out)
	}
	return strings.TrimSpace(string(out))
}

func (r rig) commit(name, text string) string {
	r.write(name, text)
	r.git("add", name)
	r.git("commit", "-m", text)
	return r.git("rev-parse", "HEAD")
}

func (r rig) lossOf(names ...string) loss.Loss {
	l := loss.Loss{Root: r.root, Deletes: true}
	for _, name := range names {
		l.Files = append(l.Files, loss.File{Path: r.path(name), OnDisk: true})
	}
	return l
}

func (r rig) mustKeep(l loss.Loss) string {
	r.Helper()
	promise := r.Keep(l)
	kept, ok := promise.Get()
	if !ok {
		r.Fatalf("no copy: %v", promise)
	}
	return kept.ID
}

func (r rig) restore(id string) (undo string) {
	r.Helper()
	plan := Must(Prepare(r.Context(), r.DataDir, id))
	Equal(r, "blocked", fmt.Sprint(plan.Blocked), "[]")
	undo = Must(plan.Apply(r.Context(), r.DataDir))
	Equal(r, "steps left", fmt.Sprint(Must(Prepare(r.Context(), r.DataDir, id)).Steps), "[]")
	return undo
}

func (r rig) list() []Copy { return Must(List(r.Context(), r.DataDir)) }

func (r rig) stored() []string { return Must(filepath.Glob(r.DataDir + "/copies/*")) }

func TestFilesComeBackWithModesAndLinks(t *testing.T) {
	r := newRig(t)
	const odd = "a/\x1b[2J\n%41 é"
	r.write(odd, "odd")
	r.write("a/run", "")
	r.write("kept", "old")
	Check(os.Chmod(r.path("a/run"), 0o751))
	Check(os.Chmod(r.path("a"), 0o700))
	Check(os.Symlink("../nowhere", r.path("a/link")))
	id := r.mustKeep(r.lossOf(odd, "a/link", "a/run", "kept"))
	Check(os.RemoveAll(r.path("a")))
	r.write("kept", "new")

	Lacks(t, strings.Join(Must(Prepare(t.Context(), r.DataDir, id)).Steps, ""), "\x1b", "\n")
	undo := r.restore(id)
	Equal(t, "content", Read(r.path(odd))+Read(r.path("kept")), "oddold")
	Equal(t, "mode", Must(os.Stat(r.path("a/run"))).Mode(), 0o751)
	Equal(t, "folder's mode", Must(os.Stat(r.path("a"))).Mode(), fs.ModeDir|0o700)
	Equal(t, "link", Must(os.Readlink(r.path("a/link"))), "../nowhere")
	r.restore(undo)
	Equal(t, "undone", Read(r.path("kept")), "new")
}

func TestNameSurvivesAnyBytes(t *testing.T) {
	var got Name
	Check(got.UnmarshalText(Must(Name("/a\xff%2F+ b").MarshalText())))
	Equal(t, "name", got, "/a\xff%2F+ b")
}

func TestRestoreFollowsNoLink(t *testing.T) {
	r := newRig(t)
	r.write("a/one", "1")
	r.write("two", "2")
	id := r.mustKeep(r.lossOf("a/one", "two"))
	Check(os.RemoveAll(r.root))
	r.write("elsewhere/target", "untouched")
	Check(os.Symlink("elsewhere", r.path("a")))
	Check(os.Symlink("elsewhere/target", r.path("two")))

	plan := Must(Prepare(t.Context(), r.DataDir, id))
	Contains(t, fmt.Sprint(plan.Blocked), "a/one", "is now a link")
	Must(plan.Apply(t.Context(), r.DataDir))
	Equal(t, "written through the folder", Exists(r.path("elsewhere/one")), false)
	Equal(t, "contents", Read(r.path("elsewhere/target"))+Read(r.path("two")), "untouched2")
}

func TestRestoreWritesOnlyWhatItListed(t *testing.T) {
	r := newRig(t)
	r.write("a", "1")
	id := r.mustKeep(r.lossOf("a"))
	Check(os.Remove(r.path("a")))
	plan := Must(Prepare(t.Context(), r.DataDir, id))
	r.write("a", "since")
	_, err := plan.Apply(t.Context(), r.DataDir)
	Contains(t, fmt.Sprint(err), "have changed")
	Equal(t, "content", Read(r.path("a")), "since")
}

func TestStagedContentBranchesAndStashesComeBack(t *testing.T) {
	r := newRig(t)
	r.git("init", "-b", "main")
	base := r.commit("a", "base")
	tip := r.commit("a", "tip")
	r.git("branch", "topic")
	r.write("a", "stashed")
	r.git("stash", "-m", "idea")
	stash := r.git("rev-parse", "stash")
	r.write("a", "staged")
	r.git("add", "a")
	r.write("a", "edited")
	l := r.lossOf("a")
	l.Files[0].Staged = &loss.Staged{Repository: r.root, Mode: "100644", Blob: r.git("rev-parse", ":a")}
	refs := []loss.Ref{{Name: "refs/heads/main", ID: tip}, {Name: "refs/heads/topic", ID: tip}, {Name: "stash@{0}", ID: stash}}
	l.Histories = []loss.History{{Repository: r.root, Commits: []string{tip, stash}, Kept: []string{base}, Refs: refs}}
	id := r.mustKeep(l)
	Equal(t, "second copy", r.mustKeep(l), id)
	r.git("reset", "--hard", base)
	r.git("branch", "-D", "topic")
	r.git("stash", "clear")
	r.git("reflog", "expire", "--expire=now", "--all")
	r.git("gc", "--prune=now")

	r.restore(id)
	Equal(t, "tips", r.git("rev-parse", "main", "topic", "restored-"+id+"/main"), base+"\n"+tip+"\n"+tip)
	Equal(t, "contents", r.git("show", ":a", "stash:a")+Read(r.path("a")), "stagedstashededited")
	Contains(t, r.git("stash", "list"), "idea")
	r.git("fsck", "--full")
}

func TestDeletedRepositoryIsMadeAgain(t *testing.T) {
	r := newRig(t)
	r.git("init", "-b", "trunk")
	pushed := r.commit("src/a", "pushed")
	tip := r.commit("b", "local")
	r.write("b", "edited")
	l := r.lossOf("b")
	l.Histories = []loss.History{{Repository: r.root, Deleted: true, Commits: []string{tip}, Kept: []string{pushed}, Refs: []loss.Ref{{Name: "refs/heads/trunk", ID: tip}}}}
	id := r.mustKeep(l)
	Check(os.RemoveAll(r.root))

	r.restore(id)
	Equal(t, "status", r.git("status", "--short", "--branch"), "## trunk\n M b")
	Equal(t, "contents", Read(r.path("src/a"))+Read(r.path("b")), "pushededited")
	r.git("fsck", "--full")
}

func TestNoCopyIsClaimedUnlessWhole(t *testing.T) {
	for name, c := range map[string]struct {
		prepare func(rig, *loss.Loss)
		want    project.Why
	}{
		"a pipe": {func(r rig, _ *loss.Loss) {
			Check(os.Remove(r.path("b")))
			Check(unix.Mkfifo(r.path("b"), 0o600))
		}, project.Unreadable},
		"gone":          {func(r rig, _ *loss.Loss) { Check(os.Remove(r.path("b"))) }, project.Unreadable},
		"too large":     {func(r rig, _ *loss.Loss) { Check(os.Truncate(r.path("b"), maxCopy)) }, project.TooLarge},
		"shred":         {func(_ rig, l *loss.Loss) { l.Shreds = true }, project.Shredded},
		"off":           {func(r rig, _ *loss.Loss) { r.Setenv("KEEP_COPIES", "off") }, project.CopiesOff},
		"no such store": {func(r rig, _ *loss.Loss) { Check(os.WriteFile(r.DataDir+"/copies", nil, 0o600)) }, project.Unwritten},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.write("a", "1")
			r.write("b", "2")
			l := r.lossOf("a", "b")
			c.prepare(r, &l)
			Equal(t, "promise", r.Keep(l), project.NotKnown[project.Copy](c.want))
			Equal(t, "stored", len(r.stored()), 0)
		})
	}
}

func TestFullStoreRemovesNothingEarly(t *testing.T) {
	r := newRig(t)
	r.write("a", "1")
	r.write("b", "2")
	id := r.mustKeep(r.lossOf("a"))
	Check(os.Truncate(r.DataDir+"/copies/"+sumOf([]byte("1")), maxStore))
	Equal(t, "promise", r.Keep(r.lossOf("b")), project.NotKnown[project.Copy](project.StoreFull))
	Equal(t, "kept", r.list()[0].ID, id)
	Contains(t, fmt.Sprint(Must(Prepare(t.Context(), r.DataDir, id)).Blocked), "damaged")
}

func TestContentGoesWithItsLastCopy(t *testing.T) {
	r := newRig(t)
	r.write("a", "same")
	r.write("b", "same")
	first := r.mustKeep(r.lossOf("a"))
	r.mustKeep(r.lossOf("b"))
	Write(r.DataDir+"/copies/"+sumOf(nil), "left by a kill")
	Check(Forget(t.Context(), r.DataDir, first))
	Equal(t, "a record, a content and the lock", len(r.stored()), 3)

	s := Must(openStore(t.Context(), r.DataDir, false))
	s.copies[0].Until = time.Now().Add(-time.Second)
	Check(s.writeRecord(s.copies[0]))
	s.close()
	Equal(t, "copies", len(r.list()), 0)
	Equal(t, "only the lock", len(r.stored()), 1)
}

func TestFormatOneOpens(t *testing.T) {
	r := newRig(t)
	sum := sumOf([]byte("text"))
	Check(os.Mkdir(r.DataDir+"/copies", 0o700))
	const record = `{"format":%d,"id":%q,"root":%q,"made":"2026-01-01T00:00:00Z","until":"2999-01-01T00:00:00Z","files":[{"path":"%[3]s/a%%20b","content":%q,"mode":420}]}`
	Check(os.WriteFile(r.DataDir+"/copies/"+sum, []byte("text"), 0o600))
	Check(os.WriteFile(r.DataDir+"/copies/7h3k.json", fmt.Appendf(nil, record, 1, "7h3k", r.root, sum), 0o600))
	Check(os.WriteFile(r.DataDir+"/copies/next.json", fmt.Appendf(nil, record, 2, "next", r.root, sum), 0o600))
	r.restore("7h3k")
	Equal(t, "content", Read(r.path("a b")), "text")

	Check(Forget(t.Context(), r.DataDir, "7h3k"))
	_, err := List(t.Context(), r.DataDir)
	Contains(t, fmt.Sprint(err), "later release")
	Equal(t, "a later format's content stays", Exists(r.DataDir+"/copies/"+sum), true)
}

func TestConcurrentCopiesAreAllKept(t *testing.T) {
	r := newRig(t)
	var hooks sync.WaitGroup
	for i := range 8 {
		name := fmt.Sprint(i)
		r.write(name, name)
		hooks.Go(func() { r.Keep(r.lossOf(name)) })
	}
	hooks.Wait()
	Check(os.RemoveAll(r.root))
	for _, c := range r.list() {
		r.restore(c.ID)
	}
	Equal(t, "files", len(Must(os.ReadDir(r.root))), 8)
}

func TestWatchPinsTheLoss(t *testing.T) {
	r := newRig(t)
	for _, name := range []string{"a", "b", "c"} {
		r.write(name, "first")
	}
	var current loss.Loss
	w := &watch{keeper: r.Keeper, look: func(project.Subject) survey.Finding {
		return survey.Finding{Context: project.Known(project.Context{Root: r.root}), Loss: current}
	}}
	look := func(names ...string) project.Report {
		current = r.lossOf(names...)
		return w.Look(project.Subject{})
	}
	shown := look("a", "b")
	r.write("a", "second")
	Equal(t, "holds after an edit", bytes.Equal(look("a", "b"), shown), true)
	Equal(t, "holds when smaller", bytes.Equal(look("a"), shown), true)
	Equal(t, "holds when empty", bytes.Equal(look(), shown), true)
	Equal(t, "copies", len(r.list()), 1)
	Check(os.Remove(r.path("a")))
	Check(os.Remove(r.path("b")))
	r.restore(r.list()[0].ID)
	Equal(t, "contents", Read(r.path("a"))+Read(r.path("b")), "secondfirst")

	grown := look("a", "c")
	Equal(t, "holds when grown", bytes.Equal(grown, shown), false)
	Check(os.Truncate(r.path("c"), maxCopy+1))
	Equal(t, "holds with no copy", bytes.Equal(look("a", "c"), grown), false)

	w.Denied()
	Equal(t, "denied", r.list()[0].Denied && r.list()[1].Denied, true)
	r.mustKeep(r.lossOf("a", "b"))
	Equal(t, "asked again", fmt.Sprint(len(r.list()), r.list()[0].Denied), "2 false")
}
