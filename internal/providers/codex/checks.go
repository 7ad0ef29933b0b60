package codex

import (
	"cmp"
	"context"
	"os"
	"slices"

	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/codex/appserver"
	"approvalbot/internal/providers/hookjson"
)

const trustCheck agent.Check = "trust"

func (in installation) Examine(ctx context.Context, exam agent.Exam) []agent.Finding {
	home := in.Home(exam.Settings)
	settings := readLayers(home)
	findings := checkHooks(ctx, exam, home, settings)
	findings = append(findings, readManagedGuard(requirementsPath).examine(ctx, exam, hooksFile(home))...)
	return append(findings, checkMode(settings, exam.Settings.CodexAttach, in.Guarded(exam.Settings)))
}

func checkHooks(ctx context.Context, exam agent.Exam, home string, settings layers) []agent.Finding {
	file := hooksFile(home)
	entries, err := file.Entries()
	if err == nil {
		err = settings.checkSwitches()
	}
	if err != nil {
		return []agent.Finding{agent.Hooks.Finds(agent.Fail, err.Error())}
	}
	findings := file.Examine(ctx, exam, entries)
	if entries[hookjson.PermissionRequest].IsOurs(file.Agent) {
		here, _ := os.Getwd() // a directory that is gone has no settings
		findings = append(findings, checkTrust(ourHooks(ctx, home, cmp.Or(here, anywhere))))
	}
	return findings
}

// checkTrust judges the answer of ourHooks.
func checkTrust(listing appserver.Listing, err error) agent.Finding {
	hooks := listing.Hooks
	switch {
	case err != nil:
		return trustCheck.Finds(agent.Warn, err.Error()+", so trust is not known; start codex, and look under /hooks")
	case len(hooks) == 0:
		return trustCheck.Finds(agent.Fail, notLoaded(listing))
	case slices.ContainsFunc(hooks, func(h appserver.Hook) bool { return !h.Enabled }):
		return trustCheck.Finds(agent.Fail, "one of our hooks is switched off; start codex, and switch it on under /hooks")
	case slices.ContainsFunc(hooks, untrusted):
		return trustCheck.Finds(agent.Fail, "Codex does not trust our hooks as they stand, and skips them; run approvalbot install codex, or review them with /hooks")
	}
	return trustCheck.Finds(agent.OK, "Codex trusts our hooks")
}
