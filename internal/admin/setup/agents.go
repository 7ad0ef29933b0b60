package setup

import (
	"context"
	"errors"
	"slices"
	"strings"

	"approvalbot/internal/admin/install"
	"approvalbot/internal/providers/agent"
)

// agents connects the agents that --agents names, or else those that are found.
func (s *Setup) agents(ctx context.Context) error {
	s.Say("")
	if s.Brief && s.AtTerminal() {
		s.Say("Answer d to see a change before it is made. Each old file is kept as a backup.")
	}
	var missing []string
	for _, a := range install.Agents() {
		var err error
		switch {
		case slices.Contains(s.Agents, a.Name), s.Agents == nil && install.Found(a, s.settings):
			err = s.connect(ctx, a)
		case s.Agents == nil:
			missing = append(missing, a.Name)
		}
		if err != nil && !errors.Is(err, agent.ErrDeclined) {
			return err
		}
	}
	if len(missing) > 0 {
		s.Say("Not found: %s. To add an agent later, run: approvalbot install %s", strings.Join(missing, ", "), missing[0])
	}
	return nil
}

func (s *Setup) connect(ctx context.Context, a agent.Agent) error {
	if err := install.CheckHome(a, s.settings); err != nil {
		return err
	}
	guard, err := s.chooseGuard(ctx, a)
	if err != nil {
		return err
	}
	err = a.Installation.Install(ctx, agent.Machine{Program: s.Program, Settings: s.settings, Guard: guard}, s.Installer)
	if !errors.Is(err, agent.ErrUnguardable) {
		return err
	}
	s.Say("%s: %v.", a.Title, err)
	if a.Installation.InUse(s.settings) {
		return nil
	}
	return a.Installation.Install(ctx, agent.Machine{Program: s.Program, Settings: s.settings}, s.Installer)
}

// chooseGuard asks only a person at a terminal, since a pipe's answers were written for other questions.
// --yes guards only an agent that is new to us, so that an upgrade turns nothing on.
func (s *Setup) chooseGuard(ctx context.Context, a agent.Agent) (agent.GuardChoice, error) {
	guardable, ok := a.Installation.(agent.Guardable)
	switch {
	case !ok && s.Guard == agent.GuardOn:
		s.Say("%s cannot be guarded, so only its own prompts will reach you.", a.Title)
		return agent.GuardAsIs, nil
	case !ok || s.Guard == agent.GuardOff || guardable.Guarded(s.settings):
		return s.Guard, nil
	case s.Guard == agent.GuardOn || s.Unattended && !a.Installation.InUse(s.settings):
		s.explainGuard()
		s.Say("Turning the guard on for %s.", a.Title)
		return agent.GuardOn, nil
	case !s.AtTerminal():
		s.Say("%s is not guarded. To turn the guard on, run: approvalbot install %s --guard", a.Title, a.Name)
		return agent.GuardAsIs, nil
	}
	s.explainGuard()
	yes, err := s.Confirm(ctx, "Turn the guard on for "+a.Title+"?", true)
	if !yes {
		return agent.GuardAsIs, err
	}
	return agent.GuardOn, nil
}

func (s *Setup) explainGuard() {
	if !s.guardExplained {
		s.Say(install.GuardOffer)
	}
	s.guardExplained = true
}
