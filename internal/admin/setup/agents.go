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
		case slices.Contains(s.Agents, a.Name):
			err = s.connect(ctx, a)
		case s.Agents != nil:
		case !install.Found(a, s.settings):
			missing = append(missing, a.Name)
		default:
			err = s.connect(ctx, a)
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
	machine := agent.Machine{Program: s.Program, Settings: s.settings}
	if err := a.Installation.Install(ctx, machine, s.Installer); err != nil {
		return err
	}
	fixer, ok := a.Installation.(agent.ModeFixer)
	if !ok {
		return nil
	}
	for _, fix := range fixer.ModeFixes(s.settings) {
		if err := s.offer(ctx, fix); err != nil && !errors.Is(err, agent.ErrDeclined) {
			return err
		}
	}
	return nil
}

// offer asks only a person at a terminal. A script did not expect the question, so its yes is not for this.
func (s *Setup) offer(ctx context.Context, fix agent.ModeFix) error {
	if fix.Change == nil || !s.AtTerminal() {
		s.Say("%s.\nLeft for you to do: %s.", fix.Problem, fix.Remedy)
		return nil
	}
	s.Say("%s.", fix.Problem)
	change := *fix.Change
	change.Summary = fix.Remedy
	change.OptIn = true
	return s.Apply(ctx, change)
}
