package codex

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/codex/appserver"
	"approvalbot/test/kit"
)

func TestCheckMode(t *testing.T) {
	home := t.TempDir()
	for text, want := range map[string]string{
		``:                                   "can default to auto_review",
		`approvals_reviewer = "user"`:        "let it ask",
		`approval_policy = "never"`:          "never asks",
		`approvals_reviewer = "auto_review"`: "a model answers",
		"approval_policy = { granular = {} }\nsandbox_mode = \"danger-full-access\"": "full access",
	} {
		if err := os.WriteFile(filepath.Join(home, "config.toml"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := checkMode(readLayers(home), true, false).Message; !strings.Contains(got, want) {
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
		got := checkTrust(appserver.Listing{Hooks: c.hooks}, c.err)
		if got.Status != c.status || !strings.Contains(got.Message, c.message) {
			t.Errorf("got %v, want %s with %q", got, c.status, c.message)
		}
	}
}

func TestTheReviewerComesAfterAHook(t *testing.T) {
	if got := checkMode(layers{{Reviewer: "auto_review"}}, false, false); got.Status != agent.OK {
		t.Errorf("without attaching: got %v, want ok", got)
	}
}

func TestOnlyATrustedProjectSwitchesHooksOff(t *testing.T) {
	home := t.TempDir()
	project := t.TempDir()
	t.Chdir(project)
	kit.Write(filepath.Join(project, ".codex", "config.toml"), "[features]\nhooks = false")
	for user, want := range map[string]string{
		"":            "<nil>",
		"a = 1\nb = ": "line 2 is not valid TOML",
		fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"", project): "remove it from " + project,
	} {
		kit.Write(filepath.Join(home, "config.toml"), user)
		kit.Contains(t, fmt.Sprint(readLayers(home).checkSwitches()), want)
	}
}
