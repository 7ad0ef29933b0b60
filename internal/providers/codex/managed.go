package codex

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/pelletier/go-toml/v2"

	"approvalbot/internal/inspect/bom"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/hookfile"
	"approvalbot/internal/providers/userfile"
)

// requirementsPath is where an administrator keeps Codex's policy.
const requirementsPath = "/etc/codex/requirements.toml"

// A managedGuard is our guard in the administrator's policy, if it is there.
type managedGuard struct {
	file    hookfile.File
	entries hookfile.Entries
}

// policyHooks has the same shape in requirements.toml and in hooks.json.
type policyHooks struct {
	Hooks struct {
		PreToolUse []struct {
			Matcher string             `json:"matcher,omitzero"`
			Hooks   []hookfile.Handler `json:"hooks"`
		}
	} `json:"hooks"`
}

// readManagedGuard finds no guard in a policy that cannot be read, since Codex cannot read it either.
func readManagedGuard(path string) managedGuard {
	g := managedGuard{file: hooksFile("")}
	g.file.Path = path
	g.file.Managed = true
	text, _ := userfile.Read(path)
	var policy policyHooks
	if toml.Unmarshal(bom.Trim(text), &policy) != nil {
		return g
	}
	asJSON, _ := json.Marshal(policy) // a failure leaves no entries
	g.entries, _ = g.file.EntriesIn(asJSON)
	return g
}

func (g managedGuard) isOn() bool { return g.file.HasGuard(g.entries) }

// examine returns what is wrong with the guard, if it is on. user is the user's own file.
func (g managedGuard) examine(ctx context.Context, exam agent.Exam, user hookfile.File) []agent.Finding {
	if !g.isOn() {
		return nil
	}
	if user.Guarded() {
		both := "both " + g.file.Path + " and " + user.Path + " have the guard, so a call can make two cards; run approvalbot install codex"
		return []agent.Finding{agent.GuardCheck.Finds(agent.Fail, both)}
	}
	return g.file.ExamineGuardAlone(ctx, exam, g.entries)
}
