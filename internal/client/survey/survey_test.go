package survey

import (
	"bytes"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sys/unix"

	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
)

func TestRootAndBranch(t *testing.T) {
	home := newScratch(t, layout{
		".git/HEAD":                       "ref: refs/heads/dotfiles\n",
		"shop/web/a":                      "",
		"shop/.git/worktrees/review/HEAD": "ref: refs/heads/review\r\n",
		"review/.git":                     "gitdir: ../shop/.git/worktrees/review\r\n",
		"shortcut":                        "-> shop/web",
		"plain/a":                         "",
		"detached/.git/HEAD":              strings.Repeat("0a1b", 10) + "\n",
		"reftable/.git/HEAD":              "ref: refs/heads/.invalid\n",
		"prose/.git/HEAD":                 "ref: refs/heads/main\nand more\n",
		"piped/.git/HEAD":                 pipe,
		"linked/.git/HEAD":                "-> ../../shop/.git/HEAD",
		"stale/.git":                      "gitdir: ../gone\n",
	})
	for _, row := range []struct{ directory, root, branch string }{
		{"shop", "~/shop", "fix/login"},
		{"shop/web", "~/shop", "fix/login"},
		{"shortcut", "~/shop", "fix/login"},
		{"review", "~/review", "review"},
		{"detached", "~/detached", "0a1b0a1"},
		{"plain", "~/plain", ""},
		{"reftable", "~/reftable", ""},
		{"prose", "~/prose", ""},
		{"piped", "~/piped", ""},
		{"linked", "~/linked", ""},
		{"stale", "~/stale", ""},
		{".", "", ""},
		{"gone", "", ""},
	} {
		found := gather(project.Subject{Directory: home.at(row.directory)})
		if root := home.short(found.Root); root != row.root || found.Branch != row.branch {
			t.Errorf("in %s: got %q on %q, want %q on %q", row.directory, root, found.Branch, row.root, row.branch)
		}
	}
}

func outline(f project.File) string {
	body, known := f.Body.Get()
	return fmt.Sprintln(f.Name, f.Real, f.Exists, f.Size, known, body, f.Plain)
}

