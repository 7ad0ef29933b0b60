package claude

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"approvalbot/internal/config"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/hookfile"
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
		Path:   filepath.Join(in.Home(settings), "settings.json"),
		Events: Events,
		Newer:  []string{"PostToolUseFailure", "PostToolBatch", "StopFailure", "Interrupt"},
		Since:  hookfile.Version{2, 1, 358},
	}
}

func (in installation) InUse(settings config.Settings) bool {
	file := in.file(settings)
	entries, _ := file.Entries()
	return len(entries) > 0 || readUserSettings(file.Path).hasPlugin()
}

func (in installation) Install(ctx context.Context, m agent.Machine, editor agent.Editor) error {
	if _, err := in.file(m.Settings).Install(ctx, m, editor); err != nil {
		return err
	}
	editor.Say("A fresh Claude Code starts in auto mode, which rarely asks. To get prompts, run: claude --permission-mode default")
	return nil
}

func (in installation) Uninstall(ctx context.Context, m agent.Machine, editor agent.Editor) error {
	_, err := in.file(m.Settings).Uninstall(ctx, editor)
	return err
}
