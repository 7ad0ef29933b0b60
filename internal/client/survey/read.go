package survey

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"approvalbot/internal/inspect/filenames"
	"approvalbot/internal/inspect/project"
)

var (
	errOffLimits  = errors.New("the file is sensitive, or is not the project's")
	errNotRegular = errors.New("it is no regular file")
	errTooLarge   = errors.New("the file is too large")
	errReplaced   = errors.New("the file was replaced while it was read")
)

func sensitive(name string) bool { return filenames.Sensitive(name) }

// locate returns where an absolute path leads and what is there.
func (s *surveyor) locate(name string) (string, *entry) {
	resolved, err := s.resolve(name)
	if err != nil {
		return "", &entry{err: err}
	}
	return resolved, s.lookup(resolved)
}

// fromRoot returns the name that a real path under the root has in the project.
func (s *surveyor) fromRoot(resolved string) string { return strings.TrimPrefix(resolved, s.root+"/") }

// read returns the whole of a regular file of the project, given its absolute path.
// The error is fs.ErrNotExist only if the file is surely absent.
func (s *surveyor) read(name string) ([]byte, error) {
	_, e := s.locate(name)
	if e.isFile() && e.stat.Size > project.MaxFile {
		return nil, errTooLarge
	}
	return s.readStart(name, project.MaxFile)
}

// readStart is like read, but returns the first bytes of a file that is longer than limit.
func (s *surveyor) readStart(name string, limit int64) ([]byte, error) {
	resolved, e := s.locate(name)
	switch {
	case e.err != nil:
		return nil, e.err
	case !project.Within(resolved, s.root), sensitive(name), sensitive(resolved):
		return nil, errOffLimits
	}
	if s.tree == nil {
		tree, err := openFolder(s.root)
		if err != nil {
			return nil, errReplaced
		}
		s.tree = tree
	}
	return readEntry(s.tree.OpenFile, s.fromRoot(resolved), e, limit)
}

// openFolder adds a slash, so that it cannot open a pipe that has taken the folder's place.
func openFolder(name string) (*os.Root, error) { return os.OpenRoot(name + "/") }

type opener func(name string, flag int, perm fs.FileMode) (*os.File, error)

// readEntry reads a regular file, provided that it is still the one that was looked up.
func readEntry(open opener, name string, e *entry, limit int64) ([]byte, error) {
	if !e.isFile() {
		return nil, errNotRegular
	}
	f, err := open(name, os.O_RDONLY|unix.O_NONBLOCK|unix.O_NOFOLLOW|unix.O_NOCTTY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errReplaced
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()

	var opened unix.Stat_t
	if err := unix.Fstat(int(f.Fd()), &opened); err != nil {
		return nil, err
	}
	sameFile := opened.Dev == e.stat.Dev && opened.Ino == e.stat.Ino && opened.Mode == e.stat.Mode
	if !sameFile || opened.Size != e.stat.Size {
		return nil, errReplaced
	}
	body := make([]byte, min(opened.Size, limit))
	_, err = io.ReadFull(f, body)
	return body, err
}
