package install

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"approvalbot/internal/admin/prompt"
	"approvalbot/internal/config"
	"approvalbot/internal/providers/agent"
	"approvalbot/test/kit"
)

func TestApply(t *testing.T) {
	in := Installer{Dialog: prompt.New(true)}
	dir := t.TempDir()
	target := kit.Write(filepath.Join(dir, "target"), "old")
	link := filepath.Join(dir, "link")
	kit.Check(os.Chmod(target, 0o640))
	kit.Check(os.Symlink("target", link))
	change := agent.Change{Path: link, Before: []byte("old"), After: []byte("new"), Backup: link + ".backup"}

	kit.Check(in.Apply(t.Context(), change))
	kit.Equal(t, "the link's target", kit.Read(target), "new")
	kit.Equal(t, "its mode", kit.Must(os.Stat(target)).Mode(), fs.FileMode(0o640))
	kit.Equal(t, "the backup", kit.Read(change.Backup), "old")

	change.After = nil
	kit.Contains(t, fmt.Sprint(in.Apply(t.Context(), change)), "changed meanwhile")
	kit.Equal(t, "a file that changed meanwhile", kit.Read(target), "new")

	change.Before = []byte("new")
	kit.Check(in.Apply(t.Context(), change))
	kit.Equal(t, "a removed file exists", kit.Exists(target), false)
}

func TestUnattendedMakesNoOptInChange(t *testing.T) {
	for _, brief := range []bool{false, true} {
		in := Installer{Dialog: prompt.New(true), Brief: brief}
		change := agent.Change{Path: filepath.Join(t.TempDir(), "file"), After: []byte("new"), OptIn: true}
		kit.Equal(t, "error", in.Apply(t.Context(), change), agent.ErrDeclined)
		kit.Equal(t, "the file exists", kit.Exists(change.Path), false)
	}
}

func TestWithoutHomeAnAgentsFolderMustBeNamed(t *testing.T) {
	t.Setenv("HOME", "")
	t.Setenv("PATH", t.TempDir())
	for _, a := range Agents() {
		t.Setenv(a.Installation.HomeVariable(), "")
	}
	dataDir := kit.TempDir(t)
	settings := func() config.Settings { return kit.Must(config.Load(dataDir, nil)) }
	kit.Contains(t, fmt.Sprint(CheckHomes(settings())), "HOME is not set")
	for _, a := range Agents() {
		kit.Contains(t, fmt.Sprint(CheckHome(a, settings())), "HOME is not set")
		t.Setenv(a.Installation.HomeVariable(), t.TempDir())
		kit.Equal(t, a.Name, CheckHome(a, settings()), nil)
		kit.Equal(t, "with the rest absent", CheckHomes(settings()), nil)
	}
}
