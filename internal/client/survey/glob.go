package survey

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/project"
)

const (
	wildcards = "*?["
	maxLeads  = 1024 // of one glob
)

// glob returns the real folder before a word's first wildcard, and then the matches that lie
// elsewhere or are sensitive. Other matches may come and go without changing the context.
func (s *surveyor) glob(word, directory string) ([]string, error) {
	if strings.Contains(word, "**") { // its depth depends on the shell
		return nil, project.Computed
	}
	fixed, _ := path.Split(word[:strings.IndexAny(word, wildcards)])
	if fixed == "" && strings.HasPrefix(word, "~") {
		return nil, project.Computed
	}
	base, err := s.resolve(project.Absolute(fixed, directory, s.home))
	if err != nil {
		return nil, err
	}
	var leads []string
	matches := []string{base}
	for pattern := range strings.SplitSeq(word[len(fixed):], "/") {
		var next []string
		for _, folder := range matches {
			found, notable, err := s.match(folder, pattern)
			if err != nil {
				return nil, err
			}
			next = append(next, found...)
			leads = append(leads, notable...)
		}
		matches = next
	}
	for _, match := range matches {
		if !project.Within(match, base) || sensitive(match) {
			leads = append(leads, match)
		}
	}
	slices.Sort(leads)
	leads = slices.Compact(leads)
	if len(leads) > maxLeads {
		return nil, s.fail(project.TooMany)
	}
	return append([]string{base}, leads...), nil
}

// match returns the real paths of what one part of a glob matches in a folder, and
// the names that matter in themselves: sensitive links, and whatever looks like an option.
func (s *surveyor) match(folder, pattern string) (found, notable []string, err error) {
	if !strings.ContainsAny(pattern, wildcards) {
		resolved, e := s.locate(folder + "/" + pattern)
		if e.isAbsent() {
			return nil, nil, nil
		}
		return []string{resolved}, nil, e.err
	}
	listing, err := s.list(folder)
	if err != nil {
		return nil, nil, err
	}
	pattern = widened(pattern)
	if mayMatch(pattern, "..") { // as in dash, and bash before 5.2
		found = append(found, path.Dir(folder))
	}
	for _, item := range listing {
		if !mayMatch(pattern, item.Name()) {
			continue
		}
		name := path.Join(folder, item.Name())
		isLink := item.Type() == fs.ModeSymlink
		if isLink && sensitive(name) || strings.HasPrefix(item.Name(), "-") {
			notable = append(notable, name)
		}
		if isLink {
			if name, err = s.resolve(name); err != nil {
				return nil, nil, err
			}
		}
		found = append(found, name)
	}
	return found, notable, nil
}

// widened returns a pattern for path.Match that matches all that a shell's would.
// Brackets become a star, since they may have been quoted and shells read them differently.
// So does a question mark, which stands for a byte in some locales and for a character in others.
func widened(pattern string) string {
	first := strings.IndexByte(pattern, '[')
	if first >= 0 {
		last := strings.LastIndexAny(pattern, "[]")
		pattern = pattern[:first] + "*" + pattern[last+1:]
	}
	pattern = strings.ReplaceAll(pattern, "?", "*")
	return strings.ReplaceAll(pattern, `\`, `\\`)
}

func mayMatch(pattern, name string) bool {
	if strings.HasPrefix(name, ".") && !strings.HasPrefix(pattern, ".") {
		return false
	}
	matched, _ := path.Match(pattern, name) // a widened pattern is well formed
	return matched
}
