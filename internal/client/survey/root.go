package survey

import (
	"path"
	"strings"

	"approvalbot/internal/inspect/project"
)

const (
	maxBranch = 255
	shortID   = 7
	// reftableBranch stands in HEAD where the true branch is kept in a binary table.
	reftableBranch = ".invalid"
)

// findRoot returns the nearest folder with .git, or else the directory. It is never the home or /.
func (s *surveyor) findRoot(directory string) string {
	for folder := directory; folder != "/"; folder = path.Dir(folder) {
		if folder != s.home && s.lookup(folder+"/.git").err == nil {
			return folder
		}
	}
	if directory == s.home || directory == "/" {
		return ""
	}
	return directory
}

// branch returns the root's branch, or the short id of a detached commit.
func (s *surveyor) branch() string {
	head := strings.TrimSpace(string(s.head()))
	if name, ok := strings.CutPrefix(head, "ref: refs/heads/"); ok {
		if name == reftableBranch || len(name) > maxBranch || strings.ContainsAny(name, " \t\r\n") {
			return ""
		}
		return name
	}
	isID := (len(head) == 40 || len(head) == 64) && strings.Trim(head, "0123456789abcdef") == ""
	if isID {
		return head[:shortID]
	}
	return ""
}

// head returns the content of HEAD. In a worktree or a submodule, .git is a file that names its folder.
func (s *surveyor) head() []byte {
	if s.root == "" {
		return nil
	}
	git := s.root + "/.git"
	if !s.lookup(git).isFile() {
		head, _ := s.read(git + "/HEAD")
		return head
	}
	folder := s.gitFolderOf(s.root)
	if folder == "" {
		return nil
	}
	head, _ := s.readStart(path.Join(folder, "HEAD"), maxPathLen)
	return head
}

// gitFolderOf returns the real folder that a checkout's .git file names, or "".
func (s *surveyor) gitFolderOf(checkout string) string {
	pointer, _ := s.read(checkout + "/.git")
	named, ok := strings.CutPrefix(strings.TrimSpace(string(pointer)), "gitdir: ")
	if !ok {
		return ""
	}
	folder, _ := s.resolve(project.Absolute(named, checkout, ""))
	return folder
}
