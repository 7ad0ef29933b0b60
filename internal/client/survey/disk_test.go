package survey

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"approvalbot/internal/inspect/project"
)

// A layout gives the content of files by their names. "-> x" makes a link to x, and pipe a named pipe.
type layout map[string]string

const pipe = "a named pipe"

// A scratch is a home with a repository, shop, in it.
type scratch string

func newScratch(t testing.TB, files layout) scratch {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", home)
	scratch(home).write(t, layout{"shop/.git/HEAD": "ref: refs/heads/fix/login\n"})
	scratch(home).write(t, files)
	return scratch(home)
}

func (home scratch) at(name string) string { return path.Join(string(home), name) }

// short writes the home as ~.
func (home scratch) short(text string) string { return strings.ReplaceAll(text, string(home), "~") }

func gather(subject project.Subject) project.Context {
	found, _ := Gather(subject).Context().Get()
	return found
}

func (home scratch) ask(command string) project.Context {
	return gather(project.Subject{Directory: home.at("shop"), Command: command})
}

func (home scratch) write(t testing.TB, files layout) {
	t.Helper()
	for name, content := range files {
		if err := create(home.at(name), content); err != nil {
			t.Fatal(err)
		}
	}
}

func create(name, content string) error {
	if err := os.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	if target, ok := strings.CutPrefix(content, "-> "); ok {
		return os.Symlink(target, name)
	}
	if content == pipe {
		return unix.Mkfifo(name, 0o600)
	}
	return os.WriteFile(name, []byte(content), 0o600)
}
