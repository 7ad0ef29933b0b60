package codex

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/codex/appserver"
	"approvalbot/internal/providers/hookjson"
)

const trustCheck agent.Check = "trust"

// userConfig is the part of config.toml that bears on us.
type userConfig struct {
	path     string
	policy   string
	Sandbox  string `toml:"sandbox_mode"`
	Reviewer string `toml:"approvals_reviewer"`
	Features struct {
		Hooks *bool `toml:"hooks"`
	} `toml:"features"`
}

// readUserConfig gives the defaults for a file that cannot be read.
func readUserConfig(home string) userConfig {
	c := userConfig{path: filepath.Join(home, "config.toml")}
	data, _ := os.ReadFile(c.path)
	_ = toml.Unmarshal(data, &c)

	var policy struct { // apart, since it may also be a table
		Name string `toml:"approval_policy"`
	}
	_ = toml.Unmarshal(data, &policy)
	c.policy = policy.Name
	return c
}

func (c userConfig) hooksOff() bool { return c.Features.Hooks != nil && !*c.Features.Hooks }

func (in installation) Examine(ctx context.Context, exam agent.Exam) []agent.Finding {
	home := in.Home(exam.Settings)
	user := readUserConfig(home)
	return append(checkHooks(ctx, exam, home, user), checkMode(user))
}

func checkHooks(ctx context.Context, exam agent.Exam, home string, user userConfig) []agent.Finding {
	file := hooksFile(home)
	entries, err := file.Entries()
	if err != nil {
		return []agent.Finding{agent.Hooks.Finds(agent.Fail, err.Error())}
	}
	if user.hooksOff() {
		return []agent.Finding{agent.Hooks.Finds(agent.Fail, "features.hooks is false; remove it from "+user.path)}
	}
	findings := file.Examine(ctx, exam, entries)
	if entries.Has(hookjson.PermissionRequest) {
		findings = append(findings, checkTrust(ourHooks(ctx, home)))
	}
	return findings
}

// checkTrust judges the answer of ourHooks.
func checkTrust(hooks []appserver.Hook, err error) agent.Finding {
	switch {
	case err != nil:
		return trustCheck.Finds(agent.Warn, err.Error()+", so trust is not known; start codex, and look under /hooks")
	case len(hooks) == 0:
		return trustCheck.Finds(agent.Fail, notLoaded)
	case slices.ContainsFunc(hooks, func(h appserver.Hook) bool { return !h.Enabled }):
		return trustCheck.Finds(agent.Fail, "one of our hooks is switched off; start codex, and switch it on under /hooks")
	case slices.ContainsFunc(hooks, untrusted):
		return trustCheck.Finds(agent.Fail, "Codex does not trust our hooks as they stand, and skips them; run approvalbot install codex, or review them with /hooks")
	}
	return trustCheck.Finds(agent.OK, "Codex trusts our hooks")
}

func checkMode(user userConfig) agent.Finding {
	switch {
	case user.policy == "never":
		return agent.Mode.Finds(agent.Warn, `Codex never asks; set approval_policy = "on-request" in `+user.path)
	case user.Sandbox == "danger-full-access":
		return agent.Mode.Finds(agent.Warn, `with full access Codex rarely asks; set sandbox_mode = "workspace-write" in `+user.path)
	case user.Reviewer != "" && user.Reviewer != "user":
		return agent.Mode.Finds(agent.Warn, `on Codex's shared daemon a model reviews in your place; set approvals_reviewer = "user" in `+user.path)
	}
	return agent.Mode.Finds(agent.OK, "its settings let it ask")
}
