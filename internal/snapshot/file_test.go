package snapshot_test

import (
	"fmt"
	"strings"
	"testing"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/snapshot"
)

const shop = "/home/dev/shop"

func buildWith(t *testing.T, file project.File, fill func(*action.Action)) snapshot.Snapshot {
	t.Helper()
	paths := []project.Path{{Name: shop + "/" + file.Name, Leads: project.Known([]string{file.Real})}}
	return buildIn(t, project.Context{Directory: shop, Root: shop, Files: []project.File{file}, Paths: paths}, fill)
}

func holding(body string) project.File {
	return project.File{Name: "a", Real: shop + "/a", Exists: true, Size: int64(len(body)), Body: project.Known(body)}
}

func numberedLines(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "line %d\n", i+1)
	}
	return text.String()
}

func put(content string) func(*action.Action) {
	return func(b *action.Action) {
		b.Add(action.Change{Operation: action.Put, Path: "a", Hunks: action.Hunks("", content)})
	}
}

func replace(r action.Replacement) func(*action.Action) {
	r.Path = "a"
	return func(b *action.Action) { b.Add(r) }
}

func changes(all ...action.Change) func(*action.Action) {
	return func(b *action.Action) {
		for _, c := range all {
			b.Add(c)
		}
	}
}

func TestAChangeIsCountedAgainstItsFile(t *testing.T) {
	absent := project.File{Name: "a", Real: shop + "/a"}
	unread := project.File{Name: "a", Real: shop + "/a", Exists: true, Size: 70000}
	add := action.Change{Operation: action.Add, Path: "a", Hunks: "+x\n"}
	remove := action.Change{Operation: action.Delete, Path: "a"}
	long := numberedLines(6000)
	for _, c := range []struct {
		name string
		file project.File
		fill func(*action.Action)
		want string
	}{
		{"new", absent, put("x"), "Create=a >=+1 -0 lines"},
		{"overwritten", holding(numberedLines(400)), put("x"), "Overwrite=a >=+1 -400 lines"},
		{"emptied", holding("x\ny\n"), put(""), "Overwrite=a >=+0 -2 lines"},
		{"unchanged", holding("x\n"), put("x\n"), "Overwrite=a >=+0 -0 lines"},
		{"signs in the text", holding("+x\n@@\n"), put("+x\n@@\n-y\n"), "Overwrite=a >=+1 -0 lines"},
		{"one line of a long file", holding(long), put(strings.Replace(long, "line 3000", "x", 1)), "Overwrite=a >=+1 -1 lines"},
		{"not read", unread, put("x"), "Overwrite=a >=+1 -? lines, 2 bytes of new text >=replaces 70000 bytes"},
		{"not known", project.File{}, put("x"), "Write=a >=+1 -? lines"},
		{"added over a file", holding("y\nz\n"), changes(add), "Overwrite=a >=+1 -2 lines"},
		{"deleted", holding("y\nz\n"), changes(remove), "Delete=a >=+0 -2 lines"},
		{"deleted, then added", holding(""), changes(remove, add), "Delete=a Add=a >=+1 -0 lines"},
		{"moved over", holding("y"), changes(action.Change{Operation: action.Update, Path: "b", MoveTo: "a"}), "Update=b >Move to, and overwrite=a"},
		{"every match", holding("x\ny\nx\n"), replace(action.Replacement{Old: "x", New: "z", All: true}), "Update every match in=a >=+2 -2 lines"},
		{"no match", holding("y\n"), replace(action.Replacement{Old: "x", New: "z"}), "Update=a >=+1 -1 lines"},
		{"an edit that creates", absent, replace(action.Replacement{New: "z"}), "Create=a >=+1 -0 lines"},
	} {
		if got := outline(buildWith(t, c.file, c.fill)); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s:\n got %s\nwant %s…", c.name, got, c.want)
		}
	}
}

func TestAnEditsDiffHasContextLines(t *testing.T) {
	s := buildWith(t, holding(numberedLines(9)), replace(action.Replacement{Old: "5", New: "five"}))
	diff, _ := s.Diff()
	want := "--- a\n+++ a\n@@ -2,7 +2,7 @@\n line 2\n line 3\n line 4\n-line 5\n+line five\n line 6\n line 7\n line 8"
	if diff.Raw != want {
		t.Errorf("got %q, want %q", diff.Raw, want)
	}
}

func TestAContextLineHidesASecretThatStartsAboveIt(t *testing.T) {
	body := "-----BEGIN PRIVATE" + " KEY-----\n" + strings.Repeat("Wren41Lake", 6) + "abcd\nWren41==\n-----END PRIVATE KEY-----\n\nport = 1\n"
	s := buildWith(t, holding(body), replace(action.Replacement{Old: "port = 1", New: "port = 2"}))
	diff, _ := s.Diff()
	if got := masked(diff); strings.Contains(got, "Wren41") || !strings.Contains(got, "+port = 2") {
		t.Errorf("got %q, want the change without the key", got)
	}
}

func TestALinkInTheWayIsNamedAndJudged(t *testing.T) {
	read := func(b *action.Action) { b.Path("Read", "a") }
	s := buildWith(t, project.File{Name: "a", Real: "/home/dev/.ssh/id_rsa", Exists: true}, read)
	if got, want := outline(s), "Read=a >Real path=/home/dev/.ssh/id_rsa"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if !s.Hints.Has(risk.SensitivePath) || !s.Hints.Has(risk.OutsideProject) {
		t.Errorf("hints: got %v, want sensitive-path and outside-project", s.Hints.Labels())
	}

	linkedShop := project.Context{Directory: "/mnt/shop", Root: "/mnt/shop", Paths: []project.Path{{Name: shop + "/a", Leads: project.Known([]string{"/mnt/shop/a"})}}}
	if got, want := outline(buildIn(t, linkedShop, read)), "Read=a"; got != want {
		t.Errorf("under a linked directory: got %q, want %q", got, want)
	}
}
