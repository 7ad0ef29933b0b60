package main

import (
	"github.com/spf13/cobra"

	"approvalbot/internal/daemon"
)

func statusCommand() *cobra.Command {
	var check bool
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show the running daemon's health",
		Long:    "Show the running daemon's health. Exits 0 if a daemon answered, healthy or not, and 1 if none did.\nWith --check, exits 1 unless the daemon is healthy and, if it runs here, of this release.",
		Example: "  approvalbot status --json | jq .healthy\n  approvalbot status --check",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := dataDir(cmd)
			if err != nil {
				return err
			}
			query := daemon.Query
			if check {
				query = daemon.Check
			}
			status := query(cmd.Context(), dir).ComparedWith(version())
			return printVerdict(cmd, status, status.Healthy || status.Running && !check)
		},
	}
	cmd.Flags().BoolVar(&check, "check", false, "exit 1 unless the daemon is healthy")
	addJSONFlag(cmd)
	return cmd
}
