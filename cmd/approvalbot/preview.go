package main

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"approvalbot/internal/approval"
	"approvalbot/internal/client/gate"
	"approvalbot/internal/client/survey"
	"approvalbot/internal/config"
	"approvalbot/internal/daemon"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/providers"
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
		ValidArgs: append(names, snapshot.Exec.Name),
		Args: func(_ *cobra.Command, args []string) error {
			if previewsExec(args) {
				return gate.Command{Args: args[1:], SSH: flags.ssh}.Validate()
			}
			if flags.ssh != "" {
				return errors.New("--ssh goes only with preview exec")
			}
			_, err := namedSource(args)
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

// A payloadSource is an agent's hook or its proxy.
type payloadSource struct {
	kind    wire.Kind
	subject func(payload []byte) project.Subject
}

// namedSource returns that of the one agent that args name.
func namedSource(args []string) (payloadSource, error) {
	a, _ := providers.Named(strings.Join(args, " "))
	switch {
	case a.Hook != nil:
		return payloadSource{kind: a.Hook.Kind, subject: a.Hook.Subject}, nil
	case a.Proxy != nil:
		return payloadSource{kind: a.Proxy.Kind, subject: a.Proxy.Subject}, nil
	}
	return payloadSource{}, errors.New("name one agent: " + strings.Join(providers.Names(), " or "))
}

func previewsExec(args []string) bool { return len(args) > 0 && args[0] == snapshot.Exec.Name }

func preview(cmd *cobra.Command, args []string, flags previewFlags) (err error) {
	settings, hasDataDir := previewSettings(cmd)
	var request *approval.Request
	if previewsExec(args) {
		request, err = execRequest(args[1:], flags.ssh, daemon.ShowOf(settings))
	} else {
		source, _ := namedSource(args) // Args has checked it
		request, err = readRequest(source, daemon.ShowOf(settings))
	}
	if err != nil {
		return err
	}
	request.Origin.Host = cmp.Or(flags.host, daemon.Hostname())
	printCard(request, flags.all, flags.diff)
	if !hasDataDir {
		return nil
	}
	return printRoute(request.Subject(), settings)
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

// execRequest is what exec would ask in this directory. The program need not exist here.
func execRequest(args []string, ssh string, show snapshot.Show) (*approval.Request, error) {
	directory, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	directory, err = filepath.EvalSymlinks(directory)
	if err != nil {
		return nil, err
	}
	asked := argv.Request{Nonce: rand.Text(), Program: []byte(args[0]), Directory: []byte(directory), User: os.Getenv("USER"), SSH: ssh}
	for _, arg := range args {
		asked.Args = append(asked.Args, []byte(arg))
	}
	payload, err := json.Marshal(asked)
	if err != nil {
		return nil, err
	}
	subject := project.Subject{Directory: directory}
	if ssh == "" {
		subject.Command = argv.Text(args)
	}
	in, err := argv.Read(payload, snapshot.Scene{Show: show, Context: survey.Gather(subject)})
	return in.Request, err
}

// readRequest reads the payload on stdin, with its context on this machine.
func readRequest(source payloadSource, show snapshot.Show) (*approval.Request, error) {
	payload, oversized, err := wire.ReadPayload(os.Stdin)
	if err != nil {
		return nil, err
	}
	if oversized {
		return nil, wire.ErrOversized
	}
	scene := snapshot.Scene{Show: show}
	if source.subject != nil {
		scene.Context = survey.Gather(source.subject(payload))
	}
	in, err := daemon.Read(source.kind, payload, scene)
	if err != nil {
		return nil, fmt.Errorf("the payload is refused: %w", err)
	}
	if in.Request == nil {
		return nil, errors.New("this event has no card; pass a PermissionRequest payload")
	}
	return in.Request, nil
}

func printCard(r *approval.Request, all, diff bool) {
	heading := render.Heading{Host: r.Origin.Host, Session: r.Session, Until: time.Now().Add(time.Hour)}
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
