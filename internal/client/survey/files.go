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

// files describes the files that a subject would change. One that cannot be found is left out.
func (s *surveyor) files(subject project.Subject) (files []project.File) {
	seen := map[string]bool{"": true}
	for _, name := range subject.Files {
		if seen[name] {
			continue
		}
		if len(files) == maxFiles {
			_ = s.fail(project.TooMany)
			break
		}
		seen[name] = true
		absolute := project.Absolute(name, subject.Directory, s.home)
		resolved, e := s.locate(absolute)
		if e.err != nil && !e.isAbsent() {
			continue
		}
		file := project.File{Name: name, Real: resolved, Exists: !e.isAbsent()}
		if e.isFile() {
			file.Size = e.stat.Size
			file.Body = s.text(absolute)
			file.Version = s.version(resolved, e)
		}
		files = append(files, file)
	}
	return files
}

// text returns the body of a text file, if it may be read and the context has room for it.
func (s *surveyor) text(name string) project.Fact[string] {
	body, err := s.read(name)
	switch {
	case err != nil:
		return project.NotKnown[string](project.WhyOf(err, project.Undetermined))
	case !utf8.Valid(body), bytes.IndexByte(body, 0) >= 0:
		return project.NotKnown[string](project.Binary)
	case !s.makeRoom(body):
		return project.NotKnown[string](project.TooMany)
	}
	return project.Known(string(body))
}

func (s *surveyor) makeRoom(body []byte) bool {
	if s.bodyBytes+len(body) > maxBodies {
		return false
	}
	s.bodyBytes += len(body)
	return true
}
