package main

import (
	"errors"

	"github.com/spf13/cobra"

	"approvalbot/internal/client/hub"
	"approvalbot/internal/client/sshname"
	"approvalbot/internal/config"
)

func connectCommand() *cobra.Command {
	var client hub.Client
	cmd := &cobra.Command{
		Use:   "connect HUB",
		Short: "Join this machine to a daemon elsewhere, over SSH",
		Long: `Offer the usual socket here, and carry hooks, exec and Codex's requests to the daemon on HUB.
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
			s, err := config.Load(dir, nil)
			if err != nil {
				return err
			}
			client.Hub, client.DataDir, client.CodexHome, client.Log = args[0], dir, s.CodexHome, newLog()
			ctx, stop := untilSignal(cmd)
			defer stop()
			return client.Run(ctx)
		},
	}
	cmd.Flags().StringVarP(&client.Identity, "identity", "i", "", "the private key that the hub has pinned (default: as ssh chooses)")
	return cmd
}
