package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	"approvalbot/internal/client/gate"
	"approvalbot/internal/client/guard"
	"approvalbot/internal/client/survey"
	"approvalbot/internal/config"
	"approvalbot/internal/daemon"
	"approvalbot/internal/fingerprint"
	"approvalbot/internal/providers"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/argv"
	"approvalbot/internal/render"
	"approvalbot/internal/snapshot"
	"approvalbot/internal/wire"
)

type previewFlags struct {
	all, diff bool
	host, ssh string
}

func previewCommand() *cobra.Command {
	var flags previewFlags
	names := providers.Names()
	cmd := &cobra.Command{
		Use:   "preview " + strings.Join(names, "|") + "|exec",
		Short: "Print the card and the route for a request",
		Long: `Print the card for the hook payload on stdin, with its context on this machine, or for a command
after "exec --". If there is a routes.toml, its route follows. Nothing is sent or run, and it
needs no daemon, token or data directory.`,
		Example: fmt.Sprintf(`  approvalbot preview %[1]s < testdata/%[1]s/request-bash.json
  approvalbot preview exec --host prod-db -- systemctl restart postgresql`, names[0]),
		ValidArgs: append(names, action.Exec.Name),
		Args: func(_ *cobra.Command, args []string) error {
			if previewsExec(args) {
				return gate.Command{Args: args[1:], SSH: flags.ssh}.Validate()
			}
			if flags.ssh != "" {
				return errors.New("--ssh goes only with preview exec")
			}
			_, err := namedReader(args)
			return err
		},
		RunE: func(cmd *cobra.Command, args []string) error { return preview(cmd, args, flags) },
	}
	cmd.Flags().BoolVar(&flags.all, "all", false, "also print what Show all would send")
	cmd.Flags().BoolVar(&flags.diff, "diff", false, "also print what Show diff would send")
	cmd.Flags().StringVar(&flags.host, "host", "", "as if the machine with this `name` asked")
	cmd.Flags().StringVar(&flags.ssh, "ssh", "", "as if exec ran it on this `host`")
	return cmd
}

// namedReader returns the reader of the one agent that args name.
func namedReader(args []string) (agent.Reader, error) {
	a, ok := providers.Named(strings.Join(args, " "))
	if !ok {
		return nil, errors.New("name one agent: " + strings.Join(providers.Names(), " or "))
	}
	return a.Connections[0].Read, nil
}

func previewsExec(args []string) bool { return len(args) > 0 && args[0] == action.Exec.Name }

func preview(cmd *cobra.Command, args []string, flags previewFlags) (err error) {
	settings, hasDataDir := previewSettings(cmd)
	var asked *action.Action
	if previewsExec(args) {
		asked, err = execAction(gate.Command{Args: args[1:], SSH: flags.ssh})
	} else {
		read, _ := namedReader(args) // Args has checked it
		asked, err = readAction(read)
	}
	if err != nil {
		return err
	}
	request, err := approval.NewRequest(asked, guard.Look(asked.Subject(), settings.DataDir).Report(), daemon.ShowOf(settings))
	if err != nil {
		return fmt.Errorf("the payload is refused: %w", err)
	}
	request.Origin.Host = cmp.Or(flags.host, daemon.Hostname())
	card := render.NewCard(request.Snapshot, render.Heading{Host: request.Origin.Host, Session: request.Session, Until: time.Now().Add(time.Hour)})
	printCard(card, request.Snapshot, flags)
	if !hasDataDir {
		return nil
	}
	return printRoute(request.Facts(card, fingerprint.NewKey()), settings)
}

// previewSettings returns the daemon's settings. Without a data directory, only the environment counts.
func previewSettings(cmd *cobra.Command) (settings config.Settings, hasDataDir bool) {
	dir, err := dataDir(cmd)
	if err != nil {
		settings, _ = config.Load(os.DevNull, nil)
		return settings, false
	}
	settings, err = config.Load(dir, nil)
	if err != nil {
		fmt.Fprintln(os.Stderr, "approvalbot: some settings are left out:", err)
	}
	return settings, true
}

// execAction is what exec would ask in this directory. The program need not exist here.
func execAction(c gate.Command) (*action.Action, error) {
	directory, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	payload, err := json.Marshal(c.Request(survey.PinOf(directory).Real, c.Args[0]))
	if err != nil {
		return nil, err
	}
	in, err := argv.Read(payload)
	return in.Action, err
}

// readAction reads the payload on stdin.
func readAction(read agent.Reader) (*action.Action, error) {
	payload, oversized, err := wire.ReadPayload(os.Stdin)
	if err != nil {
		return nil, err
	}
	if oversized {
		return nil, wire.ErrOversized
	}
	in, err := read(payload)
	if err != nil {
		return nil, fmt.Errorf("the payload is refused: %w", err)
	}
	if in.Action == nil {
		return nil, errors.New("this event has no card; pass a PermissionRequest payload")
	}
	return in.Action, nil
}

func printCard(card render.Card, s snapshot.Snapshot, flags previewFlags) {
	var pages []render.Text
	if flags.all {
		pages = card.Pages()
	}
	if flags.diff {
		pages = append(pages, card.DiffPages(s)...)
	}
	fmt.Println(card.Text)
	for _, page := range pages {
		fmt.Printf("\n%s\n", page)
	}
}
