package agents

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// locations are the agents' executables below node_modules, by the name that each has on a Machine.
var locations = map[string]string{
	"claude":    "@anthropic-ai/claude-code-PLATFORM/claude",
	"codex":     "@openai/codex-PLATFORM/vendor/*/bin/codex",
	"copilot":   "@github/copilot-PLATFORM/copilot",
	"gemini":    "@google/gemini-cli/bundle/gemini.js",
	"opencode":  "opencode-PLATFORM/bin/opencode",
	"opencode2": "@opencode/cli-PLATFORM/bin/opencode",
	"qwen":      "@qwen-code/qwen-code/cli-entry.js",
}

// binaries are the full paths of the installed agents, by name.
type binaries map[string]string

// npmVariables are all that npm inherits: enough to reach a registry, and no tokens.
var npmVariables = []string{
	"PATH", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY",
	"NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR",
	"NPM_CONFIG_REGISTRY", "NPM_CONFIG_CAFILE",
}

// startDir is read before any test can change directory.
var startDir, errStartDir = os.Getwd()

// install fetches the pinned agents unless this lock file's are already cached.
var install = sync.OnceValues(func() (binaries, error) {
	repo, err := moduleRoot()
	if err != nil {
		return nil, err
	}
	pins := filepath.Join(repo, "testdata", "agents")
	lockFile, err := os.ReadFile(filepath.Join(pins, "package-lock.json"))
	if err != nil {
		return nil, err
	}
	cache := filepath.Join(repo, ".cache", "agents")
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return nil, err
	}

	// Packages are tested in parallel processes; one installs while the rest wait.
	lock, err := os.Create(filepath.Join(cache, "lock"))
	if err != nil {
		return nil, err
	}
	defer func() { _ = lock.Close() }()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return nil, fmt.Errorf("locking %s: %w", lock.Name(), err)
	}

	sum := sha256.Sum256(lockFile)
	dir := filepath.Join(cache, fmt.Sprintf("%s-%s-%x", runtime.GOOS, runtime.GOARCH, sum[:8]))
	if _, err := os.Stat(dir); err != nil {
		if err := npmInstall(pins, dir); err != nil {
			return nil, err
		}
	}
	return findBinaries(dir)
})

func moduleRoot() (string, error) {
	if errStartDir != nil {
		return "", errStartDir
	}
	for dir := startDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir, nil
		}
	}
	return "", fmt.Errorf("no go.mod above %s; run the tests inside the repository", startDir)
}

// npmInstall creates dir only once the installation in it is complete.
func npmInstall(pins, dir string) error {
	npm, err := exec.LookPath("npm")
	if err != nil {
		return errors.New("npm is not on PATH; install Node.js, or skip these tests with -short")
	}
	staging := dir + ".partial"
	if err := os.RemoveAll(staging); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(staging) }()
	project := filepath.Join(staging, "project")
	if err := os.CopyFS(project, os.DirFS(pins)); err != nil {
		return err
	}

	// "npm ci" would refuse the lock file, which lacks some builds for other platforms.
	cmd := exec.Command(npm, "install", "--no-save", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier")
	cmd.Dir = project
	cmd.Env = []string{"HOME=" + staging}
	for _, entry := range os.Environ() {
		if key, _, _ := strings.Cut(entry, "="); slices.Contains(npmVariables, strings.ToUpper(key)) {
			cmd.Env = append(cmd.Env, entry)
		}
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("npm install: %w\n%s", err, out)
	}
	// The binaries are optional dependencies, which npm drops silently if a download fails.
	if _, err := findBinaries(project); err != nil {
		return err
	}
	return os.Rename(project, dir)
}

func findBinaries(dir string) (binaries, error) {
	platform := runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	modules := os.DirFS(filepath.Join(dir, "node_modules"))
	found := make(binaries)
	for name, pattern := range locations {
		matches, _ := fs.Glob(modules, strings.ReplaceAll(pattern, "PLATFORM", platform))
		if len(matches) != 1 {
			return nil, fmt.Errorf("%s lacks %s for %s; remove .cache/agents and try again", dir, name, platform)
		}
		found[name] = filepath.Join(dir, "node_modules", matches[0])
	}
	return found, nil
}

// sharedCache returns a folder that outlives the test, for an agent that unpacks itself on first use.
func (m *Machine) sharedCache() string {
	m.t.Helper()
	repo, err := moduleRoot()
	m.must(err)
	dir := filepath.Join(repo, ".cache", "agents", "unpacked")
	m.must(os.MkdirAll(dir, 0o700))
	return dir
}
