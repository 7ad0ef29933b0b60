package reach_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"approvalbot/internal/inspect/shell"
	"approvalbot/test/kit"
)

// stateOf describes every file under a folder, except git's index, which git status refreshes as a cache.
func stateOf(t *testing.T, folder string) map[string]string {
	state := map[string]string{}
	err := filepath.WalkDir(folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || strings.HasSuffix(name, "/.git/index") {
			return err
		}
		info := kit.Must(entry.Info())
		state[name] = info.Mode().String()
		if !entry.IsDir() {
			state[name] += fmt.Sprint(info.Size(), info.ModTime())
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return state
}

var startedProgram = regexp.MustCompile(`execve\("([^"]+)"`)

// strace tells which programs a command starts.
func TestReadsChangeAndStartNothing(t *testing.T) {
	kit.Slow(t, "it runs real programs")
	if _, err := exec.LookPath("strace"); err != nil {
		t.Skip("strace is not installed")
	}
	root := shop(t)
	home := filepath.Dir(root)
	trace := kit.TempDir(t) + "/trace"
	run := func(t *testing.T, args ...string) {
		cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
		cmd.Dir = root
		cmd.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%q: %v\n%s", args, err, output)
		}
	}
	put(t, home+"/.gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n")
	run(t, "sh", "-c", "git init -q && git add src/a.ts && git commit -qm one && git add src && git commit -qm two")
	before := stateOf(t, home)

	for _, command := range reads {
		t.Run(command, func(t *testing.T) {
			named := []string{"bash"}
			for _, c := range kit.Must(shell.Read(command)).Commands {
				if _, err := exec.LookPath(c.Name); err != nil && c.Name != "cd" {
					t.Skipf("%s is not installed", c.Name)
				}
				named = append(named, c.Name)
			}
			// diff exits with 1 when its files differ.
			run(t, "strace", "-f", "-qq", "-e", "trace=execve", "-o", trace, "bash", "--norc", "-c", command+"\ntest $? -le 1")
			for _, match := range startedProgram.FindAllStringSubmatch(string(kit.Must(os.ReadFile(trace))), -1) {
				if !slices.Contains(named, filepath.Base(match[1])) {
					t.Errorf("it started %s, want only %q", match[1], named)
				}
			}
			if after := stateOf(t, home); !maps.Equal(after, before) {
				t.Errorf("got files %v, want %v", after, before)
			}
		})
	}
}
