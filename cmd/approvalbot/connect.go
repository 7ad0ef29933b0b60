package main

import (
	"errors"

	"github.com/spf13/cobra"

	"approvalbot/internal/client/hub"
	"approvalbot/internal/config"
	"approvalbot/internal/inspect/sshname"
	"approvalbot/internal/providers"
)

func connectCommand() *cobra.Command {
	var identity string
	cmd := &cobra.Command{
		Use:   "connect HUB",
		Short: "Join this machine to a daemon elsewhere, over SSH",
		Long: "Offer the usual socket here, and carry " + carriedToHub() + ` to the daemon on HUB.
The hub must pin this machine's key first; approvalbot relay --help shows how.`,
		Example: "  approvalbot connect --identity ~/.ssh/approvalbot bot@hub.example.com",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one hub, as you would to ssh")
			}
			return sshname.Check(args[0])
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := dataDir(cmd)
			if err != nil {
				return err
			}
			settings, err := config.Load(dir, nil)
			if err != nil {
				return err
			}
			log, flush := newServiceLog()
			defer flush()
			client := hub.Client{Hub: args[0], Identity: identity, Release: version(), Settings: settings, Log: log}
			ctx, stop := untilSignal(cmd)
			defer stop()
			return client.Run(ctx)
		},
	}
	cmd.Flags().StringVarP(&identity, "identity", "i", "", "the private key that the hub has pinned (default: as ssh chooses)")
	return cmd
}

func carriedToHub() string {
	carried := []string{"hooks", "exec"}
	for _, a := range providers.Attaching() {
		carried = append(carried, a.Title+"'s requests")
	}
	return listed(carried)
}
