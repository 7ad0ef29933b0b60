package main

import (
	"os"

	"github.com/spf13/cobra"

	"approvalbot/internal/admin/doctor"
)

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "doctor",
		Short:   "Check everything between a prompt and your phone",
		Long:    "Give a line, and a fix if need be, for each thing that can go wrong. Exits 1 if a check fails.\nIt changes no file. It tries each chat in routes.toml with a silent message, which it deletes.",
		Example: `  approvalbot doctor --json | jq '.checks[] | select(.status == "fail")'`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := dataDir(cmd)
			if err != nil {
				return err
			}
			program, err := os.Executable()
			if err != nil {
				return err
			}
			report := doctor.Examine(cmd.Context(), dir, program, version())
			return printVerdict(cmd, report, report.OK)
		},
	}
	addJSONFlag(cmd)
	return cmd
}
