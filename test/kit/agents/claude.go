package agents

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// claudeKey is made up. Claude Code remembers a key by its last 20 characters.
const claudeKey = "scripted-model-00000"

// claudeChoice marks the first choice of an open dialog.
const claudeChoice = "❯ 1. "

func (m *Machine) setUpClaude(modelURL string) {
	m.t.Helper()
	m.Setenv("ANTHROPIC_API_KEY", claudeKey)
	m.Setenv("ANTHROPIC_BASE_URL", modelURL)
	m.Setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
	// Each member removes one start-up screen.
	m.writeFile(filepath.Join(m.Home, ".claude.json"), fmt.Sprintf(
		`{"hasCompletedOnboarding":true,"customApiKeyResponses":{"approved":[%s]},"projects":{%s:{"hasTrustDialogAccepted":true}}}`,
		toJSON(claudeKey), toJSON(m.Project)))
}

// Claude starts one of Claude Code's subcommands.
func (m *Machine) Claude(args ...string) *Run {
	m.t.Helper()
	return m.start("claude", args)
}

// ClaudePrint starts "claude -p", in default mode unless extra names another.
func (m *Machine) ClaudePrint(prompt string, extra ...string) *Run {
	m.t.Helper()
	return m.start("claude", append([]string{"-p", prompt}, withMode(extra)...))
}

// ClaudeTUI opens Claude Code in a terminal, in default mode unless extra names another.
func (m *Machine) ClaudeTUI(prompt string, extra ...string) *TUI {
	m.t.Helper()
	return m.openTUI("claude", append([]string{prompt}, withMode(extra)...), claudeChoice)
}

// withMode keeps a fresh terminal out of auto mode, where it seldom asks.
func withMode(args []string) []string {
	const flag = "--permission-mode"
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, flag) }) {
		return args
	}
	return append([]string{flag, "default"}, args...)
}
