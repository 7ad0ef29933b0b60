package survey_test

import (
	"cmp"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"approvalbot/internal/client/copies"
	"approvalbot/internal/client/loss"
	"approvalbot/internal/client/survey"
	"approvalbot/internal/inspect/project"
)

// leavesInReflog matches the commands whose old commits are no loss.
var leavesInReflog = regexp.MustCompile(`reset (--soft |--mixed )?HEAD~|--amend|rebase`)

func (w workTree) measure(command string) loss.Loss {
	for range 5 { // a busy machine may run out of time
		found := survey.Look(project.Subject{Directory: w.shop(), Command: command})
		if _, known := found.Context.Get(); known && !slices.Contains(found.Loss.Unknown, project.TooSlow) {
			return found.Loss
		}
	}
	w.t.Fatalf("%s could not be measured", command)
	return loss.Loss{}
}

func without(list []string, others ...[]string) []string {
	all := slices.Concat(others...)
	return slices.DeleteFunc(slices.Clone(list), func(item string) bool { return slices.Contains(all, item) })
}

// try measures a command, runs it, and compares what vanished with what was said.
func (w workTree) try(command string) loss.Loss {
	w.t.Helper()
	kept := ""
	if leavesInReflog.MatchString(command) {
		kept = strings.TrimSpace(w.must("git -C shop rev-parse HEAD"))
	}
	if strings.Contains(command, "stash pop") { // its work comes back into the files
		kept = strings.TrimSpace(w.must("git -C shop rev-parse -q --verify stash || true"))
	}
	before := w.state("")
	said := w.measure(command)
	keeper := copies.Keeper{DataDir: w.home + "/copies.git"} // by that name, no state looks into it
	copied := keeper.Keep(said)
	out, err := w.bash(w.shop(), command)
	gone := before.minus(w.state(kept))

	var files []string
	for _, file := range said.Files {
		name, _ := filepath.Rel(w.shop(), file.Path)
		files = append(files, name)
	}
	missedFiles, missedCommits := without(gone.files, files), without(gone.commits, said.Commits())
	if len(said.Unknown) == 0 && len(missedFiles)+len(missedCommits) > 0 {
		w.t.Errorf("%s: understated by %q and %d commits; said %q\n%s", command, missedFiles, len(missedCommits), files, out)
	}
	extraFiles, extraCommits := without(files, gone.files, gone.mayCount), without(said.Commits(), gone.commits, gone.stashParts)
	ranWhole := err == nil && (!strings.Contains(command, "&&") || !strings.Contains(command, ";"))
	if said.IsExact() && ranWhole && len(extraFiles)+len(extraCommits) > 0 {
		w.t.Errorf("%s: overstated by %q and %d commits\n%s", command, extraFiles, len(extraCommits), out)
	}
	if made, ok := copied.Get(); ok {
		w.restore(command, keeper.DataDir, made.ID, before, said)
	} else if said.Counts() && !said.Shreds {
		w.t.Errorf("%s: no copy: %v", command, copied)
	}
	return said
}

// restore puts a copy back, and looks for every file and commit that was said to be lost.
func (w workTree) restore(command, dataDir, id string, before state, said loss.Loss) {
	plan, err := copies.Prepare(w.t.Context(), dataDir, id)
	if err == nil {
		_, err = plan.Apply(w.t.Context(), dataDir)
	}
	if err != nil {
		w.t.Fatalf("%s: %v", command, err)
	}
	if len(plan.Blocked) > 0 {
		if !strings.Contains(plan.Blocked[0].Error(), "move that away") { // as where a folder has taken a file's place
			w.t.Errorf("%s: not restored: %v", command, plan.Blocked)
		}
		return
	}
	now := w.state("")
	for _, file := range said.Files {
		name, _ := filepath.Rel(w.shop(), file.Path)
		inIndex, _ := filepath.Rel(cmp.Or(file.Staged, &loss.Staged{}).Repository, file.Path)
		if file.OnDisk && now.files[name] != before.files[name] || file.Staged != nil && now.staged[inIndex] != file.Staged.Blob {
			w.t.Errorf("%s: %s did not come back by %q", command, name, plan.Steps)
		}
	}
	for _, commit := range said.Commits() {
		if !now.commits[commit] {
			w.t.Errorf("%s: a commit did not come back by %q", command, plan.Steps)
		}
	}
}

func commandsIn(t *testing.T, name string) []string {
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
}

// tryEach tries each line of a file. What stands before " ## " prepares the work tree.
func tryEach(t *testing.T, name string, check func(*testing.T, string, loss.Loss)) {
	full := newHistory(t)
	full.must("cd shop\n" + strings.Join(work, "\n"))
	for _, line := range commandsIn(t, name) {
		t.Run(line, func(t *testing.T) {
			prepare, command, found := strings.Cut(line, " ## ")
			if !found {
				prepare, command = "", line
			}
			check(t, line, full.with(t, prepare).try(command))
		})
	}
}

func TestPlainCommandsAreMeasuredExactly(t *testing.T) {
	tryEach(t, "plain-losses.txt", func(t *testing.T, line string, said loss.Loss) {
		if !said.IsExact() {
			t.Errorf("%s: not exact: %v, at most: %t", line, said.Unknown, said.AtMost)
		}
	})
}

func TestOtherCommandsAreNeverUnderstated(t *testing.T) {
	tryEach(t, "other-losses.txt", func(*testing.T, string, loss.Loss) {})
}

