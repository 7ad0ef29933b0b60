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
	"approvalbot/internal/client/copies"
	"approvalbot/internal/client/gate"
	"approvalbot/internal/client/guard"
	"approvalbot/internal/client/survey"
	"approvalbot/internal/config"
	"approvalbot/internal/daemon"
	"approvalbot/internal/fingerprint"
	"approvalbot/internal/inspect/ruling"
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
after "exec --". A PreToolUse payload gets the guard's verdict, and a card if it is held.
If there is a routes.toml, the route follows. Nothing is sent or run, and it needs no daemon,
token or data directory.`,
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
			if _, ok := providers.Named(strings.Join(args, " ")); !ok {
				return errors.New("name one agent: " + strings.Join(names, " or "))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return preview(cmd, args, flags) },
	}
	cmd.Flags().BoolVar(&flags.all, "all", false, "also print what Show all would send")
	cmd.Flags().BoolVar(&flags.diff, "diff", false, "also print what Show diff would send")
	cmd.Flags().StringVar(&flags.host, "host", "", "as if the machine with this `name` asked")
	cmd.Flags().StringVar(&flags.ssh, "ssh", "", "as if exec ran it on this `host`")
	return cmd
}

func previewsExec(args []string) bool { return len(args) > 0 && args[0] == action.Exec.Name }

func preview(cmd *cobra.Command, args []string, flags previewFlags) (err error) {
	settings, hasDataDir := previewSettings(cmd)
	var asked *action.Action
	var isToolCall bool
	if previewsExec(args) {
		asked, err = execAction(gate.Command{Args: args[1:], SSH: flags.ssh})
	} else {
		named, _ := providers.Named(args[0]) // Args has checked it
		asked, isToolCall, err = readAction(named)
	}
	if err != nil {
		return err
	}
	found := guard.Look(asked.Subject(), settings.DataDir)
	request, err := approval.NewRequest(asked, found.Report(), daemon.ShowOf(settings))
	if err != nil {
		return fmt.Errorf("the payload is refused: %w", err)
	}
	if isToolCall {
		verdict := guard.WeighFound(asked, found, copies.Keeper{DataDir: settings.DataDir}).Ruling
		if verdict.Verdict != ruling.Ask {
			fmt.Printf("No card. Guard: %s\n", verdict.Verdict)
			return nil
		}
		request.Hold(verdict, true)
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

// readAction reads the payload on stdin: an agent's request, or a tool call that only its guard would judge.
func readAction(from agent.Agent) (asked *action.Action, isToolCall bool, err error) {
	payload, oversized, err := wire.ReadPayload(os.Stdin)
	if err != nil {
		return nil, false, err
	}
	if oversized {
		return nil, false, wire.ErrOversized
	}
	in, err := from.Connections[0].Read(payload)
	isToolCall = err == nil && in.Action == nil && from.Hook != nil && from.Hook.Guard != nil
	if isToolCall {
		in, err = from.Hook.Guard.Read(payload)
	}
	if err != nil {
		return nil, false, fmt.Errorf("the payload is refused: %w", err)
	}
	if in.Action == nil {
		return nil, false, errors.New("this event has no card; pass a PermissionRequest or a PreToolUse payload")
	}
	return in.Action, isToolCall, nil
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
