package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"approvalbot/internal/providers/claude"
	codex "approvalbot/internal/providers/codex/payload"
	"approvalbot/internal/providers/hookjson"
)

// The agents' names, which are also those of their programs.
const (
	Claude = "claude"
	Codex  = "codex"
)

// An Agent is where one agent keeps its hooks.
type Agent struct {
	Name, Title string
	File        string

	events []string
	// An event that an agent does not know stops it at a warning, so the later
	// ones are registered only from a version that was seen to know them.
	later []string
	since []int
}

// Agents returns both agents, installed or not.
func Agents(codexHome string) ([]Agent, error) {
	home, _ := os.UserHomeDir()
	claudeHome := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
	if home == "" && (!filepath.IsAbs(claudeHome) || !filepath.IsAbs(codexHome)) {
		return nil, errors.New("HOME is not set; set it")
	}
	return []Agent{
		{Claude, "Claude Code", filepath.Join(claudeHome, "settings.json"), claude.Events, []string{"PostToolUseFailure", "PostToolBatch", "StopFailure", "Interrupt"}, []int{2, 1, 358}},
		{Codex, "Codex", filepath.Join(codexHome, "hooks.json"), codex.Events, []string{"Interrupt", "SessionEnd"}, []int{0, 177, 3}},
	}, nil
}

// Found reports whether the agent is on PATH or has a directory.
func (a Agent) Found() bool {
	_, err := os.Stat(filepath.Dir(a.File))
	return err == nil || Locate(a.Name) != ""
}

// Entries returns our entries in the agent's file, by event.
func (a Agent) Entries() (map[string]Handler, error) {
	data, err := readFile(a.File)
	if err != nil {
		return nil, err
	}
	_, e, err := a.edited(data, nil, nil)
	return e.found, err
}

// Events returns the events that the installed version is known to have. If no
// version answers, those that are registered already count as known.
func (a Agent) Events(ctx context.Context, registered map[string]Handler) []string {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	said, _ := exec.CommandContext(ctx, a.Name, "--version").Output() // an agent that is absent says nothing
	version := make([]int, 3)
	_, unknown := fmt.Sscanf(string(regexp.MustCompile(`\d+\.\d+\.\d+`).Find(said)), "%d.%d.%d", &version[0], &version[1], &version[2])
	return slices.DeleteFunc(append([]string{hookjson.PermissionRequest}, a.events...), func(event string) bool {
		_, there := registered[event]
		return slices.Contains(a.later, event) && slices.Compare(version, a.since) < 0 && (unknown == nil || !there)
	})
}

func (a Agent) edited(data []byte, events []string, wanted func(string) Handler) ([]byte, edit, error) {
	d, err := parse(a.File, data)
	if err != nil {
		return nil, edit{}, err
	}
	e, err := d.setEntries(a.Name, events, wanted)
	return d.bytes(), e, err
}

// Locate returns the file that a shell would run for a program's name, or "".
func Locate(program string) string {
	if rest, ok := strings.CutPrefix(program, "~/"); ok {
		program = "$HOME/" + rest
	}
	path, err := exec.LookPath(program)
	if err != nil {
		path, _ = exec.LookPath(os.ExpandEnv(program))
	}
	return path
}

// SameFile reports whether two paths lead to one file.
func SameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, _ := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
