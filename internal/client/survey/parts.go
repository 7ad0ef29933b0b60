package survey

import (
	"errors"
	"io/fs"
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
	for index, command := range script.Commands {
		if command.Typed == nil {
			continue
		}
		use, fits := reach.UseOf(command, found.RunOf(index))
		directory, err := s.resolve(s.workingDirectory(command.Dir, start))
		if !fits || err != nil || !project.Within(directory, s.root) || len(parts) == maxPaths {
			return nil
		}
		parts = append(parts, project.Part{
			Command:       index,
			Directory:     directory,
			OwnRepository: use.Has(programs.UsesGit) && s.findsOwnRepository(directory),
			NothingHidden: use.Searches() && s.searchesNothingHidden(command, use, directory),
		})
	}
	return parts
}

// findsOwnRepository reports whether git, started in a folder of the project, can find no repository
// but the root's .git. Any folder with a HEAD may pose as one.
func (s *surveyor) findsOwnRepository(directory string) bool {
	for folder := directory; folder != s.root; folder = path.Dir(folder) {
		if s.mayBeRepository(folder) {
			return false
		}
	}
	git := s.root + "/.git"
	if !s.lookup(s.root + "/HEAD").isAbsent() {
		return false
	}
	if s.lookup(git).isFile() {
		folder := s.gitFolder()
		return folder != "" && !project.Within(folder, s.root)
	}
	if !s.lookup(git).isFolder() {
		return false
	}
	if s.lookup(git+"/HEAD").isFile() && s.lookup(git+"/objects").isFolder() && s.lookup(git+"/refs").isFolder() {
		return true
	}
	// Git passes over a .git that is not whole, and looks further up.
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

func (s *surveyor) searchesNothingHidden(command *shell.Command, use programs.Use, directory string) bool {
	if use.Has(programs.ObeysIgnoreFiles) {
		for _, piece := range append(use.Paths, programs.Piece{Text: "."}) {
			folder, _ := s.resolve(project.Absolute(piece.Text, directory, s.home))
			isHidden := strings.Contains(strings.TrimPrefix(folder, s.root), "/.")
			if s.unhidesSecrets(folder) || isHidden && !s.holdsNothingHidden(folder) {
				return false
			}
		}
	}
	for _, piece := range use.Searched {
		name := piece.Text
		isPattern := command.Typed[piece.Arg].Expands
		if command.Name == "git" {
			name = "" // an operand may be a revision or a pathspec, and reach the whole tree
			directory = s.root
		}
		if wildcard := strings.IndexAny(name, wildcards); wildcard >= 0 && isPattern {
			name, _ = path.Split(name[:wildcard]) // the folder that holds every match
		}
		folder, err := s.resolve(project.Absolute(name, directory, s.home))
		if err != nil || !project.Within(folder, s.root) || !s.holdsNothingHidden(folder) {
			return false
		}
	}
	return true
}

// unhidesSecrets reports whether an ignore file, in a folder or above it, may bring a sensitive hidden file into a search.
func (s *surveyor) unhidesSecrets(folder string) bool {
	for ; project.Within(folder, s.root); folder = path.Dir(folder) {
		for _, name := range []string{".gitignore", ".ignore", ".rgignore"} {
			rules, err := s.read(folder + "/" + name)
			if err != nil && !errors.Is(err, fs.ErrNotExist) || slices.ContainsFunc(strings.Split(string(rules), "\n"), mayUnhideSecret) {
				return true
			}
		}
	}
	return false
}

func mayUnhideSecret(rule string) bool {
	pattern, negated := strings.CutPrefix(strings.Trim(rule, " \t\r\ufeff"), "!")
	return negated && (strings.ContainsAny(path.Base(pattern), wildcards+`{\`) || sensitive(pattern))
}

// holdsNothingHidden reports whether nothing under a folder is hidden, sensitive or a link.
// It is false of a tree that is too large to list.
func (s *surveyor) holdsNothingHidden(folder string) bool {
	listing, err := s.list(folder)
	if err != nil {
		return false
	}
	for _, item := range listing {
		if strings.HasPrefix(item.Name(), ".") || item.Type() == fs.ModeSymlink || sensitive(path.Join(folder, item.Name())) {
			return false
		}
	}
	for _, item := range listing {
		if item.IsDir() && !s.holdsNothingHidden(path.Join(folder, item.Name())) {
			return false
		}
	}
	return true
}
