package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"approvalbot/internal/approval"
	"approvalbot/internal/client/survey"
	"approvalbot/internal/config"
	"approvalbot/internal/daemon"
	"approvalbot/internal/providers/agent"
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
		Long:      "Print the card for the hook payload on stdin, with its context on this machine. It needs no daemon, token or data directory.",
		Example:   fmt.Sprintf("  approvalbot preview %[1]s < testdata/%[1]s/request-bash.json", names[0]),
		ValidArgs: names,
		Args: func(_ *cobra.Command, args []string) error {
			_, err := namedHook(args)
			return err
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			h, err := namedHook(args)
			if err != nil {
				return err
			}
			request, err := readRequest(h, previewSettings(cmd))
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

// previewSettings returns what the daemon's cards would hold. Without a data directory, only the environment counts.
func previewSettings(cmd *cobra.Command) snapshot.Show {
	dir, err := dataDir(cmd)
	if err != nil {
		settings, _ := config.Load(os.DevNull, nil)
		return daemon.ShowOf(settings)
	}
	settings, err := config.Load(dir, nil)
	if err != nil {
		fmt.Fprintln(os.Stderr, "approvalbot: some settings are left out:", err)
	}
	return daemon.ShowOf(settings)
}

// readRequest reads the payload on stdin, with its context on this machine.
func readRequest(h *agent.Hook, show snapshot.Show) (*approval.Request, error) {
	payload, oversized, err := wire.ReadPayload(os.Stdin)
	if err != nil {
		return nil, err
	}
	if oversized {
		return nil, wire.ErrOversized
	}
	scene := snapshot.Scene{Show: show}
	if h.Subject != nil {
		scene.Context = survey.Gather(h.Subject(payload))
	}
	in, err := daemon.Read(h.Kind, payload, scene)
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
