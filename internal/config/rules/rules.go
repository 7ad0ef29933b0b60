// Package rules reads the files in which a user or a project tells the guard what to ask, deny or pass.
// It refuses whatever it does not understand, since a rule that is skipped would let a call through.
package rules

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"approvalbot/internal/inspect/ruling"
	"approvalbot/internal/safefile"
)

// The names of the user's file, in the data directory, and of a project's.
const (
	UserFile    = "rules.toml"
	ProjectFile = ".approvalbot.toml"
)

// A Rule is one [[rule]]. Exactly one of Commands, Tools and Paths is set.
type Rule struct {
	File string
	Line int

	Commands [][]string // each is a program, and words that must be among its arguments
	Tools    []string   // patterns, in lower case
	Paths    []string
	Folder   string // from which Paths start; empty for the project's root

	Then   ruling.Verdict
	Reason string
}

// A Set is the rules of several files.
type Set struct {
	Rules []Rule
	Wrong []error // each names its file, the line and the cause
	// Ignored are the pass rules of projects. An agent can write those files, so they lift nothing.
	Ignored []Rule

	searched map[string]bool // folders
}

// Load reads the user's file, and those of the projects around a directory.
func Load(dataDir, directory string) *Set {
	s := &Set{searched: map[string]bool{}}
	if dataDir != "" {
		s.Rules = s.read(filepath.Join(dataDir, UserFile))
	}
	s.AddProjects(directory)
	return s
}

// AddProjects adds the project's file in a folder, and in each one above it.
func (s *Set) AddProjects(folder string) {
	for folder = filepath.Clean(folder); filepath.IsAbs(folder) && !s.searched[folder]; folder = filepath.Dir(folder) {
		s.searched[folder] = true
		for _, rule := range s.read(filepath.Join(folder, ProjectFile)) {
			rule.Folder = folder
			if rule.Then == ruling.Pass {
				s.Ignored = append(s.Ignored, rule)
			} else {
				s.Rules = append(s.Rules, rule)
			}
		}
	}
}

// NamesPaths reports whether any rule is about paths.
func (s *Set) NamesPaths() bool {
	return slices.ContainsFunc(s.Rules, func(r Rule) bool { return r.Paths != nil })
}

func (s *Set) read(name string) []Rule {
	if _, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG) {
		return nil
	}
	data, err := readFile(name)
	var found []Rule
	if err == nil {
		found, err = Parse(data)
	}
	if err != nil {
		s.Wrong = append(s.Wrong, fmt.Errorf("%s %w", name, err))
	}
	for i := range found {
		found[i].File = name
	}
	return found
}

func readFile(name string) ([]byte, error) {
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a pipe in its place must not stall the open
	if err != nil {
		return nil, fmt.Errorf("cannot be opened (%w); make it readable, or remove it", errors.Unwrap(err))
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	switch {
	case err != nil || !info.Mode().IsRegular():
		return nil, errors.New("is not a regular file; move it away")
	case info.Mode()&0o002 != 0 && filepath.Base(name) == UserFile:
		return nil, errors.New("can be written by anyone; run chmod 600 on it")
	}
	data, err := io.ReadAll(io.LimitReader(file, safefile.MaxSmall+1))
	if len(data) > safefile.MaxSmall {
		return nil, errors.New("is larger than 1 MiB, which is the limit; check that it is the right file")
	}
	return data, err
}
