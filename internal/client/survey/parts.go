package survey

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/reach"
	"approvalbot/internal/inspect/shell"
)

// parts describes where each command of a plain script runs. It returns none unless a grant could cover them all.
func (s *surveyor) parts(script *shell.Script, start string, found project.Context) (parts []project.Part) {
	if !script.Plain || s.root == "" {
		return nil
	}
	walked := map[string]bool{}
	for index, command := range reach.Typed(script) {
		use, fits := reach.UseOf(command, found.RunOf(index))
		directory, err := s.resolve(s.workingDirectory(command.Dir, start))
		if !fits || err != nil || !project.Within(directory, s.root) || len(parts) == maxPaths {
			return nil
		}
		parts = append(parts, project.Part{
			Command:       index,
			Directory:     directory,
			OwnRepository: use.Has(programs.UsesGit) && s.findsOwnRepository(directory) || use.Has(programs.UsesForge) && s.asksOwnRemote(use, directory),
			OnlyOrdinary:  s.meetsOnlyOrdinary(use, directory, walked),
		})
	}
	return parts
}

// findsOwnRepository reports whether git, started in a folder of the project, can find no repository
// but the root's .git. Any folder with a HEAD may pose as one.
func (s *surveyor) findsOwnRepository(directory string) bool {
	if s.inNestedRepository(directory) {
		return false
	}
	git := s.root + "/.git"
	if !s.lookup(s.root + "/HEAD").isAbsent() {
		return false
	}
	if s.lookup(git).isFile() {
		folder := s.gitFolderOf(s.root)
		return folder != "" && !project.Within(folder, s.root)
	}
	if !s.lookup(git).isFolder() && !s.lookup(git).isAbsent() {
		return false
	}
	if s.lookup(git+"/HEAD").isFile() && s.lookup(git+"/objects").isFolder() && s.lookup(git+"/refs").isFolder() {
		return true
	}
	// Git passes over a .git that is absent or not whole, and looks further up.
	for folder := s.root; folder != "/"; {
		folder = path.Dir(folder)
		if s.mayBeRepository(folder) {
			return false
		}
	}
	return true
}

func (s *surveyor) mayBeRepository(folder string) bool {
	return !s.lookup(path.Join(folder, ".git")).isAbsent() || !s.lookup(path.Join(folder, "HEAD")).isAbsent()
}

func (s *surveyor) inNestedRepository(directory string) bool {
	return directory != s.root && (s.mayBeRepository(directory) || s.inNestedRepository(path.Dir(directory)))
}

// asksOwnRemote reports whether each repository that gh or glab would ask about is a remote of the root's.
func (s *surveyor) asksOwnRemote(use programs.Use, directory string) bool {
	common := strings.TrimSpace(string(s.gitFile("commondir", maxPathLen))) // of a worktree
	var remotes []string
	inRemote := false
	for line := range strings.Lines(strings.ToLower(string(s.gitFile(path.Join(common, "config"), maxSettingsFile)))) {
		key, url, _ := strings.Cut(strings.Join(strings.Fields(line), ""), "=")
		if strings.HasPrefix(key, "[") {
			inRemote = strings.HasPrefix(key, `[remote"`)
		}
		if inRemote && key == "url" {
			url = strings.TrimPrefix(url[strings.LastIndex(url, "@")+1:], "https://")
			remotes = append(remotes, strings.TrimSuffix(strings.Replace(url, ":", "/", 1), ".git"))
		}
	}
	isForeign := func(repository string) bool { return !slices.Contains(remotes, strings.ToLower(repository)) }
	return !s.inNestedRepository(directory) && !slices.ContainsFunc(use.Repositories, isForeign)
}

// meetsOnlyOrdinary judges the files that a part would meet without naming them. walked holds the walks that passed.
func (s *surveyor) meetsOnlyOrdinary(use programs.Use, directory string, walked map[string]bool) bool {
	passes := func(folder string, use programs.Use) bool {
		key := fmt.Sprintf("%q %d %t %q %q", folder, use.Facts, use.Searches(), use.Endings, use.Excluded)
		walked[key] = walked[key] || project.Within(folder, s.root) && walk{surveyor: s, use: use}.meetsOnlyOrdinary(folder)
		return walked[key]
	}
	usesGit := use.Has(programs.UsesGit)
	if usesGit && bytes.Contains(s.gitFile("index", maxIndex), []byte(gitlinkMode)) && !passes(s.root, programs.Use{Facts: programs.UsesGit}) {
		return false
	}
	for _, piece := range use.Searched {
		folder, e := s.locate(project.Absolute(piece.Text, directory, s.home))
		wildcard := strings.IndexAny(piece.Text, wildcards)
		switch {
		case usesGit && (piece.Arg == 0 || wildcard >= 0 || e.err != nil): // a revision or a pathspec may reach the whole tree
			folder = s.root
		case wildcard >= 0:
			if !s.everyMatch(piece.Text, directory, func(match string) bool { return passes(match, use) }) {
				return false
			}
		}
		if !passes(folder, use) {
			return false
		}
	}
	return true
}

// everyMatch reports whether something holds of the real path of all that a glob may match.
func (s *surveyor) everyMatch(word, directory string, holds func(string) bool) bool {
	fixed, _ := path.Split(word[:strings.IndexAny(word, wildcards)])
	base, err := s.resolve(project.Absolute(fixed, directory, s.home))
	if err != nil {
		return false
	}
	pattern, rest, _ := strings.Cut(word[len(fixed):], "/")
	found, _, err := s.match(base, pattern)
	return err == nil && !slices.ContainsFunc(found, func(match string) bool {
		if strings.ContainsAny(rest, wildcards) {
			return !s.everyMatch(rest, match, holds)
		}
		resolved, _ := s.resolve(match + "/" + rest) // nothing holds of ""
		return !holds(resolved)
	})
}
