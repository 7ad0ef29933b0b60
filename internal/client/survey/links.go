package survey

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/sys/unix"

	"approvalbot/internal/inspect/project"
)

const (
	maxLinks   = 40 // in one path, as Linux has it
	maxPathLen = 4096
	maxLookups = 4096 // in one survey
)

var errUnresolved = errors.New("it cannot be told where the path leads")

// An entry is what a folder holds under a name. A link is not followed.
type entry struct {
	stat   unix.Stat_t
	target string // of a link
	err    error  // fs.ErrNotExist if it is surely absent
}

func (e *entry) isFile() bool   { return e.err == nil && e.stat.Mode&unix.S_IFMT == unix.S_IFREG }
func (e *entry) isFolder() bool { return e.err == nil && e.stat.Mode&unix.S_IFMT == unix.S_IFDIR }
func (e *entry) isLink() bool   { return e.err == nil && e.stat.Mode&unix.S_IFMT == unix.S_IFLNK }
func (e *entry) isAbsent() bool { return errors.Is(e.err, fs.ErrNotExist) }

// entries holds what has been looked up, so that each name costs one system call.
type entries map[string]*entry

// lookup returns the entry at a clean path whose folder has no link in it.
func (known entries) lookup(name string) *entry {
	if e := known[name]; e != nil {
		return e
	}
	if folder := known[path.Dir(name)]; folder != nil && folder.isAbsent() {
		return folder
	}
	// What lies in /proc depends on the process that looks.
	if len(known) >= maxLookups || project.Within(name, "/proc") {
		return &entry{err: errUnresolved}
	}
	e := new(entry)
	e.err = unix.Lstat(name, &e.stat)
	tooLongToExist := errors.Is(e.err, unix.ENAMETOOLONG) && len(path.Base(name)) > unix.NAME_MAX && len(name) < unix.PathMax
	switch {
	case errors.Is(e.err, unix.ENOTDIR), tooLongToExist:
		e.err = fs.ErrNotExist
	case e.isLink():
		e.target, e.err = os.Readlink(name)
	}
	known[name] = e
	return e
}

// resolve returns where an absolute path leads, with no link left in it. Unlike
// filepath.EvalSymlinks, it also resolves a path at which nothing exists yet.
func (known entries) resolve(name string) (string, error) {
	if !path.IsAbs(name) || len(name) > maxPathLen {
		return "", errUnresolved
	}
	resolved := "/"
	links := 0
	for rest := name; rest != ""; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		next := path.Join(resolved, part)
		if part == "" || part == "." || part == ".." {
			resolved = next
			continue
		}
		e := known.lookup(next)
		if e.err != nil && !e.isAbsent() {
			return "", errUnresolved
		}
		if !e.isLink() {
			resolved = next
			continue
		}
		links++
		if links > maxLinks {
			return "", errUnresolved
		}
		if path.IsAbs(e.target) {
			resolved = "/"
		}
		rest = e.target + "/" + rest
	}
	if !utf8.ValidString(resolved) { // it would arrive as another path
		return "", errUnresolved
	}
	return resolved, nil
}
