package survey

import (
	"fmt"
	"path"
	"strings"

	"approvalbot/internal/inspect/project"
)

// repository names the root's repository, alike in all its worktrees, or is empty.
// A later clone in the same place may get the same inode, but not the time of a file that git writes only once.
func (s *surveyor) repository() string {
	if s.root == "" {
		return ""
	}
	git := s.root + "/.git"
	if s.lookup(git).isFile() {
		git = s.commonFolder(git)
	}
	e := s.lookup(git)
	if e.err != nil {
		return ""
	}
	return fmt.Sprint(git, " ", e.stat.Ino, s.lookup(git+"/description").stat.Mtim.Nano())
}

// commonFolder returns the git folder that has the root on record as a linked worktree.
// Any other .git file, such as a submodule's or a forged one, stands for itself.
func (s *surveyor) commonFolder(gitFile string) string {
	record := s.gitFolderOf(s.root)
	common, isListed := strings.CutSuffix(path.Dir(record), "/worktrees")
	if isListed && s.pathIn(record, "gitdir") == gitFile && s.pathIn(record, "commondir") == common {
		return common
	}
	return gitFile
}

// pathIn returns the real path that one of git's files names, or "".
func (s *surveyor) pathIn(folder, name string) string {
	text, err := s.readStart(folder+"/"+name, maxPathLen)
	if err != nil {
		return ""
	}
	resolved, _ := s.resolve(project.Absolute(strings.TrimSpace(string(text)), folder, ""))
	return resolved
}
