package survey

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/sys/unix"

	"approvalbot/internal/inspect/filenames"
	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
)

// maxListed bounds the names that one stage of a survey lists.
const maxListed = 32768

// maxHashed is the size of the largest file that is pinned by its content.
const maxHashed = 1 << 20

func sensitive(name string) bool { return filenames.Sensitive(name) }

// fromRoot returns the name that a real path has in the project, if it lies there.
func (s *surveyor) fromRoot(resolved string) string {
	if s.root == "" {
		return resolved
	}
	return strings.TrimPrefix(resolved, s.root+"/")
}

// read returns the whole of a file of the project whose text may leave this machine.
// The error is fs.ErrNotExist if the file is surely absent, and otherwise a project.Why.
func (s *surveyor) read(name string) ([]byte, error) {
	resolved, e := s.locate(name)
	if e.err == nil && (sensitive(name) || sensitive(resolved)) {
		return nil, project.OffLimits
	}
	return s.readPrivate(name)
}

// readPrivate is read for text that stays on this machine.
func (s *surveyor) readPrivate(name string) ([]byte, error) {
	limit := int64(project.MaxFile)
	if s.isBrief { // none of it travels
		limit = maxBodies
	}
	resolved, e := s.locate(name)
	switch {
	case e.err != nil:
		return nil, e.err
	case !project.Within(resolved, s.root):
		return nil, project.OffLimits
	case e.isFile() && e.stat.Size > limit:
		return nil, project.TooLarge
	}
	return s.readStart(resolved, limit)
}

// readStart returns the first bytes of the regular file at a real path.
func (s *surveyor) readStart(resolved string, limit int64) ([]byte, error) {
	e := s.lookup(resolved)
	switch {
	case e.err != nil:
		return nil, e.err
	case !e.isFile():
		return nil, project.Unreadable
	case s.ctx.Err() != nil:
		return nil, project.TooSlow
	}
	size := min(e.stat.Size, limit)
	if body, ok := s.bodies[resolved]; ok && int64(len(body)) >= size {
		return body[:size], nil
	}
	body, err := s.disk.read(resolved, &e.stat, size)
	if err != nil {
		return nil, project.Unreadable
	}
	s.bodies[resolved] = body
	return body, nil
}

// list returns what a real folder holds. What is no folder holds nothing.
func (s *surveyor) list(folder string) ([]fs.DirEntry, error) {
	s.listed++
	switch {
	case s.ctx.Err() != nil:
		return nil, s.fail(project.TooSlow)
	case s.listed >= maxListed:
		return nil, s.fail(project.TooMany)
	}
	listing, err := s.disk.list(folder, maxListed-s.listed)
	s.listed += len(listing)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, unix.ENOTDIR):
		return nil, nil
	case err != nil:
		return nil, s.fail(project.Unreadable)
	case s.listed >= maxListed:
		return nil, s.fail(project.TooMany)
	}
	return listing, nil
}

// pinOf says how the file at an absolute path stands.
func (s *surveyor) pinOf(name string) (project.Pin, error) {
	resolved, e := s.locate(name)
	pin := project.Pin{Name: name, Real: resolved}
	switch {
	case e.isAbsent():
		pin.Version = project.Missing
	case e.err != nil:
		return pin, e.err
	case e.isFolder():
		pin.Version = fmt.Sprint(project.Folder, e.stat.Dev, e.stat.Ino)
	case !e.isFile():
		pin.Version = project.Special
	default:
		pin.Version = s.version(resolved, e)
	}
	return pin, nil
}

// version goes by a file's content, so that a touch or a checkout of the same text changes nothing. A file
// that is large, secret or unreadable goes by its inode and by the time of its last change, which no user can set.
func (s *surveyor) version(resolved string, e *entry) string {
	isSecret := sensitive(resolved)
	if e.stat.Size <= maxHashed && (!isSecret || path.Base(resolved) == ".npmrc" || path.Base(resolved) == ".yarnrc.yml") {
		if body, err := s.readStart(resolved, maxHashed); err == nil && (!isSecret || holdsNoLogin(string(body))) {
			return fmt.Sprintf("%x %o", sha256.Sum256(body), e.stat.Mode&unix.S_IXUSR) // the one bit that checkouts agree on
		}
	}
	return fmt.Sprint(e.stat.Ino, e.stat.Size, e.stat.Mtim.Nano(), e.stat.Ctim.Nano())
}

// holdsNoLogin reports whether a package manager's settings take every login from a variable, so that their hash gives none away.
func holdsNoLogin(settings string) bool {
	for line := range strings.Lines(strings.ToLower(settings)) {
		setting, variable, _ := strings.Cut(strings.Trim(line, " \t\r\n\"'"), "${")
		isVariable := strings.Trim(variable, "abcdefghijklmnopqrstuvwxyz0123456789_") == "}" && !strings.Contains(setting, "://")
		if !isVariable && programs.AnyMatches([]string{line}, "*auth*", "*pass*", "*token*", "*key*", "*secret*", "*://*@*") {
			return false
		}
	}
	return true
}
