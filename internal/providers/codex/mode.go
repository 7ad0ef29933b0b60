package codex

import "approvalbot/internal/providers/agent"

// modeProblem returns the gravest reason why Codex would not ask, or "".
// It minds the reviewer only if we attach, since a hook comes before it.
func (all layers) modeProblem(attaching bool) string {
	policy := all.deciding(func(l layer) bool { return l.policy != "" })
	sandbox := all.deciding(func(l layer) bool { return l.Sandbox != "" })
	review := all.deciding(func(l layer) bool { return l.Reviewer != "" })
	switch {
	case policy.policy == "never":
		return "Codex never asks, by approval_policy in " + policy.path
	case sandbox.Sandbox == "danger-full-access":
		return "Codex rarely asks while it has full access, by sandbox_mode in " + sandbox.path
	case !attaching || review.Reviewer == "user":
		return ""
	case review.Reviewer == "":
		return "Codex's approvals_reviewer can default to auto_review, which answers the prompts of its shared daemon"
	}
	return "a model answers the prompts of Codex's shared daemon, by approvals_reviewer in " + review.path
}

func checkMode(settings layers, attaching, guarded bool) agent.Finding {
	if problem := settings.modeProblem(attaching); problem != "" {
		return agent.RarelyAsks("codex", problem, guarded)
	}
	return agent.Mode.Finds(agent.OK, "its settings let it ask")
}
