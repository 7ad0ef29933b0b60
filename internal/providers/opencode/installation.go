package opencode

import (
	"cmp"
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"approvalbot/internal/config"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/ownfile"
	"approvalbot/internal/providers/userfile"
)

//go:embed plugin.js
var plugin string

// The plugin has one of these lines.
const (
	guardOff = "\nconst guarded = false;"
	guardOn  = "\nconst guarded = true;"
)

// installation is our plugin in OpenCode's own folder.
type installation struct{}

func (installation) HomeVariable() string { return "XDG_CONFIG_HOME" }

func (in installation) Home(config.Settings) string {
	home, _ := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv(in.HomeVariable()), filepath.Join(home, ".config")), "opencode")
}

func (in installation) file(settings config.Settings) ownfile.File {
	path := filepath.Join(in.Home(settings), "plugins", "approvalbot.js")
	return ownfile.File{Agent: Provider.Name, Title: "the plugin for OpenCode", Path: path, Source: plugin}
}

// fileFor is file, with the guard on if it is wanted.
func (in installation) fileFor(settings config.Settings, guard agent.GuardChoice) ownfile.File {
	file := in.file(settings)
	if guard.Wanted(in.Guarded(settings)) {
		file.Source = strings.Replace(plugin, guardOff, guardOn, 1)
	}
	return file
}

func (in installation) InUse(settings config.Settings) bool { return in.file(settings).InUse() }

func (in installation) Guarded(settings config.Settings) bool {
	data, _ := userfile.Read(in.file(settings).Path) // OpenCode cannot read it either
	return in.InUse(settings) && strings.Contains(string(data), guardOn)
}

func (in installation) Install(ctx context.Context, m agent.Machine, editor agent.Editor) error {
	if err := in.fileFor(m.Settings, m.Guard).Install(ctx, m, editor); err != nil {
		return err
	}
	editor.Explain("Restart any OpenCode 1 that is running. OpenCode 2 loads the plugin by itself.")
	if mode := checkMode(in.Home(m.Settings)); mode.Status != agent.OK && !in.Guarded(m.Settings) {
		editor.Explain("%s.", mode.Message)
	}
	return nil
}

func (in installation) Uninstall(ctx context.Context, m agent.Machine, editor agent.Editor) error {
	return in.file(m.Settings).Uninstall(ctx, editor)
}

func (in installation) Examine(_ context.Context, exam agent.Exam) []agent.Finding {
	hooks := in.fileFor(exam.Settings, agent.GuardAsIs).Examine(exam)
	switch {
	case !in.InUse(exam.Settings):
		return []agent.Finding{hooks}
	case in.Guarded(exam.Settings):
		return []agent.Finding{hooks, checkGuard(hooks)}
	}
	return []agent.Finding{hooks, checkMode(in.Home(exam.Settings))}
}

// checkGuard trusts only the very plugin that we would write, since OpenCode silently skips one that does not load.
func checkGuard(hooks agent.Finding) agent.Finding {
	switch {
	case hooks.Status != agent.OK:
		return agent.GuardCheck.Finds(agent.Fail, "the guard is installed, but may not fire, since its plugin is not as this program writes it; run approvalbot install opencode")
	case slices.Contains([]string{"1", "true"}, strings.ToLower(os.Getenv("OPENCODE_PURE"))):
		return agent.GuardCheck.Finds(agent.Fail, "the guard is installed, but OPENCODE_PURE makes OpenCode 1 skip every plugin; unset it")
	}
	return agent.GuardCheck.Finds(agent.OK, "guarded in every permission mode")
}
