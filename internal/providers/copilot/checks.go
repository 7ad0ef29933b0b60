package copilot

import (
	"context"
	"fmt"

	"approvalbot/internal/providers/agent"
)

// The checks that are particular to Copilot.
const (
	experimentalCheck agent.Check = "experimental" // it loads extensions
	consentCheck      agent.Check = "consent"      // ours may see its prompts
)

func (in installation) Examine(_ context.Context, exam agent.Exam) []agent.Finding {
	findings := []agent.Finding{in.extension(exam.Settings).Examine(exam)}
	if !in.InUse(exam.Settings) {
		return findings
	}
	home := in.Home(exam.Settings)
	s, err := readSettings(home)
	if err != nil {
		return append(findings, experimentalCheck.Finds(agent.Fail, err.Error()))
	}
	return append(findings, checkExperimental(s), checkConsent(home), checkMode(s))
}

func checkExperimental(s userSettings) agent.Finding {
	if !s.Experimental {
		return experimentalCheck.Finds(agent.Fail, "experimental mode is off in "+s.path+", so Copilot skips the extension; run copilot --experimental once")
	}
	return experimentalCheck.Finds(agent.OK, "it is on, so Copilot loads extensions")
}

func checkConsent(home string) agent.Finding {
	count, err := countConsents(home)
	switch {
	case err != nil:
		return consentCheck.Finds(agent.Warn, err.Error())
	case count == 0:
		return consentCheck.Finds(agent.Warn, `no project has saved its consent to the extension; start Copilot in one, and choose "always allow" when it asks`)
	}
	projects := fmt.Sprint(count, " projects")
	if count == 1 {
		projects = "1 project"
	}
	return consentCheck.Finds(agent.OK, "saved for "+projects+"; Copilot asks in any other")
}

func checkMode(s userSettings) agent.Finding {
	if s.Mode == "assisted" || s.Mode == "allow-all" {
		return agent.Mode.Finds(agent.Warn, "Copilot starts in "+s.Mode+` mode, which rarely or never asks, and it cannot be guarded; set defaultPermissionMode to "manual" in `+s.path)
	}
	return agent.Mode.Finds(agent.OK, "its settings let it ask")
}
