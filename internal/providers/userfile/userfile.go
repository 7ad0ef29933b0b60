// Package userfile finds and reads the user's own files: other programs, and
// their settings. Unlike our files, they may be links and open to others.
package userfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const (
	maxSize  = 8 << 20 // of a file that is edited
	maxLinks = 40      // as in Linux
)

// Read returns a file's contents, or nil if it does not exist.
func Read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil && (!info.Mode().IsRegular() || info.Size() > maxSize) {
		return nil, fmt.Errorf("%s is not a regular file of at most 8 MiB; move it away", path)
	}
	return os.ReadFile(path)
}

// BackupOf returns where a file is kept before a verb, such as "install", changes it.
func BackupOf(path, verb string) string { return path + ".before-approvalbot-" + verb }

// FollowLinks returns the file that a path leads to, even one that does not exist yet.
func FollowLinks(path string) string {
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			dir, _ := filepath.EvalSymlinks(filepath.Dir(path))
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return path
}

// Locate returns the file that a shell would run for a program's name, or "".
func Locate(program string) string {
	if rest, ok := strings.CutPrefix(program, "~/"); ok {
		program = "$HOME/" + rest
	}
	path, err := exec.LookPath(program)
	if err != nil {
		path, _ = exec.LookPath(os.ExpandEnv(program))
	}
	return path
}

// Same reports whether two paths lead to one file.
func Same(a, b string) bool {
	first, err := os.Stat(a)
	second, _ := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// Runs reports whether a shell that is given a program's name would run a file.
func Runs(name, file string) bool { return Same(Locate(name), file) }

// ProjectDirs returns where an agent that starts here finds a project's settings:
// the top of the git repository, if there is one above, and then the working directory.
func ProjectDirs() []string { return ProjectDirsOf(".") }

// ProjectDirsOf is ProjectDirs for another directory.
func ProjectDirsOf(directory string) []string {
	here, err := filepath.Abs(directory)
	if err != nil {
		return nil
	}
	for dir := here; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return slices.Compact([]string{dir, here})
		}
	}
	return []string{here}
}
