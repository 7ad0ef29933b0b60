package hookfile

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"approvalbot/internal/config"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/hookjson"
	"approvalbot/internal/providers/userfile"
)

// defaultTimeout is how many seconds the agents give a hook that names no timeout.
const defaultTimeout = 600

// Examine checks our entries and, if one of them takes prompts, its timeout.
func (f File) Examine(ctx context.Context, exam agent.Exam, entries Entries) []agent.Finding {
	if len(entries) == 0 {
		return []agent.Finding{agent.Hooks.Finds(exam.Absent, "there is no hook of ours in "+f.Path+f.reinstall())}
	}
	asking, present := entries[hookjson.PermissionRequest]
	if !present {
		return []agent.Finding{agent.Hooks.Finds(agent.Fail, "there is no PermissionRequest hook of ours in "+f.Path+f.reinstall())}
	}
	return []agent.Finding{
		f.checkEntries(ctx, exam.Machine, entries),
		f.checkTimeout(asking, exam.TimeoutSecs),
	}
}

// reinstall is the fix for most findings.
func (f File) reinstall() string { return "; run approvalbot install " + f.Agent }

func (f File) checkEntries(ctx context.Context, m agent.Machine, entries Entries) agent.Finding {
	for _, h := range entries {
		if fault := h.astray(m); fault != "" {
			return agent.Hooks.Finds(agent.Fail, fault+f.reinstall())
		}
	}
	missing := slices.DeleteFunc(f.knownEvents(ctx, entries), entries.Has)
	if len(missing) > 0 {
		return agent.Hooks.Finds(agent.Warn, "cards may close late, for want of hooks on "+strings.Join(missing, ", ")+f.reinstall())
	}
	return agent.Hooks.Finds(agent.OK, "present, and they run this program")
}

func (f File) checkTimeout(asking Handler, ours float64) agent.Finding {
	theirs := cmp.Or(asking.Timeout, defaultTimeout)
	if theirs <= ours {
		return agent.Timeout.Finds(agent.Fail, fmt.Sprintf("the agent ends the hook after %gs, before our timeout of %gs%s", theirs, ours, f.reinstall()))
	}
	return agent.Timeout.Finds(agent.OK, fmt.Sprintf("%gs, above our %gs", theirs, ours))
}

// astray says how an entry of ours misses this program or its data directory.
func (h Handler) astray(m agent.Machine) string {
	words := h.words()
	if !userfile.Runs(words[0], m.Program) {
		return fmt.Sprintf("a hook runs %q, which is not this program", words[0])
	}
	for i := 1; i < len(words); i++ {
		dir, joined := strings.CutPrefix(words[i], "--data-dir=")
		isDataDir := joined || words[i-1] == "--data-dir"
		if isDataDir && filepath.Clean(config.Configured(dir)) != m.Settings.DataDir {
			return fmt.Sprintf("a hook uses another data directory, %q", dir)
		}
	}
	return ""
}
