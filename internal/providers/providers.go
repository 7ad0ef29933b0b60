// Package providers holds the one list of agents.
package providers

import (
	"slices"
	"strings"

	"approvalbot/internal/config"
	"approvalbot/internal/providers/acp"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/claude"
	"approvalbot/internal/providers/codex"
	"approvalbot/internal/providers/copilot"
	"approvalbot/internal/providers/opencode"
	"approvalbot/internal/wire"
)

// Agents returns every agent, installed or not.
func Agents() []agent.Agent {
	return []agent.Agent{
		claude.Agent(),
		codex.Agent(),
		opencode.Agent(),
		copilot.Agent(),
		acp.Agent(),
	}
}

// Names returns the name of every agent.
func Names() (names []string) {
	for _, a := range Agents() {
		names = append(names, a.Name)
	}
	return names
}

// Named returns the agent that has a name.
func Named(name string) (agent.Agent, bool) {
	agents := Agents()
	i := slices.IndexFunc(agents, func(a agent.Agent) bool { return a.Name == name })
	if i < 0 {
		return agent.Agent{}, false
	}
	return agents[i], true
}

// Hooked returns the agents that have a Hook.
func Hooked() []agent.Agent {
	return slices.DeleteFunc(Agents(), func(a agent.Agent) bool { return a.Hook == nil })
}

// Attaching returns the agents that have an Attachment.
func Attaching() []agent.Agent {
	return slices.DeleteFunc(Agents(), func(a agent.Agent) bool { return a.Attachment == nil })
}

// Installed says which agents of this machine are hooked, and which are guarded.
func Installed(settings config.Settings) wire.Agents {
	var hooked, guarded []string
	for _, a := range Agents() {
		if a.Installation != nil && a.Installation.InUse(settings) {
			hooked = append(hooked, a.Name)
		}
		if guardable, ok := a.Installation.(agent.Guardable); ok && guardable.Guarded(settings) {
			guarded = append(guarded, a.Name)
		}
	}
	return wire.Agents{Hooked: strings.Join(hooked, " "), Guarded: strings.Join(guarded, " ")}
}
