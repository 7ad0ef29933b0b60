package survey

import (
	"bytes"
	"unicode/utf8"

	"approvalbot/internal/inspect/project"
)

const (
	maxFiles = 256
	// maxBodies is how many bytes of files and scripts one context holds.
	maxBodies = 8 * project.MaxFile
)

// files describes the subject's files. One of which it cannot be told whether it exists is left out.
func (s *surveyor) files(subject project.Subject) (files []project.File) {
	seen := map[string]bool{"": true}
	for _, name := range subject.Files[:min(len(subject.Files), maxFiles)] {
		if seen[name] {
			continue
		}
		seen[name] = true
		absolute := project.Absolute(name, subject.Directory, s.home)
		resolved, e := s.locate(absolute)
		if e.err != nil && !e.isAbsent() {
			continue
		}
		file := project.File{Name: name, Real: resolved, Exists: !e.isAbsent()}
		file.Plain = !subject.ReadOnly && s.plain(resolved, e)
		if e.isFile() && !subject.ReadOnly {
			file.Size = e.stat.Size
			file.Body, file.Read = s.text(absolute)
		}
		files = append(files, file)
	}
	return files
}

// text returns the body of a text file, if it may be read and the context has room for it.
func (s *surveyor) text(name string) (string, bool) {
	body, err := s.read(name)
	if err != nil || !utf8.Valid(body) || bytes.IndexByte(body, 0) >= 0 || !s.makeRoom(body) {
		return "", false
	}
	return string(body), true
}

func (s *surveyor) makeRoom(body []byte) bool {
	if s.bodyBytes+len(body) > maxBodies {
		return false
	}
	s.bodyBytes += len(body)
	return true
}
