package install

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"approvalbot/internal/config"
	"approvalbot/internal/providers"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/userfile"
)

// Agents returns the agents that have an Installation, on this machine or not.
func Agents() []agent.Agent {
	return slices.DeleteFunc(providers.Agents(), func(a agent.Agent) bool { return a.Installation == nil })
}

// Names returns the names of Agents.
func Names() (names []string) {
	for _, a := range Agents() {
		names = append(names, a.Name)
	}
	return names
}

// GuardableNames returns the names of the Agents that can be guarded.
func GuardableNames() (names []string) {
	for _, a := range Agents() {
		if _, ok := a.Installation.(agent.Guardable); ok {
			names = append(names, a.Name)
		}
	}
	return names
}

// CheckHome fails if an agent's folder cannot be found for want of HOME.
func CheckHome(a agent.Agent, settings config.Settings) error {
	if filepath.IsAbs(a.Installation.Home(settings)) {
		return nil
	}
	_, err := config.Home()
	return err
}

// CheckHomes is CheckHome for the agents that are found. If none is, any may be hidden for want of HOME.
func CheckHomes(settings config.Settings) error {
	agents := foundAgents(settings)
	if len(agents) == 0 {
		agents = Agents()
	}
	for _, a := range agents {
		if err := CheckHome(a, settings); err != nil {
			return err
		}
	}
	return nil
}

func foundAgents(settings config.Settings) []agent.Agent {
	return slices.DeleteFunc(Agents(), func(a agent.Agent) bool { return !Found(a, settings) })
}

// Found reports whether one of Agents has a folder or is on PATH.
func Found(a agent.Agent, settings config.Settings) bool {
	_, err := os.Stat(a.Installation.Home(settings))
	return err == nil || userfile.Locate(a.Name) != ""
}

// GuardOffer is what to know before turning the guard on.
const GuardOffer = `The guard checks every tool call, in any permission mode, and asks you only about what cannot be taken back.
It fails closed: if approvalbot is missing or crashes, the agent's calls are refused until it is back or the guard's entry is removed.`

// Agent makes the agent of that name call us.
func (in Installer) Agent(ctx context.Context, name string, guard agent.GuardChoice) error {
	installation, machine, err := in.find(name)
	if err != nil {
		return err
	}
	if guard == agent.GuardOn {
		in.Say(GuardOffer)
	}
	machine.Guard = guard
	return installation.Install(ctx, machine, in)
}

// RemoveAgent undoes Agent.
func (in Installer) RemoveAgent(ctx context.Context, name string) error {
	installation, machine, err := in.find(name)
	if err != nil {
		return err
	}
	return installation.Uninstall(ctx, machine, in)
}

// find goes on despite a fault in the settings, of which only the folders matter.
func (in Installer) find(name string) (agent.Installation, agent.Machine, error) {
	a, _ := providers.Named(name)
	if a.Installation == nil {
		return nil, agent.Machine{}, fmt.Errorf("%s has nothing to install; see approvalbot install --help", name)
	}
	settings, _ := config.Load(in.DataDir, nil)
	return a.Installation, agent.Machine{Program: in.Program, Settings: settings}, CheckHome(a, settings)
}
