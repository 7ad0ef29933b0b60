package claude

import (
	"context"
	"fmt"
	"path/filepath"

	"approvalbot/internal/config"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/hookfile"
	"approvalbot/internal/providers/hookjson"
	"approvalbot/internal/providers/userfile"
)

func (in installation) Examine(ctx context.Context, exam agent.Exam) []agent.Finding {
	settings := readLayers(in.Home(exam.Settings), managedDir())
	file := in.file(exam.Settings)
	file.InheritedDataDir = settings.dataDir()
	return append(checkHooks(ctx, exam, file, settings), checkMode(settings, in.Guarded(exam.Settings)))
}

func checkHooks(ctx context.Context, exam agent.Exam, file hookfile.File, settings layers) []agent.Finding {
	if managed, found := settings.managedHooks(file); found {
		return checkManagedHooks(ctx, exam, managed, file, settings)
	}
	entries, err := file.Entries()
	if err == nil {
		err = checkLoaded(ctx, file, settings)
	}
	switch {
	case err != nil:
		return []agent.Finding{agent.Hooks.Finds(agent.Fail, err.Error())}
	case len(settings.plugins()) > 1:
		return []agent.Finding{agent.Hooks.Finds(agent.Fail, "both of our plugins are on, so each prompt makes two cards; run claude plugin uninstall "+plainPlugin)}
	case settings.hasGuardPlugin():
		return append([]agent.Finding{checkPlugin(exam.Machine, file, entries)}, file.ExamineAge(ctx)...)
	case settings.hasPlugin():
		return []agent.Finding{checkPlugin(exam.Machine, file, entries)}
	}
	return file.Examine(ctx, exam, entries)
}

// checkLoaded says why Claude Code would run no hook of the user's, however sound.
func checkLoaded(ctx context.Context, file hookfile.File, settings layers) error {
	if err := settings.checkSwitches(); err != nil {
		return err
	}
	return checkValid(ctx, file)
}

func checkPlugin(m agent.Machine, file hookfile.File, entries hookfile.Entries) agent.Finding {
	if entries.Has(hookjson.PermissionRequest) || file.HasGuard(entries) {
		return agent.Hooks.Finds(agent.Fail, "both the plugin and "+file.Path+" have our hooks, so each prompt makes two cards; run approvalbot uninstall claude")
	}
	if !userfile.Runs("approvalbot", m.Program) {
		return agent.Hooks.Finds(agent.Fail, "the plugin runs the approvalbot on PATH, which is missing or is not this program; put "+filepath.Dir(m.Program)+" first on PATH")
	}
	dir, _ := config.DataDir(file.InheritedDataDir) // one that cannot be found is not ours
	if dir != m.Settings.DataDir {
		return agent.Hooks.Finds(agent.Fail, fmt.Sprintf("the plugin uses another data directory, %q; give Claude Code BOT_DATA_DIR=%s", dir, m.Settings.DataDir))
	}
	return agent.Hooks.Finds(agent.OK, "the plugin has them, and runs the approvalbot on PATH")
}
