package doctor

import (
	"cmp"
	"context"

	"approvalbot/internal/admin/install"
	"approvalbot/internal/providers/agent"
)

func (e *exam) agents(ctx context.Context) {
	if err := install.CheckHomes(e.settings); err != nil {
		e.add("hooks", Fail, err.Error())
		return
	}
	against := agent.Exam{
		Machine:     agent.Machine{Program: e.program, Settings: e.settings},
		TimeoutSecs: cmp.Or(e.daemon.TimeoutSecs, e.settings.Timeout.Seconds()),
		Absent:      Fail,
	}
	for _, a := range install.Agents() {
		if a.Installation.InUse(e.settings) {
			against.Absent = Warn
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
		return []agent.Finding{agent.Hooks.Finds(Skip, a.Title+" was not found")}
	}
	return a.Installation.Examine(ctx, against)
}
