package claude

import (
	"context"
	"slices"

	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/hookfile"
)

func (all layers) managed() layers {
	return slices.DeleteFunc(slices.Clone(all), func(l layer) bool { return l.scope != managedScope })
}

// managedHooks returns the administrator's file that has our entries, if one has. user is the user's own.
func (all layers) managedHooks(user hookfile.File) (file hookfile.File, found bool) {
	file = user
	file.Managed = true
	for _, l := range all.managed() {
		file.Path = l.path
		if entries, _ := file.Entries(); len(entries) > 0 { // Claude Code ignores a file that cannot be read
			return file, true
		}
	}
	return hookfile.File{}, false
}

// checkManagedHooks leaves out the user's switches, which do not reach managed hooks.
func checkManagedHooks(ctx context.Context, exam agent.Exam, managed, user hookfile.File, settings layers) []agent.Finding {
	policy := settings.managed().deciding(func(l layer) bool { return l.HooksOff != nil })
	if isTrue(policy.HooksOff) {
		return []agent.Finding{agent.Hooks.Finds(agent.Fail, policy.forbids("disableAllHooks").Error())}
	}
	own, _ := user.Entries()
	if len(own) > 0 && settings.checkSwitches() == nil {
		return []agent.Finding{agent.Hooks.Finds(agent.Fail, "both "+managed.Path+" and "+user.Path+" have our hooks, so a prompt can make two cards; run approvalbot uninstall claude")}
	}
	entries, _ := managed.Entries() // managedHooks has read them
	return managed.Examine(ctx, exam, entries)
}
