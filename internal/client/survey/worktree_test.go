package survey_test

import (
	"cmp"
	"crypto/sha1"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// history makes a repository with a remote. No two files hold the same text.
const history = `
git init -q --template= --bare -b main remote.git
git init -q --template= -b main shop
cd shop
git remote add origin ../remote.git
put() { for f; do mkdir -p "$(dirname "$f")"; echo "$f $((++n))" > "$f"; done; }
commit() { put "$@"; git add -A; git commit -qm "$1"; }
printf '%s\n' node_modules/ dist/ '*.pyc' .env '*.db' > .gitignore
commit README.md src/a.ts src/b.ts src/c.ts src/lib/d.ts docs/guide.md 'docs/two words.md' old.txt
git branch merged
git checkout -qb shared; commit shared.txt
git checkout -qb theirs main; commit theirs.txt
git checkout -q main; commit src/b.ts
git push -qu origin main shared theirs
git branch -qD theirs
git checkout -qb topic; commit topic.txt; commit src/a.ts notes/plan.md
git checkout -qb tagged main; commit tagged.txt; git tag v1
git checkout -q main; commit src/c.ts
`

// work lists what may lie unsaved in the repository. Each line stands alone.
var work = []string{
	"echo stashed 1 > src/a.ts; git stash -q",
	"echo stashed 2 > stashed.txt; git stash -qu",
	"echo changed a > src/a.ts",
	"echo changed words > 'docs/two words.md'",
	"echo staged b > src/b.ts; git add src/b.ts",
	"echo staged d > src/lib/d.ts; git add src/lib/d.ts; echo changed d > src/lib/d.ts",
	"echo added > src/new.ts; git add src/new.ts",
	"rm old.txt",
	"mkdir -p notes/deep; echo plan > notes/plan.md; echo idea > notes/deep/idea.md; echo hidden > notes/.hidden",
	"echo todo > todo.txt; echo log a > a.log; echo log b > b.log",
	"echo scratch > src/scratch.ts",
	"echo secret > .env; echo rows > src/dev.db",
	"mkdir -p node_modules/x dist; echo module > node_modules/x/i.js; echo built > dist/out.js; echo cached > src/a.pyc",
	"ln -s notes shortcut; ln -s src/a.ts alias.ts",
}

// A workTree is a scratch home that holds the repository shop and its remote.
type workTree struct {
	t    *testing.T
	home string
}

func newHistory(t *testing.T) workTree {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{
		"HOME": home, "XDG_CONFIG_HOME": home, "GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_EDITOR": "true",
		"GIT_AUTHOR_NAME": "a", "GIT_AUTHOR_EMAIL": "a@example.com", "GIT_COMMITTER_NAME": "a", "GIT_COMMITTER_EMAIL": "a@example.com",
	} {
		t.Setenv(name, value)
	}
	w := workTree{t: t, home: home}
	w.must(history)
	return w
}

// with returns a copy of w in which a script has run.
func (w workTree) with(t *testing.T, script string) workTree {
	other := workTree{t: t, home: w.home + "-copy"}
	t.Cleanup(func() { _ = os.RemoveAll(other.home) })
	t.Setenv("HOME", other.home)
	workTree{t: t, home: w.home}.must("cp -a . '" + other.home + "'")
	other.must("cd shop\n" + script)
	return other
}

func (w workTree) shop() string { return w.home + "/shop" }

func (w workTree) bash(folder, script string) (string, error) {
	bash := exec.CommandContext(w.t.Context(), "bash", "-c", script)
	bash.Dir = folder
	bash.Env = append(bash.Environ(), "GIT_CEILING_DIRECTORIES="+filepath.Dir(w.home), "TMPDIR="+filepath.Dir(w.home))
	out, err := bash.CombinedOutput()
	return string(out), err
}

func (w workTree) must(script string) string {
	w.t.Helper()
	out, err := w.bash(w.home, "set -e\n"+script)
	if err != nil {
		w.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return out
}

// A state is where content is, by the id that git gives it.
type state struct {
	files   map[string]string // by path from shop
	staged  map[string]string
	commits map[string]bool // that a branch, tag, stash or HEAD reaches, also on the remote
	stashed map[string]bool // the commits that are only the inner parts of a stash
	saved   map[string]bool // what those commits hold
}

// state counts the commits in kept as reached.
func (w workTree) state(kept string) state {
	s := state{files: map[string]string{}, staged: map[string]string{}, commits: map[string]bool{}, stashed: map[string]bool{}, saved: map[string]bool{}}
	err := filepath.WalkDir(w.home, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && strings.HasSuffix(name, ".git") {
			return cmp.Or(err, fs.SkipDir)
		}
		if !entry.IsDir() && entry.Name() != ".git" {
			relative, _ := filepath.Rel(w.shop(), name)
			s.files[relative] = blobOf(name)
		}
		return nil
	})
	if err != nil {
		w.t.Fatal(err)
	}
	out := w.must(`echo reached; git -C remote.git rev-list --objects --all
		for repository in */.git */*/.git */*/*/.git; do
			export GIT_DIR=$repository
			test -f $GIT_DIR/HEAD || continue
			stashes=$(git rev-list -g refs/stash -- 2>/dev/null || true)
			kept=; test $repository != shop/.git || kept=` + kept + `
			echo reached; git rev-list --objects --all $stashes $kept
			echo stashed; test -z "$stashes" || git rev-list --no-walk --parents $stashes
			echo staged; git ls-files -s
		done`)
	section := ""
	for _, line := range strings.Split(strings.TrimSuffix(out, "\n"), "\n") {
		switch {
		case line == "reached", line == "stashed", line == "staged":
			section = line
		case section == "reached":
			id, _, hasPath := strings.Cut(line, " ")
			s.saved[id] = true
			if !hasPath {
				s.commits[id] = true
			}
		case section == "stashed":
			for _, part := range strings.Fields(line)[2:] {
				s.stashed[part] = true
			}
		default:
			entry, name, _ := strings.Cut(line, "\t")
			if mode := strings.Fields(entry); mode[0] != "160000" {
				s.staged[name] = mode[1]
			}
		}
	}
	return s
}

func blobOf(name string) string {
	content, err := os.Readlink(name)
	if err != nil {
		body, _ := os.ReadFile(name)
		content = string(body)
	}
	return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content)))
}

