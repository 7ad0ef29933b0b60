package main

import (
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"approvalbot/internal/client/copies"
	"approvalbot/internal/client/guard"
	"approvalbot/internal/config"
	"approvalbot/internal/config/operators"
	"approvalbot/internal/daemon"
)

// gcPercent is low because waiting requests are mostly stacks, which the collector
// counts towards its allowance of garbage and shrinks only when it runs.
const gcPercent = 25

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the daemon",
		Long: `Run the daemon. Settings come from flags, then the environment, then config.env in the
data directory. TELEGRAM_BOT_TOKEN and HTTPS_PROXY have no flag, since other users can
read a command line. With no operator yet, a terminal is shown a pairing link.`,
		Example: "  approvalbot serve --telegram-bot-token-file ~/bot-token",
		Args:    cobra.NoArgs,
		RunE:    serve,
	}
	addSettingFlags(cmd)
	return cmd
}

func addSettingFlags(cmd *cobra.Command) {
	for _, d := range config.Definitions {
		if !d.Key.IsSecret() {
			cmd.Flags().String(d.Key.Flag(), "", fmt.Sprintf("%s: %s", d.Key, d.Help))
		}
	}
}

func settingFlags(cmd *cobra.Command) config.Values {
	values := config.Values{}
	for _, d := range config.Definitions {
		if flag := cmd.Flag(d.Key.Flag()); flag != nil {
			values[d.Key] = flag.Value.String()
		}
	}
	return values
}

func serve(cmd *cobra.Command, _ []string) error {
	dir, err := dataDir(cmd)
	if err != nil {
		return err
	}
	debug.SetGCPercent(gcPercent)
	log, flush := newServiceLog()
	defer flush()
	keeper := copies.Keeper{DataDir: dir, Flags: settingFlags(cmd)}
	o := daemon.Options{Version: version(), Log: log, Survey: guard.Surveyor(keeper)}
	o.Settings, err = config.Load(dir, settingFlags(cmd))
	for _, warning := range o.Warnings {
		o.Log.Warn().Msg(warning)
	}
	if err != nil {
		return err
	}
	ctx, stop := untilSignal(cmd)
	defer stop()
	d, err := daemon.Start(ctx, o)
	if err != nil {
		return err
	}
	go copies.ExpireHourly(ctx, dir)
	roster := operators.Roster{DataDir: dir, Named: o.Operators}
	ids, _ := roster.IDs() // Start has checked them
	unpaired := len(ids) == 0
	canShowLink := isTerminal(os.Stdout) && d.BotName != ""
	if unpaired && canShowLink {
		link, err := roster.Invite(d.BotName)
		if err != nil {
			return err
		}
		defer func() { _ = roster.Uninvite() }()
		fmt.Printf("\nNobody is paired. Whoever opens this link first, within %.0f minutes, becomes the operator:\n\n  %s\n\n", operators.InvitationLife.Minutes(), link)
	} else if unpaired {
		o.Log.Warn().Msg(operators.Nobody)
	}
	return d.Run(ctx)
}
