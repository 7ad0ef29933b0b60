package doctor

import (
	"cmp"
	"context"
	"slices"

	"approvalbot/internal/admin/install"
	"approvalbot/internal/providers/agent"
)

func (e *exam) agents(ctx context.Context) {
	if err := install.CheckHomes(e.settings); err != nil {
		e.add("hooks", agent.Fail, err.Error())
		return
	}
	against := agent.Exam{
		Machine:     agent.Machine{Program: e.program, Settings: e.settings},
		TimeoutSecs: cmp.Or(e.daemon.TimeoutSecs, e.settings.Timeout.Seconds()),
		Absent:      agent.Fail,
	}
	for _, a := range install.Agents() {
		if a.Installation.InUse(e.settings) {
			against.Absent = agent.Warn
		}
	}
	for _, a := range install.Agents() {
		for _, finding := range examineAgent(ctx, a, against) {
			e.add(a.Name+"_"+string(finding.Check), finding.Status, finding.Message)
		}
	}
}

func examineAgent(ctx context.Context, a agent.Agent, against agent.Exam) []agent.Finding {
	if !install.Found(a, against.Settings) {
		return []agent.Finding{agent.Hooks.Finds(agent.Skip, a.Title+" was not found")}
	}
	findings := a.Installation.Examine(ctx, against)
	if slices.ContainsFunc(findings, func(f agent.Finding) bool { return f.Check == agent.GuardCheck }) {
		return findings
	}
	return append(findings, checkGuard(a, against, findings))
}

// checkGuard counts every failure among an agent's findings against its guard.
func checkGuard(a agent.Agent, against agent.Exam, findings []agent.Finding) agent.Finding {
	guardable, ok := a.Installation.(agent.Guardable)
	failed := slices.IndexFunc(findings, func(f agent.Finding) bool { return f.Status == agent.Fail })
	switch {
	case !ok:
		return agent.GuardCheck.Finds(agent.Skip, "not guarded, and it cannot be")
	case !guardable.Guarded(against.Settings):
		return agent.GuardCheck.Finds(agent.Skip, "not guarded; to turn the guard on, run approvalbot install "+a.Name+" --guard")
	case failed >= 0:
		return agent.GuardCheck.Finds(agent.Fail, "the guard is installed, but may not fire; repair "+a.Name+"_"+string(findings[failed].Check))
	}
	return agent.GuardCheck.Finds(agent.OK, "guarded in every permission mode")
}
