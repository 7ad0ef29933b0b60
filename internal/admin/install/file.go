// Package install edits the agents' settings and the service manager's files.
// Each change is shown and confirmed first, is atomic, keeps a backup, and
// leaves every byte that is not ours as it was.
package install

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"approvalbot/internal/admin/prompt"
	"approvalbot/internal/inspect/secrets"
)

// maxSettings is the size of the largest file that is edited.
const maxSettings = 8 << 20

// ErrDeclined means that the user said no to a change.
var ErrDeclined = errors.New("nothing was changed")

// An Installer makes other programs start Program, for the daemon of DataDir.
type Installer struct {
	Program, DataDir string
	*prompt.Dialog
}

// A change replaces a file. Nil stands for no file.
type change struct {
	path          string
	before, after []byte
	backup        string // where before is kept
	first         func() // if set, runs once the change is confirmed
}

func backupOf(path, verb string) string { return path + ".before-approvalbot-" + verb }

// readFile returns nil for a file that does not exist.
func readFile(path string) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err == nil && (!info.Mode().IsRegular() || info.Size() > maxSettings):
		return nil, fmt.Errorf("%s is not a regular file of at most 8 MiB; move it away", path)
	}
	return os.ReadFile(path)
}

// apply shows a change and, once it is confirmed, makes it.
func (in Installer) apply(ctx context.Context, c change) error {
	if bytes.Equal(c.before, c.after) {
		in.Say("%s needs no change.", c.path)
		return nil
	}
	in.Say("%s", masked(udiff.Unified(c.path, c.path, string(c.before), string(c.after))))
	if yes, err := in.Confirm(ctx, "Make this change?", true); err != nil {
		return err
	} else if !yes {
		return ErrDeclined
	}
	if now, err := readFile(c.path); err != nil || !bytes.Equal(now, c.before) {
		return fmt.Errorf("%s changed meanwhile, and is left alone; run this again", c.path)
	}
	if c.before != nil {
		if err := replace(c.backup, c.before, 0o600); err != nil {
			return err
		}
		in.Say("The old file is kept as %s.", c.backup)
	}
	if c.first != nil {
		c.first()
	}
	target, mode := followLinks(c.path), fs.FileMode(0o600)
	if info, err := os.Stat(target); err == nil {
		mode = info.Mode().Perm()
	}
	if c.after == nil {
		in.Say("Removing %s.", target)
		return os.Remove(target)
	}
	in.Say("Writing %s.", target)
	return replace(target, c.after, mode)
}

// masked hides credentials in the lines around a change, since output may be logged.
func masked(diff string) []byte {
	text := []byte(diff)
	for _, s := range slices.Backward(secrets.Find(diff)) {
		text = slices.Replace(text, s.Start, s.End, []byte("⟦masked⟧")...)
	}
	return text
}

// followLinks also follows a link whose target does not exist yet.
func followLinks(path string) string {
	for range 40 {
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

func replace(path string, data []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(filepath.Dir(path), ".approvalbot-")
	if err != nil {
		return fmt.Errorf("%s cannot be replaced (%w); make its directory writable", path, errors.Unwrap(err))
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Chmod(mode), f.Sync(), f.Close()); err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}
	return nil
}
