package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"approvalbot/internal/daemon"
	"approvalbot/internal/render"
	"approvalbot/internal/wire"
)

func previewCommand() *cobra.Command {
	var all, diff bool
	cmd := &cobra.Command{
		Use:       "preview claude|codex",
		Short:     "Print the card for a hook payload",
		Long:      "Print the card for the hook payload on stdin. It needs no daemon, token or data directory.",
		Example:   "  approvalbot preview claude < testdata/claude/request-bash.json",
		ValidArgs: agentNames,
		Args:      func(_ *cobra.Command, args []string) error { _, err := agentKind(args); return err },
		RunE: func(_ *cobra.Command, args []string) error {
			payload, oversized, err := wire.ReadPayload(os.Stdin)
			if oversized {
				err = wire.ErrOversized
			}
			if err != nil {
				return err
			}
			in, err := daemon.Read(wire.Kind(args[0]), payload)
			if err != nil {
				return fmt.Errorf("the payload is refused: %w", err)
			}
			r := in.Request
			if r == nil {
				return errors.New("this event has no card; pass a PermissionRequest payload")
			}
			card := render.NewCard(r.Snapshot, render.Heading{Host: daemon.Hostname(), Session: r.Session, Until: time.Now().Add(time.Hour)})
			var pages []render.Text
			if all {
				pages = card.Pages()
			}
			if diff {
				pages = append(pages, card.DiffPages(r.Snapshot)...)
			}
			fmt.Println(card.Text)
			for _, page := range pages {
				fmt.Printf("\n%s\n", page)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "also print what Show all would send")
	cmd.Flags().BoolVar(&diff, "diff", false, "also print what Show diff would send")
	return cmd
}
