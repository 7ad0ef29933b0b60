package claude

import (
	"cmp"
	"slices"

	"github.com/tailscale/hujson"

	"approvalbot/internal/config"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/hookfile"
	"approvalbot/internal/providers/userfile"
)

// modeProblem says why sessions would start in a mode that does not ask, or is "".
// The layer is the one that sets the mode, or else the user's.
func (all layers) modeProblem() (problem string, where layer) {
	where = all.deciding(func(l layer) bool { return l.Permissions.Mode != "" })
	if where.path == "" {
		where = all[0]
	}
	mode := cmp.Or(where.Permissions.Mode, "auto")
	if !slices.Contains([]string{"auto", "dontAsk", "bypassPermissions"}, mode) {
		return "", where
	}
	return "Claude Code starts in " + mode + " mode, which rarely or never asks", where
}

func checkMode(settings layers) agent.Finding {
	problem, where := settings.modeProblem()
	if problem == "" {
		return agent.Mode.Finds(agent.OK, "its settings let it ask")
	}
	return agent.Mode.Finds(agent.Warn, problem+`; run claude --permission-mode default, or set permissions.defaultMode to "default" in `+where.path)
}

func (in installation) ModeFixes(settings config.Settings) []agent.ModeFix {
	return modeFixes(readLayers(in.Home(settings), managedDir()))
}

// modeFixes leaves a project's files out, since setup is for every project.
func modeFixes(settings layers) []agent.ModeFix {
	settings = slices.DeleteFunc(settings, func(l layer) bool { return l.scope == projectScope || l.scope == localScope })
	problem, where := settings.modeProblem()
	if problem == "" {
		return nil
	}
	const setting = `permissions.defaultMode to "default" in `
	if where.scope == managedScope {
		return []agent.ModeFix{{Problem: problem, Remedy: "Ask your administrator to set " + setting + where.path}}
	}
	return []agent.ModeFix{{Problem: problem, Remedy: "Set " + setting + where.path, Change: askingMode(where.path)}}
}

// askingMode returns the change that sets the default mode, or nil if the file cannot be edited.
func askingMode(path string) *agent.Change {
	before, err := userfile.Read(path)
	if err != nil {
		return nil
	}
	after, err := hookfile.WithSetting(path, before, []string{"permissions", "defaultMode"}, hujson.String("default"))
	if err != nil {
		return nil
	}
	return &agent.Change{Path: path, Before: before, After: after, Backup: userfile.BackupOf(path, "mode")}
}
