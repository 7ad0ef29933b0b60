package safefile_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"approvalbot/internal/safefile"
	. "approvalbot/test/kit"
)

func TestUnsafePathsAreRefused(t *testing.T) {
	moveAndLink := func(path string) error {
		return errors.Join(os.Rename(path, path+"-real"), os.Symlink(path+"-real", path))
	}
	chmod := func(mode os.FileMode) func(string) error {
		return func(path string) error { return os.Chmod(path, mode) }
	}
	for _, c := range []struct {
		path  string
		spoil func(path string) error
		want  string
	}{
		{"a", chmod(0o777), "can be written by other users; run: chmod go-w"},
		{"a/b", chmod(0o770), "can be written by other users"},
		{"a", moveAndLink, "is a symbolic link; use the real path"},
		{"a/b/file", moveAndLink, "is a symbolic link"},
		{"a/b/file", chmod(0o640), "has mode 0640; run: chmod 600"},
		{"a/b/file", func(p string) error { return os.Link(p, p+"2") }, "has another hard link"},
		{"a/b/file", func(p string) error { return errors.Join(os.Remove(p), syscall.Mkfifo(p, 0o600)) }, "is not a regular file"},
		{"a/b/file", func(p string) error { return os.Truncate(p, safefile.MaxSmall+1) }, "is larger than 1 MiB"},
	} {
		root := TempDir(t)
		dir := filepath.Join(root, "a", "b")
		Check(safefile.WriteFile(dir, "file", []byte("text")))
		Check(c.spoil(filepath.Join(root, c.path)))
		_, err := safefile.ReadFile(dir, "file")
		Contains(t, fmt.Sprint(err), filepath.Join(root, c.path)+" "+c.want)
	}
}

func TestWriteReplacesAndLeavesNothingBehind(t *testing.T) {
	path := TempDir(t)
	dir := Must(safefile.Open(path, safefile.Options{}))
	defer dir.Close()
	Check(dir.Write("file", []byte("a long text")))
	Check(dir.Write("file", []byte("short")))
	Equal(t, "text", string(Must(dir.Read("file"))), "short")
	Equal(t, "names", fmt.Sprint(Must(dir.Names())), "[file]")
	Equal(t, "removing what is not there", dir.Remove("other"), nil)

	Check(os.Chmod(path, 0o755))
	Contains(t, fmt.Sprint(dir.Recheck()), "has mode 0755; run: chmod 700")
}

func TestLockHasOneHolder(t *testing.T) {
	dir := Must(safefile.Open(TempDir(t), safefile.Options{}))
	defer dir.Close()
	held := Must(dir.TryLock("lock"))
	_, err := dir.TryLock("lock")
	Equal(t, "locked", errors.Is(err, safefile.ErrLocked), true)
	Check(held.Close())
	Check(Must(dir.TryLock("lock")).Close())
}