func randomCommand(random *rand.Rand) string {
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	file := func() string {
		return pick("src/a.ts", "src/b.ts", "src/c.ts", "src/lib/d.ts", "src/new.ts", "todo.txt", ".env", "notes/plan.md", "alias.ts", "'docs/two words.md'", "absent")
	}
	name := func() string {
		return pick(file(), file(), "src", "src/lib", "notes", "notes/", "docs", "dist", "shortcut", "shortcut/", "*.log", "src/*", "notes/*", "src/{a,b}.ts", "~/shop/notes")
	}
	spec := func() string { return pick(file(), ".", "src", "docs", "'*.ts'") }
	commit := func() string { return pick("HEAD", "HEAD~1", "origin/main", "topic", "merged") }
	return pick(
		"rm "+pick("", "-f ", "-r ", "-rf ")+name()+" "+name(),
		"rm -rf "+name(),
		pick("unlink ", "truncate -s 0 ", ": > ", "echo new > ")+file(),
		pick("mv ", "mv -n ", "cp ", "cp -r ")+name()+" "+pick(file(), "src", "notes", "elsewhere"),
		"git reset "+pick("--hard ", "--hard ", "--soft ", "")+commit(),
		"git checkout "+pick("", commit()+" ")+"-- "+spec(),
		"git "+pick("checkout ", "checkout -f ", "switch ", "switch --discard-changes ")+pick("topic", "shared", "main"),
		"git restore "+pick("", "--staged ", "-SW ", "--source=topic ")+spec(),
		"git clean -f"+pick("", "d", "dx", "dX", "x", "dn")+pick("", "", " src", " -e '*.log'"),
		"git rm -q "+pick("-f ", "-rf ", "--cached ", "-rf --cached ", "")+spec(),
		"git stash "+pick("drop", "clear", "drop 'stash@{1}'", "-u", "push", "pop"),
		"git branch "+pick("-D ", "-d ")+pick("topic", "shared", "merged", "tagged"),
		"git push "+pick("-f origin merged:main", "origin --delete theirs", "origin :shared", "origin +topic:theirs", "-f"),
		pick("git add -A", "git commit -qam saved", "cd src", "mkdir -p elsewhere", "git tag -d v1"),
	)
}

func TestRandomCommandsLoseWhatWasSaid(t *testing.T) {
	base := newHistory(t)
	random := rand.New(rand.NewPCG(1, 2))
	exact := 0
	const cases = 40
	for range cases {
		some := slices.DeleteFunc(slices.Clone(work), func(string) bool { return random.IntN(4) == 0 })
		command := randomCommand(random)
		for random.IntN(3) == 0 {
			command += []string{" && ", "; "}[random.IntN(2)] + randomCommand(random)
		}
		t.Run("", func(t *testing.T) {
			if base.with(t, strings.Join(some, "\n")).try(command).IsExact() {
				exact++
			}
			if t.Failed() {
				t.Logf("after %q", some)
			}
		})
	}
	if exact < cases/2 {
		t.Errorf("only %d of %d losses were exact", exact, cases)
	}
}

func TestMeasuringRunsAndWritesNothing(t *testing.T) {
	w := newHistory(t)
	w.must("cd shop\n" + strings.Join(work, "\n") + `
		printf '#!/bin/sh\necho "$0 $*" >> "%s/marker"\ncat\n' "$HOME" > ../mark; chmod +x ../mark
		git clone -q --template= ../remote.git inner
		git -c protocol.file.allow=always submodule -q add "$HOME/remote.git" module
		git -C ../remote.git config uploadpack.allowFilter true
		git clone -q --template= --filter=blob:none --no-checkout "file://$HOME/remote.git" partial
		mkdir ../hooks
		for hook in post-index-change reference-transaction post-checkout pre-auto-gc; do cp ../mark ../hooks/$hook; done
		for repository in inner module partial .; do (
			cd $repository
			own=own$(basename "$PWD")
			printf '* filter=%s diff=x\n*.md filter=Long.Name\n' $own > .gitattributes
			echo unsaved > README.md; touch -c src/*
			git config core.hooksPath "$HOME/hooks"
			git config remote.origin.promisor true
			git config protocol.allow always
			git config filter.$own.required true
			for key in core.fsmonitor core.pager pager.status core.alternateRefsCommand core.sshCommand remote.origin.uploadpack \
				diff.external diff.x.textconv diff.x.command filter.$own.clean filter.$own.smudge filter.Long.Name.process gpg.program; do
				git config $key "$HOME/mark"
			done
		) done`)
	before := w.listing()
	for _, folder := range []string{".", "inner", "module", "partial"} {
		for _, command := range []string{
			"git reset --hard origin/shared && git clean -ffdx", "git checkout -f --recurse-submodules main", "git restore -SW .", "git rm -rf .",
			"git stash clear", "git branch -D topic", "git push -f origin HEAD:theirs", "rm -rf ./* .git", "echo > README.md",
		} {
			if !w.measure("cd " + folder + " && " + command).Deletes {
				t.Errorf("%s was not measured in %s", command, folder)
			}
		}
	}
	if after := w.listing(); !slices.Equal(after, before) {
		marks, _ := os.ReadFile(w.home + "/marker")
		t.Errorf("measuring changed %q, and ran %q", without(after, before), marks)
	}
	_, _ = w.bash(w.shop(), "git status </dev/null")
	if _, err := os.Stat(w.home + "/marker"); err != nil {
		t.Errorf("git itself runs no marker: %v", err)
	}
}
