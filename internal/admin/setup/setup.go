// Package setup leads from nothing to a first approval. Every step starts from
// what is already there, so it can be run again, and stopped at any point.
package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"approvalbot/internal/admin/install"
	"approvalbot/internal/client/gate"
	"approvalbot/internal/config"
	"approvalbot/internal/daemon"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/telegram"
)

// A Setup is one run, with what its flags have decided.
type Setup struct {
	install.Installer
	Given       config.Values // by flags
	Add, Remove []int64
	Pair        bool
	Agents      []string // nil for those that are found
	Guard       agent.GuardChoice
	NoService   bool
	TestCard    bool // also when unattended
	Version     string
	Log         zerolog.Logger

	settings config.Settings
	botName  string
	running  bool // a daemon of this data directory
	stale    bool // it has older settings than the stored ones

	guardExplained bool
}

// Run takes every step.
func (s *Setup) Run(ctx context.Context) error {
	status := daemon.Query(ctx, s.DataDir)
	s.running = status.Running
	steps := []func(context.Context) error{s.storeGiven, s.token, s.operators, s.preferences, s.agents, s.service, s.testCard}
	linkDown := slices.ContainsFunc(status.Problems, func(p telegram.Problem) bool { return p.Code == daemon.NoLink })
	onHub := status.ViaHubAs != "" || linkDown
	if onHub && s.changesOperators() {
		return errors.New("this machine is joined to a hub, which has the operators; run this command there")
	}
	if len(s.Remove) > 0 {
		if err := s.removeOperators(); err != nil || s.onlyRemoves() {
			return err
		}
	}
	if onHub {
		s.running = true // connect holds the socket, even while its link is down
		s.Say("This machine is joined to a hub, which has the token and the operators.")
		steps = []func(context.Context) error{s.load, s.agents, s.testCard}
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	switch {
	case !s.running:
		s.Say("\nDone. No daemon is running yet; start one with: approvalbot serve")
	case s.stale:
		s.Say("\nDone. Restart the daemon, which still has the old settings.")
	default:
		s.Say("\nDone. approvalbot doctor checks everything again.")
	}
	return nil
}

func (s *Setup) load(context.Context) (err error) {
	s.settings, err = config.Load(s.DataDir, s.Given)
	return err
}

func (s *Setup) store(ctx context.Context, values config.Values) error {
	changed, err := config.Store(s.DataDir, values)
	if err != nil {
		return err
	}
	if changed {
		s.stale = true
		maps.DeleteFunc(values, func(_ config.Key, value string) bool { return value == "" })
		s.Say("Stored in %s: %s", config.FilePath(s.DataDir), strings.Trim(fmt.Sprint(slices.Sorted(maps.Keys(values))), "[]"))
	}
	return s.load(ctx)
}

// storeGiven keeps what came from flags and the environment, which a service
// would not see. The token waits until it has been checked.
func (s *Setup) storeGiven(ctx context.Context) error {
	if err := s.load(ctx); err != nil {
		return err
	}
	for _, warning := range s.settings.Warnings {
		s.Say("%s", warning)
	}
	values := s.settings.Transient()
	if info, err := os.Stat(values[config.BotTokenFile]); err == nil && !info.Mode().IsRegular() {
		return errors.New("the daemon reads the token's file at each start, so it must be a regular one; name one, or pipe the token to setup --yes")
	}
	delete(values, config.BotToken)
	delete(values, config.BotTokenFile)
	return s.store(ctx, values)
}

func (s *Setup) service(ctx context.Context) error {
	if s.NoService {
		return nil
	}
	if s.running && !install.HasService() {
		s.Say("\nA daemon is running already. To make it a service, stop it and run: approvalbot install service")
		return nil
	}
	if s.running && !s.stale {
		return nil
	}
	s.Say("\nA service keeps the daemon running.")
	started, err := s.Service(ctx, "serve")
	if !started {
		s.running = daemon.Query(ctx, s.DataDir).Running // the old one may have been stopped
		if errors.Is(err, agent.ErrDeclined) {
			return nil
		}
		return err
	}
	s.stale = false
	err = s.AwaitService(ctx)
	s.running = err == nil
	return cmp.Or(context.Cause(ctx), err)
}

// withDaemon runs do while a daemon polls: the running one, or else one of our own.
func (s *Setup) withDaemon(ctx context.Context, do func() error) error {
	if s.running {
		return do()
	}
	o := daemon.Options{Settings: s.settings, Version: s.Version, Log: s.Log}
	d, err := daemon.Start(ctx, o)
	if err != nil {
		return err
	}
	defer d.Background(ctx)()
	return do()
}

func (s *Setup) testCard(ctx context.Context) error {
	yes, err := s.Confirm(ctx, "\nSend a test card?", s.TestCard || !s.Unattended)
	if err != nil || !yes {
		return err
	}
	return s.withDaemon(ctx, func() error {
		s.Say("Tap Allow once in Telegram. Nothing will run.")
		if _, err := gate.Ask(ctx, s.DataDir, gate.Command{Args: []string{"echo", "This is a test card."}}); err != nil {
			return fmt.Errorf("the test card was %w; everything else is set up", err)
		}
		s.Say("Your answer arrived.")
		return nil
	})
}
