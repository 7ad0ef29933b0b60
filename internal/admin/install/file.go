// Package install edits the agents' settings and the service manager's files.
// Each change is shown and confirmed first, is atomic, keeps a backup, and
// leaves every byte that is not ours as it was.
package install

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"approvalbot/internal/admin/prompt"
	"approvalbot/internal/config"
	"approvalbot/internal/inspect/secrets"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/userfile"
)

// An Installer makes other programs start Program, for the daemon of DataDir.
type Installer struct {
	Program, DataDir string
	// Brief puts each change in one line, and shows its diff only on request.
	Brief bool
	*prompt.Dialog
}

// Explain prints a line, unless the installer is brief.
func (in Installer) Explain(format string, args ...any) {
	if !in.Brief {
		in.Say(format, args...)
	}
}

// Apply shows a change and, once it is confirmed, makes it.
func (in Installer) Apply(ctx context.Context, c agent.Change) error {
	return in.applyAfter(ctx, c, func() error { return nil })
}

// applyAfter is Apply with a step between the backup and the change.
func (in Installer) applyAfter(ctx context.Context, c agent.Change, prepare func() error) error {
	if bytes.Equal(c.Before, c.After) {
		in.Say("%s needs no change.", c.Path)
		return nil
	}
	yes, err := in.confirmChange(ctx, c)
	if err != nil {
		return err
	}
	if !yes {
		return agent.ErrDeclined
	}
	current, err := userfile.Read(c.Path)
	if err != nil || !bytes.Equal(current, c.Before) {
		return fmt.Errorf("%s changed meanwhile, and is left alone; run this again", c.Path)
	}
	if c.Before != nil {
		if err := replace(c.Backup, c.Before, 0o600); err != nil {
			return err
		}
		in.Explain("The old file is kept as %s.", c.Backup)
	}
	if err := prepare(); err != nil {
		return err
	}
	return in.write(userfile.FollowLinks(c.Path), c.After)
}

func (in Installer) confirmChange(ctx context.Context, c agent.Change) (bool, error) {
	diff := string(masked(udiff.Unified(c.Path, c.Path, string(c.Before), string(c.After))))
	if in.Brief {
		return in.ConfirmOrShow(ctx, summary(c)+"?", !c.OptIn, diff)
	}
	in.Say("%s", diff)
	return in.Confirm(ctx, "Make this change?", !c.OptIn)
}

// summary puts a change in one line, with ~ for the home.
func summary(c agent.Change) string {
	verb := "Write "
	if c.After == nil {
		verb = "Remove "
	}
	line := cmp.Or(c.Summary, verb+c.Path)
	home, err := config.Home()
	if err != nil {
		return line
	}
	return strings.ReplaceAll(line, " "+home+"/", " ~/")
}

// write keeps a file's mode. Nil removes the file.
func (in Installer) write(path string, data []byte) error {
	if data == nil {
		in.announce("Removing", path)
		return os.Remove(path)
	}
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	in.announce("Writing", path)
	return replace(path, data, mode)
}

// announce names a file that changes, unless a brief question just did.
func (in Installer) announce(verb, path string) {
	if !in.Brief || in.Unattended {
		in.Say("%s %s.", verb, path)
	}
}

// masked hides credentials in the lines around a change, since output may be logged.
func masked(diff string) []byte {
	text := []byte(diff)
	for _, s := range slices.Backward(secrets.Find(diff)) {
		text = slices.Replace(text, s.Start, s.End, []byte("⟦masked⟧")...)
	}
	return text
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
	err = errors.Join(err, f.Chmod(mode), f.Sync(), f.Close())
	if err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}
	return nil
}
