package survey

import (
	"io/fs"
	"path"
	"slices"

	"approvalbot/internal/inspect/filenames"
	"approvalbot/internal/inspect/project"
)

// settingsDepth is how many levels of a folder of settings are searched for links, as in .claude/skills/review/SKILL.md.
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

// behindSettings is true where a link among the root's settings leads, such as one from .git/hooks to a script.
func (s *surveyor) behindSettings(resolved string) bool {
	if s.settings == nil {
		s.settings = s.settingsTargets()
	}
	folded := filenames.FoldName(resolved)
	return slices.ContainsFunc(s.settings, func(target string) bool {
		return project.Within(folded, filenames.FoldName(target))
	})
}

// settingsTargets returns the real paths of the root's settings. Where that cannot be told, the whole root counts.
func (s *surveyor) settingsTargets() []string {
	listed, err := s.list(s.root)
	if err != nil {
		return []string{s.root}
	}
	targets := slices.Concat(s.linkTargets(s.root+"/.git/config", 0), s.linkTargets(s.root+"/.git/hooks", 1))
	for _, item := range listed {
		if !filenames.IsStore(item.Name()) && !filenames.Editable(item.Name()) {
			targets = append(targets, s.linkTargets(s.root+"/"+item.Name(), settingsDepth)...)
		}
	}
	return targets
}

// linkTargets returns where a path leads, and where the links do that lie at most depth levels below it.
func (s *surveyor) linkTargets(name string, depth int) []string {
	resolved, e := s.locate(name)
	if e.err != nil && !e.isAbsent() {
		return []string{s.root}
	}
	targets := []string{resolved}
	if depth == 0 || !e.isFolder() {
		return targets
	}
	listed, err := s.list(resolved)
	if err != nil {
		return []string{s.root}
	}
	for _, item := range listed {
		descends := item.IsDir() && depth > 1 && !filenames.IsStore(item.Name())
		if descends || item.Type() == fs.ModeSymlink {
			targets = append(targets, s.linkTargets(resolved+"/"+item.Name(), depth-1)...)
		}
	}
	return targets
}
