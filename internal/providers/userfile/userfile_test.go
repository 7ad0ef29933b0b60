package userfile

import (
	"os"
	"path/filepath"
	"testing"
)

func TestLinksAreFollowed(t *testing.T) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", home)
	t.Setenv("PATH", home)
	link := filepath.Join(home, "link")
	target := filepath.Join(home, "target")
	if err := os.Symlink("target", link); err != nil {
		t.Fatal(err)
	}
	if got := FollowLinks(link); got != target {
		t.Errorf("a dangling link: got %s, want %s", got, target)
	}
	if err := os.WriteFile(target, nil, 0o700); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{"link": true, "~/link": true, "$HOME/target": true, "other": false} {
		if got := Runs(name, target); got != want {
			t.Errorf("Runs(%q): got %v, want %v", name, got, want)
		}
	}
}

func TestRead(t *testing.T) {
	dir := t.TempDir()
	if data, err := Read(filepath.Join(dir, "absent")); data != nil || err != nil {
		t.Errorf("an absent file: got %q, %v, want neither", data, err)
	}
	if _, err := Read(dir); err == nil {
		t.Error("a folder: got no error")
	}
}
