package hookfile

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"approvalbot/internal/config"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/hookjson"
)

// defaultTimeout is how many seconds the agents give a hook that names no timeout.
const defaultTimeout = 600

// Examine checks our entries and, if one of them takes prompts, its timeout and the guard.
func (f File) Examine(ctx context.Context, exam agent.Exam, entries Entries) []agent.Finding {
	if len(entries) == 0 {
		return []agent.Finding{agent.Hooks.Finds(exam.Absent, "there is no hook of ours in "+f.Path+f.reinstall())}
	}
	asking, present := entries[hookjson.PermissionRequest]
	if !present {
		return []agent.Finding{agent.Hooks.Finds(agent.Fail, "there is no PermissionRequest hook of ours in "+f.Path+f.reinstall())}
	}
	findings := []agent.Finding{f.checkEntries(ctx, exam.Machine, entries), f.checkTimeout(asking, exam.TimeoutSecs)}
	return append(findings, f.examineGuard(ctx, exam, entries)...)
}

// reinstall is the fix for most findings.
func (f File) reinstall(flags ...string) string {
	if f.Managed {
		return "; ask your administrator"
	}
	return "; run approvalbot install " + strings.Join(append([]string{f.Agent}, flags...), " ")
}

func (f File) checkEntries(ctx context.Context, m agent.Machine, entries Entries) agent.Finding {
	events := slices.Sorted(maps.Keys(entries))
	for _, event := range events {
		if fault := f.astray(entries[event], m); fault != "" {
			return f.entryFinding(agent.Fail, event, entries[event], fault)
		}
	}
	asking := entries[hookjson.PermissionRequest]
	if fault := f.hindered(asking); fault != "" {
		return f.entryFinding(agent.Fail, hookjson.PermissionRequest, asking, fault)
	}
	for _, event := range events { // cards come without the other events, but may close late
		if fault := f.hindered(entries[event]); fault != "" {
			return f.entryFinding(agent.Warn, event, entries[event], fault)
		}
	}
	missing := slices.DeleteFunc(f.eventsOf(f.askVersion(ctx), entries), entries.Has)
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

func (f File) entryFinding(status agent.Status, event string, h Handler, fault string) agent.Finding {
	fix := f.reinstall()
	if !h.IsOurs(f.Agent) && !f.Managed {
		fix = "; take our hook out of that command, then run approvalbot install " + f.Agent
	}
	return agent.Hooks.Finds(status, fmt.Sprintf("our %s hook in %s %s%s", event, f.Path, fault, fix))
}

// hindered says why an entry may miss a call, or its answer may miss the agent.
func (f File) hindered(h Handler) string {
	in := h.invocation(f.Agent)
	if in.shared {
		return "runs among other commands, which may keep its input or its answer"
	}
	return cmp.Or(h.narrowing(), in.hindrance)
}

// astray says how an entry of ours misses this program or its data directory.
func (f File) astray(h Handler, m agent.Machine) string {
	in := h.invocation(f.Agent)
	dir := config.Configured(cmp.Or(in.dataDirFlag, in.dataDirVariable, f.InheritedDataDir))
	if dir == "" {
		dir, _ = config.DataDir("") // one that cannot be found is not ours
	}
	return m.Astray(in.program, dir)
}
