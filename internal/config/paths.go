package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Home returns the user's home. It is absolute, so that no path built on it
// leads into the working directory.
func Home() (string, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return "", errors.New("HOME is not set; set it")
	}
	if !filepath.IsAbs(home) {
		return "", errors.New("HOME is a relative path; make it absolute")
	}
	return home, nil
}

// DataDir returns the data directory: the flag's, the environment's, or the default.
func DataDir(flag string) (string, error) {
	if named := Configured(flag); named != "" {
		return absolute(named)
	}
	state := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(state) {
		home, err := Home()
		if err != nil {
			return "", fmt.Errorf("%w, or set BOT_DATA_DIR", err)
		}
		state = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(resolve(state), "approvalbot"), nil
}

// Configured returns the data directory that the user named, if any. Without a home, a ~ stays.
func Configured(flag string) string {
	named := cmp.Or(flag, os.Getenv("BOT_DATA_DIR"))
	expanded, _ := expandHome(named)
	return cmp.Or(expanded, named)
}

// resolve follows the links in as much of our default location as exists. A home
// is often a link, and the strict walk that comes later follows none.
func resolve(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) && path != filepath.Dir(path) {
		return filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path))
	}
	if err != nil {
		return path
	}
	return resolved
}

func absolute(path string) (string, error) {
	path, err := expandHome(path)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

func expandHome(path string) (string, error) {
	first, rest, _ := strings.Cut(path, "/")
	if first != "~" {
		return path, nil
	}
	home, err := Home()
	if err != nil {
		return "", fmt.Errorf("%w, or write the path without ~", err)
	}
	return filepath.Join(home, rest), nil
}
