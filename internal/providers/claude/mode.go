package claude

import (
	"cmp"
	"slices"

	"approvalbot/internal/providers/agent"
)

func checkMode(settings layers, guarded bool) agent.Finding {
	where := settings.deciding(func(l layer) bool { return l.Permissions.Mode != "" })
	mode := cmp.Or(where.Permissions.Mode, "auto")
	if slices.Contains([]string{"auto", "dontAsk", "bypassPermissions"}, mode) {
		return agent.RarelyAsks(Provider.Name, "Claude Code starts in "+mode+" mode, which rarely or never asks", guarded)
	}
	return agent.Mode.Finds(agent.OK, "its settings let it ask")
}
