package main

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"

	"github.com/spf13/cobra"

	"approvalbot/internal/config"
	"approvalbot/internal/providers/userfile"
)

func dataDirFlag(cmd *cobra.Command) string { return cmd.Flag("data-dir").Value.String() }

func dataDir(cmd *cobra.Command) (string, error) { return config.DataDir(dataDirFlag(cmd)) }

// clientDataDir takes no relative path: a client runs in the project, where an
// agent could put a socket of its own.
func clientDataDir(flag string) (string, error) {
	if named := config.Configured(flag); named != "" && !filepath.IsAbs(named) {
		return "", errors.New("the data directory is a relative path; give an absolute one")
	}
	return config.DataDir(flag)
}

// ownPath returns the path to write into other programs' files. It keeps a link
// that this program was run through, since an upgrade keeps that and moves its target.
func ownPath() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	called := userfile.Locate(os.Args[0])
	if userfile.Same(called, path) {
		path = called
	}
	if regexp.MustCompile(`/go-build\d*/`).MatchString(path) {
		return "", errors.New("go run leaves no program behind for others to start; run go install ./cmd/approvalbot, and use that")
	}
	return filepath.Abs(path)
}
