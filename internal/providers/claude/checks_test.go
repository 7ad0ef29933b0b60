package claude

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"approvalbot/internal/providers/agent"
)

func TestExamineReadsTheUsersSettings(t *testing.T) {
	const plugin = `"enabledPlugins":{"approvalbot@approvalbot":true}`
	const hook = `"hooks":{"PermissionRequest":[{"hooks":[{"command":"approvalbot hook claude"}]}]}`
	home := t.TempDir()
	t.Setenv("CLAUDE_CONFIG_DIR", home)
	t.Setenv("PATH", home)
	for _, c := range []struct{ members, hooks, mode string }{
		{``, "there is no hook of ours", "starts in auto mode"},
		{`"disableAllHooks":true,"permissions":{"defaultMode":"dontAsk"}`, "disableAllHooks is set", "starts in dontAsk mode"},
		{plugin + `,"permissions":{"defaultMode":"default"}`, "which is missing", "let it ask"},
		{plugin + "," + hook, "two cards", "starts in auto mode"},
		{`,`, "not valid JSON", "starts in auto mode"},
	} {
		if err := os.WriteFile(filepath.Join(home, "settings.json"), []byte("\uFEFF{"+c.members+"}"), 0o600); err != nil {
			t.Fatal(err)
		}
		got := installation{}.Examine(t.Context(), agent.Exam{})
		if len(got) != 2 || !strings.Contains(got[0].Message, c.hooks) || !strings.Contains(got[1].Message, c.mode) {
			t.Errorf("%s: got %v, want %q and %q", c.members, got, c.hooks, c.mode)
		}
	}
}
