// Package kit drives the built binary as its users do: real processes,
// sockets and files, with the stand-in in Telegram's place. Every process gets an
// environment of its own, with a scratch home.
package kit

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// Patience bounds every wait. Only a failing test uses it up.
const Patience = 60 * time.Second

// Root returns the root of the repository.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Dir(filepath.Dir(filepath.Dir(file)))
}

// Must returns value, and panics on an error in a test's own set-up.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Check panics on an error in a test's own set-up.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}

// Testdata returns a file of the testdata directory.
func Testdata(name string) []byte { return Must(os.ReadFile(filepath.Join(Root(), "testdata", name))) }

// Shared returns a file of the test sets that are kept beside the repository, or skips.
func Shared(t testing.TB, name string) []byte {
	data, err := os.ReadFile(filepath.Join(Root(), "..", "shared", name))
	if err != nil {
		t.Skipf("the outside test set %s is not beside this checkout", name)
	}
	return data
}

// Slow skips a test under -short. why says what takes the time.
func Slow(t testing.TB, why string) {
	t.Helper()
	if testing.Short() {
		t.Skipf("%s; drop -short to include it", why)
	}
}

// TempDir returns a private directory whose path has no links and is short enough for a socket.
func TempDir(t testing.TB) string {
	dir := Must(filepath.EvalSymlinks(Must(os.MkdirTemp("/tmp", "ab"))))
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// Sources lists the repository's Go files. Looking at them also makes go test
// notice a change that its cache would miss.
func Sources() (files []string) {
	for _, top := range []string{"cmd", "internal", "test"} {
		Check(filepath.WalkDir(filepath.Join(Root(), top), func(path string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(path, ".go") {
				_, err = os.Stat(path)
				files = append(files, path)
			}
			return err
		}))
	}
	return files
}

// Build builds a package of the repository into its cache directory.
func Build(pkg, name string, flags ...string) string {
	Sources()
	path := filepath.Join(Root(), ".cache", "bin", name)
	cmd := exec.Command("go", slices.Concat([]string{"build", "-buildvcs=false", "-o", path}, flags, []string{pkg})...)
	if !slices.Contains(flags, "-race") {
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	}
	cmd.Dir = Root()
	if output, err := cmd.CombinedOutput(); err != nil {
		panic(string(output) + err.Error())
	}
	return path
}

// Binary returns the program as it is released.
var Binary = sync.OnceValue(func() string { return Build("./cmd/approvalbot", "approvalbot") })

// daemonBinary has the race detector when the tests have.
var daemonBinary = sync.OnceValue(func() string {
	race := debug.BuildSetting{Key: "-race", Value: "true"}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, race) {
		return Build("./cmd/approvalbot", "approvalbot-race", "-race")
	}
	return Binary()
})

// Eventually waits for a condition.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	deadline := time.Now().Add(Patience)
	for !holds() {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// Contains fails the test unless text holds every part.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.2000s", part, text)
		}
	}
}

// spelledByChance matches what a request's code, a hash, a port or the name of a
// temporary folder is likely to hold in some run: a few of their letters and digits.
var spelledByChance = regexp.MustCompile(`^([0-9a-hjkmnp-tv-z]{1,4}|[0-9a-f]{1,6}|[0-9]{1,7})$`)

// Lacks fails the test if text holds any part. One that random text could spell counts only as a whole word.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if holds(text, part) {
			t.Errorf("%q must not be in:\n%.2000s", part, text)
		}
	}
}

func holds(text, part string) bool {
	if spelledByChance.MatchString(part) {
		return regexp.MustCompile(`(^|[^0-9a-z])` + part + `([^0-9a-z]|$)`).MatchString(text)
	}
	return strings.Contains(text, part)
}

// Equal fails the test unless got is want.
func Equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// Exists reports whether a path exists.
func Exists(path ...string) bool {
	_, err := os.Lstat(filepath.Join(path...))
	return err == nil
}

func patient(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	t.Cleanup(cancel)
	return ctx
}

// Write makes an owner-only file, and any directory above it.
func Write(path, text string) string {
	Check(os.MkdirAll(filepath.Dir(path), 0o700))
	Check(os.WriteFile(path, []byte(text), 0o600))
	return path
}

// Read returns a file's text.
func Read(path ...string) string { return string(Must(os.ReadFile(filepath.Join(path...)))) }
