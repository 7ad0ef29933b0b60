package main

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"approvalbot/internal/admin/demo"
)

func demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "See cards, a held call and a restore, with no token and no network",
		Example: `  approvalbot demo               # answer at the keyboard
  approvalbot demo < /dev/null   # watch it answer itself`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := untilSignal(cmd)
			defer stop()
			var keyboard io.Reader
			if isTerminal(os.Stdin) {
				keyboard = os.Stdin
			}
			return demo.Run(ctx, keyboard, os.Stdout, wantsColour(os.Stdout))
		},
	}
}
