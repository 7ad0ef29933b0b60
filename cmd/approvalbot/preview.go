package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"approvalbot/internal/approval"
	"approvalbot/internal/daemon"
	"approvalbot/internal/render"
	"approvalbot/internal/snapshot"
	"approvalbot/internal/wire"
)

func previewCommand() *cobra.Command {
	var all, diff bool
	names := hookedNames()
	cmd := &cobra.Command{
		Use:       "preview " + strings.Join(names, "|"),
		Short:     "Print the card for a hook payload",
		Long:      "Print the card for the hook payload on stdin. It needs no daemon, token or data directory.",
		Example:   fmt.Sprintf("  approvalbot preview %[1]s < testdata/%[1]s/request-bash.json", names[0]),
		ValidArgs: names,
		Args: func(_ *cobra.Command, args []string) error {
			_, err := namedHook(args)
			return err
		},
		RunE: func(_ *cobra.Command, args []string) error {
			h, err := namedHook(args)
			if err != nil {
				return err
			}
			request, err := readRequest(h.Kind)
			if err != nil {
				return err
			}
			printCard(request, all, diff)
			return nil
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "also print what Show all would send")
	cmd.Flags().BoolVar(&diff, "diff", false, "also print what Show diff would send")
	return cmd
}

// readRequest reads the payload on stdin.
func readRequest(kind wire.Kind) (*approval.Request, error) {
	payload, oversized, err := wire.ReadPayload(os.Stdin)
	if err != nil {
		return nil, err
	}
	if oversized {
		return nil, wire.ErrOversized
	}
	in, err := daemon.Read(kind, payload, snapshot.Scene{})
	if err != nil {
		return nil, fmt.Errorf("the payload is refused: %w", err)
	}
	if in.Request == nil {
		return nil, errors.New("this event has no card; pass a PermissionRequest payload")
	}
	return in.Request, nil
}

func printCard(r *approval.Request, all, diff bool) {
	heading := render.Heading{Host: daemon.Hostname(), Session: r.Session, Until: time.Now().Add(time.Hour)}
	card := render.NewCard(r.Snapshot, heading)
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
}
