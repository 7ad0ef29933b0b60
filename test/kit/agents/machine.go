// Package agents runs the real coding agents against a scripted model
// on loopback, so that tests meet the agents' own prompts, hooks and terminals.
//
// A test makes a [Machine], registers the model's tool calls with
// [Machine.Script], and hands the resulting prompt to a headless [Run] or a
// [TUI]. The agents see only a scratch home and project, and need no account.
//
// The versions pinned in testdata/agents are installed into .cache/agents on
// first use, which needs npm and its registry. Terminals need tmux. Under
// "go test -short", tests that call [New] are skipped.
package agents

import (
	"encoding/json"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	// patience bounds every wait. It is long because test machines are often busy.
	patience     = 90 * time.Second
	pollInterval = 50 * time.Millisecond

	// deadProxy is the discard port, which refuses what an agent sends beyond loopback.
	deadProxy = "http://127.0.0.1:9"
)

// A Machine is one user's computer with every agent on its PATH. Its methods fail
// the test instead of returning errors, so call them from the test's goroutine.
type Machine struct {
	// Home and Project have mode 0700 and short paths without symlinks.
	// Project is a git repository that the agents trust.
	Home, Project string

	t     testing.TB
	root  string
	env   []string
	model *model
	// modelURL is the scripted model's address, with no path.
	modelURL string
}

// New sets up a Machine. When the test ends, so does every process that the
// Machine started, and its directories are removed.
func New(t testing.TB) *Machine {
	t.Helper()
	if testing.Short() {
		t.Skip("runs the real agents; drop -short to include it")
	}
	installed, err := install()
	if err != nil {
		t.Fatalf("installing the agents: %v", err)
	}

	root := scratchDir(t)
	m := &Machine{
		Home:    filepath.Join(root, "home"),
		Project: filepath.Join(root, "shop"),
		t:       t,
		root:    root,
		model:   new(model),
	}
	tmp := filepath.Join(root, "tmp")
	for _, dir := range []string{m.Home, m.Project, m.CodexHome(), m.bin(), tmp} {
		m.must(os.Mkdir(dir, 0o700))
	}
	for name, path := range installed {
		m.must(os.Symlink(path, m.agent(name)))
	}
	for _, tool := range []string{"node", "npm"} { // for some agents, and the projects' tasks
		path, err := exec.LookPath(tool)
		m.must(err)
		m.must(os.Symlink(path, filepath.Join(m.bin(), tool)))
	}

	server := httptest.NewServer(m.model.handler())
	m.modelURL = server.URL
	t.Cleanup(server.Close)
	t.Cleanup(m.endCodexDaemon)

	m.env = []string{
		"HOME=" + m.Home,
		// Codex refuses to set up its helpers in a home below TMPDIR, so TMPDIR is a sibling.
		"TMPDIR=" + tmp,
		"PATH=" + m.bin() + ":/usr/bin:/bin:/usr/sbin:/sbin",
		"SHELL=/bin/bash",
		"TERM=xterm-256color",
		"LANG=C.UTF-8",
		"HTTP_PROXY=" + deadProxy,
		"HTTPS_PROXY=" + deadProxy,
		"NO_PROXY=127.0.0.1",
	}
	m.setUpClaude(m.modelURL)
	m.setUpCodex(m.modelURL)
	if out, err := m.command("git", "init", "--quiet").CombinedOutput(); err != nil {
		t.Fatalf("git init: %v\n%s", err, out)
	}
	return m
}

// Env returns the whole environment that the agents get.
func (m *Machine) Env() []string { return slices.Clone(m.env) }

// Setenv sets a variable for whatever starts afterwards. Codex's shared daemon
// keeps the environment of the terminal that started it.
func (m *Machine) Setenv(key, value string) {
	m.env = slices.DeleteFunc(m.env, func(entry string) bool { return strings.HasPrefix(entry, key+"=") })
	m.env = append(m.env, key+"="+value)
}

// scratchDir avoids t.TempDir, whose paths are too long to hold Unix sockets.
func scratchDir(t testing.TB) string {
	t.Helper()
	base, err := filepath.EvalSymlinks("/tmp")
	if err != nil {
		t.Fatal(err)
	}
	dir, err := os.MkdirTemp(base, "ab")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		// A process that was just killed may still finish one write.
		if !eventually(func() bool { err = os.RemoveAll(dir); return err == nil }) {
			t.Errorf("removing the scratch directory: %v", err)
		}
	})
	return dir
}

func (m *Machine) bin() string { return filepath.Join(m.root, "bin") }

// agent returns an absolute path, so that an agent on the test's own PATH never runs.
func (m *Machine) agent(name string) string { return filepath.Join(m.bin(), name) }

func (m *Machine) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = m.Project
	cmd.Env = m.Env()
	return cmd
}

func (m *Machine) writeFile(path, content string) {
	m.t.Helper()
	m.must(os.MkdirAll(filepath.Dir(path), 0o700))
	m.must(os.WriteFile(path, []byte(content), 0o600))
}

func (m *Machine) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

// eventually reports whether done became true within patience.
func eventually(done func() bool) bool {
	for deadline := time.Now().Add(patience); !done(); time.Sleep(pollInterval) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// toJSON encodes this package's own values, for which encoding cannot fail.
func toJSON(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}
