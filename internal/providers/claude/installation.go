package claude

import (
	"cmp"
	"context"
	"fmt"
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
		Strict: []string{hookjson.PermissionRequest, hookjson.PreToolUse},

		GuardEvents:  []string{configChange},
		AppealEvents: []string{hookjson.PermissionDenied},
	}
}

// userSettings are those that hold in every project.
func (in installation) userSettings(settings config.Settings) layers {
	return layers{readLayer(in.file(settings).Path, userScope)}
}

func (in installation) managedFile(settings config.Settings) (hookfile.File, bool) {
	return readLayersOf(in.Home(settings), managedDir(), nil).managedHooks(in.file(settings))
}

func (in installation) InUse(settings config.Settings) bool {
	entries, _ := in.file(settings).Entries()
	_, isManaged := in.managedFile(settings)
	return len(entries) > 0 || isManaged || in.userSettings(settings).hasPlugin()
}

func (in installation) Guarded(settings config.Settings) bool {
	user := in.file(settings)
	all := readLayers(in.Home(settings), managedDir())
	managed, isManaged := all.managedHooks(user)
	return isManaged && managed.Guarded() || user.Guarded() || all.hasGuardPlugin()
}

func (in installation) Install(ctx context.Context, m agent.Machine, editor agent.Editor) error {
	file := in.file(m.Settings)
	user := in.userSettings(m.Settings)
	const swap = "%w, since a plugin has our hooks; run claude plugin uninstall %s, and then claude plugin install %s"
	managed, isManaged := in.managedFile(m.Settings)
	switch {
	case isManaged && m.Guard.Wanted(managed.Guarded()) != managed.Guarded():
		return fmt.Errorf("%w, since %s has our hooks; ask your administrator", agent.ErrUnguardable, managed.Path)
	case isManaged:
		editor.Say("%s has our hooks, so there is nothing to add.", managed.Path)
		return nil
	case user.hasGuardPlugin() && m.Guard == agent.GuardOff:
		return fmt.Errorf(swap, agent.ErrUnguardable, guardPlugin, plainPlugin)
	case user.hasGuardPlugin():
		editor.Say("The plugin %s has our hooks and the guard, so there is nothing to add.", guardPlugin)
		return nil
	case user.hasPlugin() && m.Guard == agent.GuardOn:
		return fmt.Errorf(swap, agent.ErrUnguardable, plainPlugin, guardPlugin)
	}
	if _, err := file.Install(ctx, m, editor); err != nil {
		return err
	}
	if err := markGuard(file); err != nil {
		return err
	}
	settings := readLayers(in.Home(m.Settings), managedDir())
	if err := checkLoaded(ctx, file, settings); err != nil {
		editor.Say("No card will come yet: %v.", err)
	}
	if mode := checkMode(settings, file.Guarded()); mode.Status != agent.OK {
		editor.Explain("%s.", mode.Message)
	}
	return nil
}

func (in installation) Uninstall(ctx context.Context, m agent.Machine, editor agent.Editor) error {
	file := in.file(m.Settings)
	for _, plugin := range in.userSettings(m.Settings).plugins() {
		editor.Say("The plugin stays. To remove it, run: claude plugin uninstall %s", plugin)
	}
	if managed, found := in.managedFile(m.Settings); found {
		editor.Say("The hooks in %s stay. Only your administrator can remove them.", managed.Path)
	}
	if _, err := file.Uninstall(ctx, editor); err != nil {
		return err
	}
	return markGuard(file)
}
