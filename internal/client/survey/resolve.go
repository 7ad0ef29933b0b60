package survey

import (
	"errors"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/sys/unix"

	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
)

const (
	maxLinks   = 40 // in one path, as Linux has it
	maxPathLen = 4096
	maxLookups = 16384 // in one stage of a survey
)

// An entry is what a folder holds under a name. A link is not followed.
type entry struct {
	stat   unix.Stat_t
	target string // of a link
	err    error  // fs.ErrNotExist if it is surely absent, and otherwise a project.Why
}

func (e *entry) isFile() bool   { return e.err == nil && e.stat.Mode&unix.S_IFMT == unix.S_IFREG }
func (e *entry) isFolder() bool { return e.err == nil && e.stat.Mode&unix.S_IFMT == unix.S_IFDIR }
func (e *entry) isLink() bool   { return e.err == nil && e.stat.Mode&unix.S_IFMT == unix.S_IFLNK }
func (e *entry) isAbsent() bool { return errors.Is(e.err, fs.ErrNotExist) }

// lookup returns the entry at a clean path whose folder has no link in it. Each name costs one system call.
func (s *surveyor) lookup(name string) *entry {
	if e := s.entries[name]; e != nil {
		return e
	}
	if folder := s.entries[path.Dir(name)]; folder != nil && folder.isAbsent() {
		return folder
	}
	s.lookups++
	switch {
	case s.ctx.Err() != nil:
		return &entry{err: s.fail(project.TooSlow)}
	case s.lookups > maxLookups:
		return &entry{err: s.fail(project.TooMany)}
	case project.Within(name, "/proc"): // what lies there depends on the process that looks
		return &entry{err: project.Undetermined}
	}
	e := new(entry)
	e.stat, e.err = s.disk.lstat(name)
	if e.isLink() {
		e.target, e.err = s.disk.readlink(name)
	}
	tooLongToExist := errors.Is(e.err, unix.ENAMETOOLONG) && len(path.Base(name)) > unix.NAME_MAX && len(name) < unix.PathMax
	switch {
	case errors.Is(e.err, unix.ENOTDIR), tooLongToExist:
		e.err = fs.ErrNotExist
	case e.err != nil && !e.isAbsent():
		e.err = s.fail(project.Unreadable)
	}
	s.entries[name] = e
	return e
}

// resolve returns where an absolute path leads, with no link left in it. Unlike
// filepath.EvalSymlinks, it also resolves a path at which nothing exists yet.
func (s *surveyor) resolve(name string) (string, error) {
	if !path.IsAbs(name) {
		return "", project.Undetermined
	}
	if len(name) > maxPathLen {
		return "", s.fail(project.TooLarge)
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
		e := s.lookup(next)
		if e.err != nil && !e.isAbsent() {
			return "", e.err
		}
		if !e.isLink() {
			resolved = next
			continue
		}
		links++
		if links > maxLinks {
			return "", s.fail(project.TooMany)
		}
		if path.IsAbs(e.target) {
			resolved = "/"
		}
		rest = e.target + "/" + rest
	}
	if !utf8.ValidString(resolved) { // it would arrive as another path
		return "", s.fail(project.Unreadable)
	}
	return resolved, nil
}

// locate returns where an absolute path leads and what is there.
func (s *surveyor) locate(name string) (string, *entry) {
	resolved, err := s.resolve(name)
	if err != nil {
		return "", &entry{err: err}
	}
	return resolved, s.lookup(resolved)
}

func (s *surveyor) isFolder(name string) bool {
	_, e := s.locate(name)
	return e.isFolder()
}

// readings returns where programs take a word to lead. The system follows a link before it goes up,
// while cd, git, Go and Node drop ".." from the text, starting at the directory as it is named or as it really is.
func (s *surveyor) readings(word, directory string) (leads []string, err error) {
	names := []string{project.Absolute(word, directory, s.home)}
	if strings.Contains(word, "..") {
		realDirectory, err := s.resolve(directory)
		if err != nil {
			return nil, err
		}
		names = append(names, path.Clean(names[0]), path.Clean(project.Absolute(word, realDirectory, s.home)))
	}
	for _, name := range names {
		resolved, err := s.resolve(name)
		if err != nil {
			return nil, err
		}
		leads = appendNew(leads, resolved)
	}
	return leads, nil
}

// folder returns the real path of a folder that every program would enter by a name.
func (s *surveyor) folder(name string) (string, error) {
	if name == "" {
		return "", project.Undetermined
	}
	leads, err := s.readings(name, "/")
	if err != nil {
		return "", err
	}
	for end := range len(name) { // a cd through a missing folder fails, whatever follows
		if strings.HasPrefix(name[end:], "/..") {
			if _, e := s.locate(name[:end+1]); !e.isFolder() {
				return "", project.Undetermined
			}
		}
	}
	e := s.lookup(leads[0])
	switch {
	case e.err != nil:
		return "", e.err
	case len(leads) > 1, !e.isFolder():
		return "", project.Undetermined
	}
	return leads[0], nil
}

// workingDirectory returns where a command runs in a script that starts at start, or "" if that is not known.
func (s *surveyor) workingDirectory(dir shell.Dir, start string) string {
	if dir.Unknown {
		return ""
	}
	name := project.Absolute(dir.Path, start, s.home)
	if dir.Assumed || strings.Contains(dir.Path, "..") {
		if _, err := s.folder(name); err != nil {
			return ""
		}
	}
	return name
}
