package claude

import (
	"path/filepath"
	"testing"

	"approvalbot/internal/config"
	"approvalbot/internal/providers/agent"
	"approvalbot/test/kit"
)

func TestHooksInManagedSettingsCount(t *testing.T) {
	hooks := kit.Read(kit.Root(), "plugin-guard", "hooks", "hooks.json")
	for _, c := range []struct{ user, policy, want string }{
		{user: `{"disableAllHooks":true}`, policy: `{}`, want: "approvalbot"},
		{user: hooks, policy: `{}`, want: "two cards"},
		{user: `{}`, policy: `{"disableAllHooks":true}`, want: "ask your administrator"},
	} {
		home, etc := t.TempDir(), t.TempDir()
		t.Setenv("CLAUDE_CONFIG_DIR", home)
		t.Setenv("PATH", home)
		kit.Write(filepath.Join(home, "settings.json"), c.user)
		kit.Write(filepath.Join(etc, "managed-settings.json"), c.policy)
		dropIn := kit.Write(filepath.Join(etc, "managed-settings.d", "guard.json"), hooks)

		settings := readLayersOf(home, etc, nil)
		user := installation{}.file(config.Settings{})
		managed, _ := settings.managedHooks(user)
		kit.Equal(t, "the file", managed.Path, dropIn)
		kit.Equal(t, "guarded", managed.Guarded(), true)
		message := checkHooks(t.Context(), agent.Exam{}, user, settings)[0].Message
		kit.Contains(t, message, c.want)
		kit.Lacks(t, message, "remove it from that file")
	}
}
