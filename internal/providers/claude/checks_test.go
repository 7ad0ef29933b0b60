package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"approvalbot/internal/providers/agent"
	"approvalbot/test/kit"
)

func TestExamineReadsTheUsersSettings(t *testing.T) {
	const plugin = `"enabledPlugins":{"approvalbot@approvalbot":true}`
	const hook = `"hooks":{"PermissionRequest":[{"hooks":[{"type":"command","command":"approvalbot hook claude"}]}]}`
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

func TestSwitchesInEveryLayer(t *testing.T) {
	const (
		user    = "home/settings.json"
		project = "shop/.claude/settings.json"
		local   = "shop/.claude/settings.local.json"
		managed = "etc/managed-settings.json"
		dropIn  = "etc/managed-settings.d/20-hooks.json"

		off         = `{"disableAllHooks":true}`
		on          = `{"disableAllHooks":false}`
		managedOnly = `{"allowManagedHooksOnly":true}`
	)
	type files map[string]string
	for _, c := range []struct {
		files   files
		culprit string
	}{
		{files{user: off}, user},
		{files{project: "\uFEFF" + off + "\r\n"}, project},
		{files{user: on, local: off}, local},
		{files{local: on, managed: off}, managed},
		{files{managed: on, dropIn: off}, dropIn},
		{files{user: off, project: on}, user},
		{files{project: off, local: on}, ""},
		{files{managed: managedOnly}, managed},
		{files{user: managedOnly, project: managedOnly, local: managedOnly}, ""},
		{files{managed: `{"strictPluginOnlyCustomization":["hooks"]}`}, managed},
		{files{managed: `{"strictPluginOnlyCustomization":["skills"]}`}, ""},
		{files{user: `{"env":{"CLAUDE_CODE_SIMPLE":"1"}}`}, user},
		{files{local: `{"env":{"CLAUDE_CODE_SAFE_MODE":true}}`}, local},
		{files{user: `{"env":{"CLAUDE_CODE_SIMPLE":"0"}}`}, ""},
	} {
		root := t.TempDir()
		for name, text := range c.files {
			kit.Write(filepath.Join(root, name), text)
		}
		kit.Write(filepath.Join(root, "shop", ".git"), "")
		t.Chdir(filepath.Dir(kit.Write(filepath.Join(root, "shop", "src", "main.go"), "")))
		err := readLayers(filepath.Join(root, "home"), filepath.Join(root, "etc")).checkSwitches()
		if (err == nil) != (c.culprit == "") || !strings.Contains(fmt.Sprint(err), c.culprit) {
			t.Errorf("%v: got %v, want %q named", c.files, err, c.culprit)
		}
	}
}

func TestOnlySomeFaultsCostTheFile(t *testing.T) {
	for fault, want := range map[string]string{
		`hooks.Foo: Unknown hook event "Foo" was ignored.`:                                  "",
		`permissions.allow: Non-string value in allow array was removed`:                    "",
		`model: Expected string, but received number`:                                       "model: Expected string, but received number",
		`hooks: declared outside — nothing is applied until the entry is fixed or removed.`: "hooks: declared outside",
	} {
		kit.Equal(t, fault, fatalFault("Invalid settings\n- /tmp/a/settings.json › "+fault+"\n"), want)
	}
}
