package install

import (
	"context"
	"errors"
	"fmt"

	"approvalbot/internal/admin/prompt"
	"approvalbot/internal/config"
	"approvalbot/internal/providers/agent"
)

// RemoveAll undoes the install of every agent on this machine, and of the service.
// A part that fails or is declined does not keep the others in place.
func (in Installer) RemoveAll(ctx context.Context) error {
	if _, err := config.Home(); err != nil {
		return err
	}
	settings, _ := config.Load(in.DataDir, nil) // only the folders matter
	var left []error
	for _, a := range foundAgents(settings) {
		err := in.RemoveAgent(ctx, a.Name)
		if errors.Is(err, prompt.ErrNoAnswer) {
			return errors.Join(append(left, err)...)
		}
		left = append(left, leftInPlace(a.Title, err))
	}
	if HasService() {
		left = append(left, leftInPlace("the service", in.RemoveService(ctx)))
	}
	in.Say("The data directory stays, with any token and ledger: %s", in.DataDir)
	return errors.Join(left...)
}

// leftInPlace names the part that an error is about. Nil stays nil.
func leftInPlace(part string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, agent.ErrDeclined):
		return fmt.Errorf("%s was left as it is", part)
	}
	return fmt.Errorf("%s: %w", part, err)
}