func isBuilt(name string) bool {
	return strings.HasPrefix(name, "node_modules/") || strings.HasPrefix(name, "dist/") || strings.HasSuffix(name, ".pyc")
}

// vanished is what one state holds and a later one does not.
type vanished struct {
	files   []string
	commits []string
	// What a lost commit holds may be counted with it, or beside it.
	// So may a staged draft whose later version stays.
	mayCount   []string
	stashParts []string
}

func (s state) minus(after state) vanished {
	remains := maps.Clone(after.saved)
	for _, blob := range slices.Concat(slices.Collect(maps.Values(after.files)), slices.Collect(maps.Values(after.staged))) {
		remains[blob] = true
	}
	var gone vanished
	for _, place := range []map[string]string{s.files, s.staged} {
		for name, blob := range place {
			switch {
			case remains[blob], isBuilt(name) && !strings.HasPrefix(name, "dist/inner/"):
			case s.saved[blob], blob != s.files[name] && after.files[name] != "" && remains[s.files[name]]:
				gone.mayCount = append(gone.mayCount, name)
			default:
				gone.files = append(gone.files, name)
			}
		}
	}
	for commit := range s.commits {
		switch {
		case after.commits[commit]:
		case s.stashed[commit]:
			gone.stashParts = append(gone.stashParts, commit)
		default:
			gone.commits = append(gone.commits, commit)
		}
	}
	return gone
}

// listing names every file and folder, with its size and time.
func (w workTree) listing() (lines []string) {
	err := filepath.Walk(w.home, func(name string, info fs.FileInfo, err error) error {
		if err == nil {
			lines = append(lines, fmt.Sprint(name, info.Size(), info.ModTime()))
		}
		return err
	})
	if err != nil {
		w.t.Fatal(err)
	}
	return lines
}
