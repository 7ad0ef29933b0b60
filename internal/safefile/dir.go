// Package safefile opens files that only their owner can have touched. Paths are
// walked one descriptor at a time and checked after opening, so nothing can be
// swapped between a check and a use.
package safefile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"approvalbot/internal/inspect/shellquote"
)

// untrusted says why a path cannot be trusted, and how to repair it.
func untrusted(path, problem, fix string) error { return fmt.Errorf("%s %s; %s", path, problem, fix) }

// A Dir is an open directory that no other user can write, nor any above it.
type Dir struct {
	fd   int
	path string
}

// Options say what Open demands of the last directory of a path.
type Options struct {
	Create bool // make it, and any missing above it, with mode 0700
	Strict bool // its mode is exactly 0700
}

const (
	directoryFlags = unix.O_DIRECTORY | unix.O_NOFOLLOW | unix.O_CLOEXEC
	listFlags      = directoryFlags | unix.O_RDONLY
)

// SearchFlags open a directory only to pass through it, and follow no link.
const SearchFlags = directoryFlags | searchOnly

// Open walks to a directory of the current user, following no link.
func Open(path string, o Options) (*Dir, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	fd, err := unix.Open("/", SearchFlags, 0)
	if err != nil {
		return nil, &os.PathError{Op: "open", Path: "/", Err: err}
	}
	d := &Dir{fd: fd, path: "/"}
	for name := range strings.SplitSeq(path[1:], "/") {
		child, err := d.step(name, path, o)
		d.Close()
		if err != nil {
			return nil, err
		}
		d = child
	}
	return d, nil
}

func (d *Dir) step(name, goal string, o Options) (*Dir, error) {
	path := d.Path(name)
	flags := SearchFlags
	if path == goal {
		flags = listFlags
	}
	fd, err := unix.Openat(d.fd, name, flags, 0)
	if errors.Is(err, unix.ENOENT) && o.Create {
		err = unix.Mkdirat(d.fd, name, 0o700)
		if err == nil || errors.Is(err, unix.EEXIST) {
			fd, err = unix.Openat(d.fd, name, flags, 0)
		}
	}
	if errors.Is(err, unix.ELOOP) || errors.Is(err, unix.ENOTDIR) {
		if resolved, err := filepath.EvalSymlinks(path); err == nil && resolved != path {
			return nil, untrusted(path, "is a symbolic link", "use the real path, "+resolved+goal[len(path):])
		}
		return nil, untrusted(path, "is not a directory", "move it away, or choose another path")
	}
	if err != nil {
		return nil, &os.PathError{Op: "open", Path: path, Err: err}
	}
	child := &Dir{fd: fd, path: path}
	if err := child.check(path == goal, o.Strict); err != nil {
		child.Close()
		return nil, err
	}
	return child, nil
}

func (d *Dir) check(last, strict bool) error {
	var st unix.Stat_t
	if err := unix.Fstat(d.fd, &st); err != nil {
		return &os.PathError{Op: "stat", Path: d.path, Err: err}
	}
	mode := st.Mode & 0o7777
	systemFolder := st.Uid == 0 && !last
	sharedButSticky := systemFolder && mode&unix.S_ISVTX != 0
	trustedOwner := int(st.Uid) == os.Geteuid() || systemFolder
	othersWrite := mode&unix.S_IWOTH != 0
	if mode&unix.S_IWGRP != 0 && !othersWrite {
		othersWrite = last || !d.groupIsOnlyUs(st.Gid)
	}
	switch {
	case !trustedOwner:
		return untrusted(d.path, "belongs to another user", "use a directory of your own")
	case last && strict && mode&^unix.S_ISGID != 0o700:
		return untrusted(d.path, fmt.Sprintf("has mode %04o", mode), "run: "+shellquote.Join("chmod", "700", d.path))
	case othersWrite && !sharedButSticky:
		return untrusted(d.path, "can be written by other users", "run: "+shellquote.Join("chmod", "go-w", d.path))
	}
	return nil
}

// Close releases the directory.
func (d *Dir) Close() { _ = unix.Close(d.fd) }

// Path returns the path of an entry, for messages and sockets.
func (d *Dir) Path(name string) string { return filepath.Join(d.path, name) }

// Names lists the entries, in no particular order.
func (d *Dir) Names() ([]string, error) {
	fd, err := unix.Openat(d.fd, ".", listFlags, 0)
	if err != nil {
		return nil, d.failed("open", "", err)
	}
	f := os.NewFile(uintptr(fd), d.path)
	names, err := f.Readdirnames(0)
	return names, errors.Join(err, f.Close())
}

// Remove deletes an entry, if it is there.
func (d *Dir) Remove(name string) error {
	if err := unix.Unlinkat(d.fd, name, 0); !errors.Is(err, unix.ENOENT) {
		return d.failed("remove", name, err)
	}
	return nil
}

// Rename renames an entry, durably.
func (d *Dir) Rename(from, to string) error {
	if err := unix.Renameat(d.fd, from, d.fd, to); err != nil {
		return d.failed("rename", from, err)
	}
	return d.Sync()
}

// Sync makes the directory's entries durable.
func (d *Dir) Sync() error { return d.failed("sync", "", unix.Fsync(d.fd)) }

func (d *Dir) failed(op, name string, err error) error {
	if err == nil {
		return nil
	}
	return &os.PathError{Op: op, Path: d.Path(name), Err: err}
}

// Recheck reports whether d's path still passes the checks of a strict Open.
func (d *Dir) Recheck() error {
	again, err := Open(d.path, Options{Strict: true})
	if err == nil {
		again.Close()
	}
	return err
}
