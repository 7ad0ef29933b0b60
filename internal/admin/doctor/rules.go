package doctor

import (
	"fmt"
	"os"

	"approvalbot/internal/config/rules"
	"approvalbot/internal/providers/agent"
)

// checkRules reads the user's rules for the guard, and those of the project that doctor runs in.
func (e *exam) checkRules() {
	here, _ := os.Getwd() // a directory that is gone has no rules
	set := rules.Load(e.settings.DataDir, here)
	for _, err := range set.Wrong {
		e.add("rules", agent.Fail, err.Error())
	}
	for _, rule := range set.Ignored {
		e.add("rules", agent.Warn, fmt.Sprintf("%s line %d: a project's pass counts for nothing; move it to %s in %s", rule.File, rule.Line, rules.UserFile, e.settings.DataDir))
	}
	if len(set.Wrong) == 0 && len(set.Rules) > 0 {
		e.add("rules", agent.OK, fmt.Sprintf("%d for the guard here", len(set.Rules)))
	}
}
