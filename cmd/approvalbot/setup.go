package main

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"approvalbot/internal/admin/install"
	"approvalbot/internal/admin/setup"
	"approvalbot/internal/config/operators"
)

func setupCommand() *cobra.Command {
	var s setup.Setup
	var add, remove []string
	agentChoices := strings.Join(install.Names(), ", ") + " or none"
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Connect a bot, your phone and your agents",
		Long: `Walk through the token, pairing, preferences, hooks, the service and a test card. Run it again
to change any of them. Settings given as flags or in the environment are stored in config.env.

Setup offers the guard for each agent that can have it. With --yes it guards only the agents that it
connects for the first time, unless you add --guard or --no-guard.`,
		Example: `  approvalbot setup
  approvalbot setup --yes --telegram-bot-token-file ~/bot-token --operator 123456789 --agents claude`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 { // not quoted, since it may be the token
				return errors.New("setup takes no argument; it asks for the token")
			}
			for _, name := range s.Agents {
				if name != "none" && !slices.Contains(install.Names(), name) {
					return errors.New("--agents takes " + agentChoices)
				}
			}
			var addErr, removeErr, guardErr error
			s.Guard, guardErr = guardChoice(cmd)
			s.Add, addErr = operators.Parse(strings.Join(add, ", "))
			s.Remove, removeErr = operators.Parse(strings.Join(remove, ", "))
			return errors.Join(addErr, removeErr, guardErr)
		},
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if s.Installer, err = newInstaller(cmd); err != nil {
				return err
			}
			s.Brief = !wantsDetails(cmd)
			s.Given = settingFlags(cmd)
			s.Version = version()
			s.Log = logTo(os.Stderr).Level(zerolog.ErrorLevel)
			ctx, stop := untilSignal(cmd)
			defer stop()
			return s.Run(ctx)
		},
	}
	addYesFlag(cmd)
	addDetailsFlag(cmd)
	addGuardFlags(cmd)
	cmd.Flags().StringArrayVar(&add, "operator", nil, "add an operator by numeric Telegram `id`")
	cmd.Flags().StringArrayVar(&remove, "remove-operator", nil, "remove the operator with this `id`, which needs no network")
	cmd.Flags().BoolVar(&s.Pair, "pair", false, "add an operator by link")
	cmd.Flags().StringSliceVar(&s.Agents, "agents", nil, agentChoices+" (default: those that are found)")
	cmd.Flags().BoolVar(&s.NoService, "no-service", false, "leave the service alone")
	cmd.Flags().BoolVar(&s.TestCard, "test-card", false, "send the test card even with --yes")
	addSettingFlags(cmd)
	return cmd
}
