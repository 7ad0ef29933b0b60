package kit

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Release returns the program as it was at a commit, built once into the cache
// directory. It skips the test if this checkout lacks that commit.
func Release(t testing.TB, commit string) string {
	path := filepath.Join(Root(), ".cache", "bin", "approvalbot-"+commit)
	if Exists(path) {
		return path
	}
	Slow(t, "builds an earlier release")
	if exec.Command("git", "-C", Root(), "cat-file", "-e", commit+"^{commit}").Run() != nil {
		t.Skipf("the commit %s is not in this checkout; fetch the whole history to test against that release", commit)
	}
	source := TempDir(t)
	archive := filepath.Join(source, "source.tar")
	built := path + "." + filepath.Base(source) // so that a build that is cut short is never used
	for _, args := range [][]string{
		{"git", "-C", Root(), "archive", "-o", archive, commit},
		{"tar", "-xf", archive},
		{"go", "build", "-buildvcs=false", "-o", built, "./cmd/approvalbot"},
	} {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir = source
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", args, err, output)
		}
	}
	Check(os.Rename(built, path))
	return path
}
