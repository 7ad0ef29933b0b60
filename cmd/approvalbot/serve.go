package main

import (
	"fmt"
	"os"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"approvalbot/internal/approval"
	"approvalbot/internal/daemon"
	"approvalbot/internal/operators"
	"approvalbot/internal/settings"
	"approvalbot/internal/telegram"
)

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the daemon",
		Long: `Run the daemon. Settings come from flags, then the environment, then config.env in the
data directory. The token has no flag, since other users can read a command line: set
TELEGRAM_BOT_TOKEN. With no operator yet, a terminal is shown a pairing link.`,
		Example: "  approvalbot serve --telegram-bot-token-file ~/bot-token",
		Args:    cobra.NoArgs,
		RunE:    serve,
	}
	for _, d := range settings.Definitions {
		if d.Key != settings.BotToken {
			cmd.Flags().String(d.Key.Flag(), "", fmt.Sprintf("%s: %s", d.Key, d.Help))
		}
	}
	return cmd
}

func serve(cmd *cobra.Command, _ []string) error {
	dir, err := dataDir(cmd)
	if err != nil {
		return err
	}
	flags := settings.Values{}
	for _, d := range settings.Definitions {
		if flag := cmd.Flag(d.Key.Flag()); flag != nil {
			flags[d.Key] = flag.Value.String()
		}
	}
	o := daemon.Options{Version: version(), Log: newLog()}
	o.Settings, err = settings.Load(dir, flags)
	for _, warning := range o.Warnings {
		o.Log.Warn().Msg(warning)
	}
	if err != nil {
		return err
	}
	roster := operators.Roster{DataDir: dir, Named: o.Operators}
	ids, _ := roster.IDs() // Start reports its faults
	if len(ids) == 0 && isTerminal(os.Stdout) {
		o.Pairing = pairing(roster, o.Log)
	}

	ctx, stop := untilSignal(cmd)
	defer stop()
	d, err := daemon.Start(ctx, o)
	if err != nil {
		return err
	}
	if o.Pairing != nil && d.BotName != "" {
		fmt.Printf("\nNobody is paired. Whoever opens this link first, within %.0f minutes, becomes the operator:\n\n  %s\n\n",
			telegram.PairingLife.Minutes(), o.Pairing.Link(d.BotName))
	} else if len(ids) == 0 {
		o.Log.Warn().Msg("nobody is paired, so every request is refused; run approvalbot setup, or set ALLOWED_USER_IDS")
	}
	d.Run(ctx)
	return nil
}

func pairing(roster operators.Roster, log zerolog.Logger) *telegram.Pairing {
	return telegram.NewPairing(func(who approval.Actor) error {
		if err := roster.Add(who.ID); err != nil {
			log.Error().Err(err).Msg("the pairing was not stored")
			return err
		}
		log.Info().Int64("user_id", who.ID).Msg("paired")
		return nil
	})
}