func TestFiles(t *testing.T) {
	home := newScratch(t, layout{
		"notes":         "private",
		"shop/a.txt":    "one\n",
		"shop/alias":    "-> a.txt",
		"shop/out":      "-> ../notes",
		"shop/dangling": "-> ../new",
		"shop/.env":     "KEY=1",
		"shop/harmless": "-> .env",
		"shop/pipe":     pipe,
		"shop/device":   "-> /dev/zero",
		"shop/binary":   "a\x00b",
		"shop/huge":     strings.Repeat("a", project.MaxFile+1),
	})
	for _, want := range []project.File{
		{Name: "a.txt", Real: "~/shop/a.txt", Exists: true, Size: 4, Body: project.Known("one\n"), Plain: true},
		{Name: "alias", Real: "~/shop/a.txt", Exists: true, Size: 4, Body: project.Known("one\n"), Plain: true},
		{Name: "new/b.txt", Real: "~/shop/new/b.txt", Plain: true},
		{Name: "dangling", Real: "~/new"},
		{Name: "out", Real: "~/notes", Exists: true, Size: 7},
		{Name: "../notes", Real: "~/notes", Exists: true, Size: 7},
		{Name: ".env", Real: "~/shop/.env", Exists: true, Size: 5},
		{Name: "harmless", Real: "~/shop/.env", Exists: true, Size: 5},
		{Name: "pipe", Real: "~/shop/pipe", Exists: true},
		{Name: "device", Real: "/dev/zero", Exists: true},
		{Name: "binary", Real: "~/shop/binary", Exists: true, Size: 3, Plain: true},
		{Name: "huge", Real: "~/shop/huge", Exists: true, Size: project.MaxFile + 1, Plain: true},
	} {
		want.Real = project.Absolute(want.Real, "", string(home))
		got := gather(project.Subject{Directory: home.at("shop"), Files: []string{want.Name}}).Files
		if len(got) != 1 || outline(got[0]) != outline(want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestWhatIsPinned(t *testing.T) {
	huge := strings.Repeat("#", project.MaxFile)
	for name, row := range map[string]struct {
		subject project.Subject
		change  layout
		pinned  bool
	}{
		"the branch":             {project.Subject{}, layout{"shop/.git/HEAD": "ref: refs/heads/main"}, true},
		"a script":               {project.Subject{Command: "sh a.sh"}, layout{"shop/a.sh": "id"}, true},
		"a huge script":          {project.Subject{Command: "sh huge.sh"}, layout{"shop/huge.sh": huge + "\n\nid"}, true},
		"another language":       {project.Subject{Command: "python3 a.sh"}, layout{"shop/a.sh": "id"}, true},
		"a module":               {project.Subject{Command: "python3 -m a.b"}, layout{"shop/a/b.py": "id"}, true},
		"a missing script":       {project.Subject{Command: "./b"}, layout{"shop/b": "id"}, true},
		"one outside":            {project.Subject{Command: "node ../b"}, layout{"b.js": "id"}, true},
		"a client's input":       {project.Subject{Command: "sqlite3 app.db < a.sh"}, layout{"shop/a.sh": "id"}, true},
		"a piped program":        {project.Subject{Command: "cat a.sh | psql"}, layout{"shop/a.sh": "id"}, true},
		"a named program":        {project.Subject{Command: "sqlite3 app.db '.read up.sql'"}, layout{"shop/up.sql": "id"}, true},
		"a database":             {project.Subject{Command: "sqlite3 app.db < a.sh"}, layout{"shop/app.db": "id"}, false},
		"a program's data":       {project.Subject{Command: "cat a.sh | python3 -c 'print(1)'"}, layout{"shop/a.sh": "id"}, false},
		"a huge file to change":  {project.Subject{Files: []string{"huge.sh"}}, layout{"shop/huge.sh": huge + "\n\nid"}, true},
		"a file to change":       {project.Subject{Files: []string{"a.sh"}}, layout{"shop/a.sh": "id"}, true},
		"a new link":             {project.Subject{Command: "cat b"}, layout{"shop/b": "-> ../b"}, true},
		"a file to read":         {project.Subject{Named: []string{"a.sh"}}, layout{"shop/a.sh": "longer"}, false},
		"a new argument":         {project.Subject{Command: "cat b"}, layout{"shop/b": ""}, false},
		"another ordinary match": {project.Subject{Command: "cat *.sh"}, layout{"shop/b.sh": ""}, false},
	} {
		home := newScratch(t, layout{"shop/a.sh": "ls", "shop/huge.sh": huge + "\nls"})
		row.subject.Directory = home.at("shop")
		before := Gather(row.subject)
		home.write(t, row.change)
		if pinned := !bytes.Equal(before, Gather(row.subject)); pinned != row.pinned {
			t.Errorf("%s: got pinned %v, want %v", name, pinned, row.pinned)
		}
	}
}

// A hangingDisk makes its first call wait, and counts them all.
type hangingDisk struct {
	realDisk
	wait  func()
	calls *atomic.Int32
}

func (d hangingDisk) lstat(name string) (unix.Stat_t, error) {
	if d.calls.Add(1) == 1 {
		d.wait()
	}
	return d.realDisk.lstat(name)
}

func TestAHangOrAFaultIsNotKnownAndStopsTheWork(t *testing.T) {
	subject := project.Subject{Directory: newScratch(t, layout{"shop/a.sh": "ls"}).at("shop"), Command: "sh a.sh"}
	synctest.Test(t, func(t *testing.T) {
		for want, wait := range map[project.Why]func(){
			project.TooSlow:    func() { time.Sleep(2 * patience) },
			project.Unreadable: func() { panic("fault") },
		} {
			d := hangingDisk{wait: wait, calls: new(atomic.Int32)}
			got := lookAt(d, subject).Context.Why()
			time.Sleep(time.Minute)
			if got != want || d.calls.Load() != 1 {
				t.Errorf("got %q after %d calls, want %q after one", got, d.calls.Load(), want)
			}
		}
	})
}

func TestAnOversizedContextIsNotKnownAndStaysPinned(t *testing.T) {
	report := func(last string) project.Report {
		return project.NewReport(project.Known(project.Context{Branch: strings.Repeat("a", project.MaxReport) + last}))
	}
	if got := report("a").Context().Why(); got != project.TooLarge {
		t.Errorf("got %q, want %q", got, project.TooLarge)
	}
	if bytes.Equal(report("a"), report("b")) {
		t.Error("a change left the report as it was")
	}
}

// FuzzGather checks that no command or file name brings out what is off limits, and that a survey can be repeated.
// Its words are fixed, so that it stays among its own files.
func FuzzGather(f *testing.F) {
	const secret = "Plum52Lantern"
	home := newScratch(f, layout{
		"away/a.sh":      secret,
		"shop/.env":      secret,
		"shop/.ssh/a.sh": secret,
		"shop/out":       "-> ../away",
		"shop/env.sh":    "-> .env",
		"shop/loop":      "-> loop",
		"shop/pipe":      pipe,
		"shop/a.sh":      ". ./env.sh; sh out/a.sh; ./a.sh",
	})
	words := strings.Fields(`./a.sh ; sh source && cd sudo > | a.sh out out/a.sh ./env.sh .env .ssh .ssh/a.sh loop pipe ~/away *.sh o*/[a-z]*`)
	f.Add([]byte{0, 1, 3, 13, 1, 2, 17})
	f.Add([]byte{5, 10, 4, 2, 9, 20})
	f.Fuzz(func(t *testing.T, choices []byte) {
		var chosen []string
		for _, choice := range choices {
			chosen = append(chosen, words[int(choice)%len(words)])
		}
		subject := project.Subject{Directory: home.at("shop"), Command: strings.Join(chosen, " "), Files: chosen}
		first := Gather(subject)
		if bytes.Contains(first, []byte(secret)) {
			t.Errorf("the secret is in %s", first)
		}
		if second := Gather(subject); !bytes.Equal(first, second) {
			t.Errorf("got %s, then %s", first, second)
		}
	})
}

// BenchmarkGather shows what a survey adds to reading the command.
func BenchmarkGather(b *testing.B) {
	const command = "./check.sh src/*.go && git diff > out.patch"
	home := newScratch(b, layout{"shop/check.sh": "go vet ./...", "shop/src/a.go": ""})
	b.Run("baseline", func(b *testing.B) {
		for b.Loop() {
			_, _ = shell.Read(command)
		}
	})
	b.Run("survey", func(b *testing.B) {
		for b.Loop() {
			Gather(project.Subject{Directory: home.at("shop"), Command: command})
		}
	})
}
