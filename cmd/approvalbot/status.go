package main

import (
	"github.com/spf13/cobra"

	"approvalbot/internal/daemon"
)

func statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show the running daemon's health",
		Long:    "Show the running daemon's health. Exits 0 if a daemon answered, healthy or not, and 1 if none did.",
		Example: "  approvalbot status --json | jq .healthy",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := dataDir(cmd)
			if err != nil {
				return err
			}
			status := daemon.Query(cmd.Context(), dir)
			return printVerdict(cmd, status, status.Running)
		},
	}
	addJSONFlag(cmd)
	return cmd
}
