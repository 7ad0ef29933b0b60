package survey

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/filenames"
	"approvalbot/internal/inspect/project"
)

// settingsDepth is how many levels of a folder of settings are searched, as in .claude/skills/review/SKILL.md.
const settingsDepth = 3

const anyoneExecutes = 0o111

// plain reports whether a change at a real path would touch one file of this project, and nothing else.
func (s *surveyor) plain(resolved string) bool {
	e := s.lookup(resolved)
	if !project.Within(resolved, s.root) {
		return false
	}
	// A hook, or a folder in PATH, may already run an executable file.
	inert := e.isFile() && e.stat.Nlink == 1 && e.stat.Mode&anyoneExecutes == 0
	if !inert && !e.isAbsent() {
		return false
	}
	return !s.inOtherRepository(resolved) && !s.behindSettings(resolved)
}

// inOtherRepository is true under a nested checkout, and under a folder that git could take for a repository.
func (s *surveyor) inOtherRepository(resolved string) bool {
	for folder := path.Dir(resolved); project.Within(folder, s.root); folder = path.Dir(folder) {
		head := s.lookup(folder + "/HEAD")
		if !head.isAbsent() && !head.isFolder() {
			return true
		}
		if folder != s.root && !s.lookup(folder+"/.git").isAbsent() {
			return true
		}
	}
	return false
}

// settings is what the settings in one folder refer to.
type settings struct {
	targets []string // the real paths of the settings themselves
	words   []string // in their text
}

// behindSettings is true of a file that the settings in a folder above it name, or are a link to.
func (s *surveyor) behindSettings(resolved string) bool {
	folded := filenames.FoldName(resolved)
	holdsFile := func(target string) bool { return project.Within(folded, filenames.FoldName(target)) }
	for folder := path.Dir(resolved); project.Within(folder, s.root); folder = path.Dir(folder) {
		found := s.settingsIn(folder)
		if slices.ContainsFunc(found.targets, holdsFile) || isNamed(strings.TrimPrefix(resolved, folder), found.words) {
			return true
		}
	}
	return false
}

func (s *surveyor) settingsIn(folder string) settings {
	found, known := s.settings[folder]
	if known {
		return found
	}
	s.addSettings(&found, folder+"/.git/config", 0)
	s.addSettings(&found, folder+"/.git/hooks", 1)
	listed, _ := s.list(folder) // a failure is recorded
	for _, item := range listed {
		if !filenames.IsStore(item.Name()) && !filenames.Editable(item.Name()) {
			s.addSettings(&found, folder+"/"+item.Name(), settingsDepth)
		}
	}
	s.settings[folder] = found
	return found
}

// addSettings adds a path, and what lies at most depth levels below it.
func (s *surveyor) addSettings(found *settings, name string, depth int) {
	resolved, e := s.locate(name)
	if e.err != nil && !e.isAbsent() {
		_ = s.fail(project.WhyOf(e.err, project.Undetermined))
	}
	found.targets = append(found.targets, resolved)
	if e.isFile() {
		found.words = append(found.words, s.wordsOf(name)...)
	}
	if depth == 0 || !e.isFolder() {
		return
	}
	listed, _ := s.list(resolved) // a failure is recorded
	for _, item := range listed {
		below := name + "/" + item.Name()
		mayMatter := item.Type() == fs.ModeSymlink || item.IsDir() || filenames.Of(s.fromRoot(below)) != filenames.Ordinary
		if mayMatter && !filenames.IsStore(item.Name()) {
			s.addSettings(found, below, depth-1)
		}
	}
}
