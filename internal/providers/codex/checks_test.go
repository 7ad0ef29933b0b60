package codex

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/codex/appserver"
)

func TestCheckMode(t *testing.T) {
	home := t.TempDir()
	for text, want := range map[string]string{
		``:                                   "let it ask",
		`approvals_reviewer = "user"`:        "let it ask",
		`approval_policy = "never"`:          "never asks",
		`approvals_reviewer = "auto_review"`: "a model reviews",
		"approval_policy = { granular = {} }\nsandbox_mode = \"danger-full-access\"": "full access",
	} {
		if err := os.WriteFile(filepath.Join(home, "config.toml"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := checkMode(readUserConfig(home)).Message; !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestCheckTrust(t *testing.T) {
	sound := appserver.Hook{Enabled: true, Trust: "trusted"}
	for _, c := range []struct {
		hooks   []appserver.Hook
		err     error
		status  agent.Status
		message string
	}{
		{hooks: []appserver.Hook{sound}, status: agent.OK, message: "trusts our hooks"},
		{hooks: []appserver.Hook{sound, {Enabled: true}}, status: agent.Fail, message: "does not trust"},
		{hooks: []appserver.Hook{sound, {Trust: "trusted"}}, status: agent.Fail, message: "switched off"},
		{status: agent.Fail, message: "has not loaded"},
		{err: errors.New("no codex"), status: agent.Warn, message: "trust is not known"},
	} {
		got := checkTrust(c.hooks, c.err)
		if got.Status != c.status || !strings.Contains(got.Message, c.message) {
			t.Errorf("got %v, want %s with %q", got, c.status, c.message)
		}
	}
}
