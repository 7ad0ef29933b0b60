package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"approvalbot/internal/client/gate"
	"approvalbot/internal/config"
	"approvalbot/internal/wire"
)

// The first two are from sysexits.h, and the others are a shell's.
const (
	noDaemonStatus    = 69
	notApprovedStatus = 77
	notRunStatus      = 126
	notFoundStatus    = 127
)

func execCommand() *cobra.Command {
	var c gate.Command
	cmd := &cobra.Command{
		Use:   "exec [--ssh HOST] [--stdin] [--editable] [--reason TEXT] [--timeout D] [--env NAME]... -- ARGV...",
		Short: "Run a command once it is approved",
		Long: `Show a command in Telegram, and run it once it is approved. No local shell is involved.
Exits with the command's status, 77 if it was not approved, or 69 if there is no daemon.`,
		Example: `  approvalbot exec -- ./deploy.sh production
  approvalbot exec --reason "nightly release" --env STAGE --timeout 5m -- npm run release
  approvalbot exec --ssh db1 -- systemctl restart postgresql`,
		DisableFlagsInUseLine: true,
		Args: func(cmd *cobra.Command, args []string) error {
			c.Args = args
			if c.SSH == "" && cmd.Flags().Changed("ssh") { // an unset variable must not run it here
				return errors.New("--ssh is empty; name a host, or leave the flag out")
			}
			return c.Validate()
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := clientDataDir(dataDirFlag(cmd))
			if err != nil {
				return exitError{status: noDaemonStatus, err: err}
			}
			c.OnWaiting = announceWait
			approved, err := gate.Ask(cmd.Context(), dir, c)
			if err == nil {
				err = gate.Run(approved)
			}
			switch {
			case errors.Is(err, wire.ErrNoDaemon):
				return exitError{status: noDaemonStatus, err: err}
			case errors.Is(err, gate.ErrNotApproved):
				return exitError{status: notApprovedStatus, err: err}
			case errors.Is(err, gate.ErrNotFound):
				return exitError{status: notFoundStatus, err: err}
			}
			return exitError{status: notRunStatus, err: err}
		},
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().StringVar(&c.SSH, "ssh", "", "run it on this host, through ssh")
	cmd.Flags().BoolVar(&c.Stdin, "stdin", false, "pass stdin on, in place of /dev/null; the card says so")
	cmd.Flags().BoolVar(&c.Editable, "editable", false, "let the reply run: COMMAND put another command in its place")
	cmd.Flags().StringVar(&c.Reason, "reason", "", "say on the card why it should run")
	cmd.Flags().StringArrayVar(&c.Variables, "env", nil, "show the value of the variable `NAME` on the card; may be repeated")
	cmd.Flags().Func("timeout", "wait no longer than `D`, such as 90s or 5m; it cannot lengthen the daemon's wait", func(text string) (err error) {
		c.Timeout, err = parseTimeout(text)
		return err
	})
	return cmd
}

func parseTimeout(text string) (time.Duration, error) {
	timeout, err := config.ParseDuration(text)
	if err != nil || timeout <= 0 {
		return 0, errors.New("give a time above zero, such as 90s or 5m")
	}
	return timeout, nil
}

// announceWait tells a person what exec waits for. A script's stderr gets only what is amiss.
func announceWait(code string) {
	if isTerminal(os.Stderr) {
		fmt.Fprintf(os.Stderr, "approvalbot: waiting for an answer in Telegram to request %s\n", code)
	}
}
