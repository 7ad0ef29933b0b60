package claude

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"approvalbot/internal/config"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/hookfile"
	"approvalbot/internal/providers/hookjson"
)

// installation is our entries in Claude Code's settings.json, or its plugin.
type installation struct{}

func (installation) HomeVariable() string { return "CLAUDE_CONFIG_DIR" }

func (in installation) Home(config.Settings) string {
	home, _ := os.UserHomeDir()
	return filepath.Clean(cmp.Or(os.Getenv(in.HomeVariable()), filepath.Join(home, ".claude")))
}

func (in installation) file(settings config.Settings) hookfile.File {
	return hookfile.File{
		Agent:  "claude",
		Title:  title,
		Path:   filepath.Join(in.Home(settings), "settings.json"),
		Events: Events,
		Newer:  []string{"PostToolUseFailure", "PostToolBatch", "StopFailure", "Interrupt"},
		Since:  hookfile.Version{2, 1, 358},
		Strict: []string{hookjson.PermissionRequest, "PreToolUse"},
	}
}

func (in installation) InUse(settings config.Settings) bool {
	file := in.file(settings)
	entries, _ := file.Entries()
	return len(entries) > 0 || isTrue(readLayer(file.Path, userScope).Plugins.Ours)
}

func (in installation) Guarded(settings config.Settings) bool { return in.file(settings).Guarded() }

func (in installation) Install(ctx context.Context, m agent.Machine, editor agent.Editor) error {
	file := in.file(m.Settings)
	if _, err := file.Install(ctx, m, editor); err != nil {
		return err
	}
	settings := readLayers(in.Home(m.Settings), managedDir())
	if err := checkLoaded(ctx, file, settings); err != nil {
		editor.Say("No card will come yet: %v.", err)
	}
	if mode := checkMode(settings); mode.Status != agent.OK {
		editor.Explain("%s.", mode.Message)
	}
	return nil
}

func (in installation) Uninstall(ctx context.Context, m agent.Machine, editor agent.Editor) error {
	file := in.file(m.Settings)
	if isTrue(readLayer(file.Path, userScope).Plugins.Ours) {
		editor.Say("The plugin stays. To remove it, run: claude plugin uninstall approvalbot@approvalbot")
	}
	_, err := file.Uninstall(ctx, editor)
	return err
}
