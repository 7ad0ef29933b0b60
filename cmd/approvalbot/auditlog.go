package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"approvalbot/internal/config"
	"approvalbot/internal/config/operators"
	"approvalbot/internal/config/routes"
	"approvalbot/internal/ledger"
	"approvalbot/internal/ledger/history"
	"approvalbot/internal/ledger/names"
)

func auditLogCommand() *cobra.Command {
	var since string
	var asCSV bool
	var filter history.Filter
	cmd := &cobra.Command{
		Use:   "log",
		Short: "List who approved what, a line for each ask",
		Long:  "List each ask, oldest first: when (in UTC), host, provider, tool, risk, ending and who. It checks the chain,\nand an ask whose row was changed ends in \"unverified\". Exits 2 if the ledger is unsafe or unreadable.",
		Example: `  approvalbot audit log --since 7d --host 'prod-*'
  approvalbot audit log --actor lead --decision allow --csv > approvals.csv`,
		Args: func(cmd *cobra.Command, args []string) (err error) {
			if asCSV && wantsJSON(cmd) {
				return errors.New("--json and --csv are two formats; give one")
			}
			filter.Since, err = parseSince(since)
			return errors.Join(err, cobra.NoArgs(cmd, args))
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := listAsks(cmd, filter, asCSV); err != nil {
				return exitError{status: unreadableStatus, err: err}
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.Bool("json", false, "print a JSON object for each ask, one a line")
	flags.BoolVar(&asCSV, "csv", false, "print a table that is safe to open in a spreadsheet")
	flags.StringVar(&since, "since", "", "only asks from then on: 24h, 7d, or a UTC date such as 2026-03-01")
	flags.StringVar(&filter.Host, "host", "", "only asks from this machine, or over SSH to it; * stands for any text")
	flags.StringVar(&filter.Actor, "actor", "", "only asks that this person answered: a name or a Telegram id")
	flags.StringVar(&filter.Decision, "decision", "", "only asks with this decision: "+strings.Join(history.Decisions, ", "))
	flags.StringVar(&filter.Request, "request", "", "only the ask whose card has this request code")
	return cmd
}

func listAsks(cmd *cobra.Command, filter history.Filter, asCSV bool) error {
	directory, err := ledgerDirectory(cmd)
	if err != nil {
		return err
	}
	if isMissing(directory) {
		fmt.Fprintf(os.Stderr, "There is no ledger at %s, so the log is empty.\n", directory)
		return nil
	}
	known, err := knownNames(cmd)
	if err != nil {
		return err
	}
	selection, err := known.Select(filter)
	if err != nil {
		return err
	}
	var out history.Writer
	switch {
	case asCSV:
		out = history.CSV(os.Stdout)
	case wantsJSON(cmd):
		out = history.JSON(os.Stdout)
	default:
		out = history.Text(os.Stdout, known, isTerminal(os.Stdout))
	}
	chain, err := verifyChain(cmd)
	if err != nil {
		return err
	}
	trust, caveat := trustIn(chain, directory)
	counts, err := history.List(directory, known, selection, trust, out)
	if err != nil {
		return err
	}
	fmt.Fprint(os.Stderr, caveat)
	if counts.Malformed > 0 {
		fmt.Fprintf(os.Stderr, "Lines that are not a row were skipped: %d. To check the ledger, run: approvalbot audit verify\n", counts.Malformed)
	}
	if counts.Listed == 0 {
		fmt.Fprintln(os.Stderr, "No ask matches.")
	}
	return nil
}

// trustIn says how far the rows of a ledger can be believed, and what the reader must be told.
func trustIn(chain chainVerdict, directory string) (trust history.Trust, caveat string) {
	ofAnotherKey := chain.Chained == 0 && filepath.Clean(directory) != ledger.Directory(chain.keyDir)
	switch {
	case chain.Keyless || ofAnotherKey:
		return history.TrustAll, "These rows are NOT verified, since their audit.key was not found. Name the daemon's directory with --data-dir.\n"
	case !chain.OK:
		return history.OnlySigned, chain.String() + "Asks may be missing here, and one whose row was changed ends in \"unverified\".\n"
	case chain.Unchained > 0:
		return history.PreferSigned, chain.unvouched()
	}
	return history.TrustAll, chain.unvouched()
}

// knownNames gathers the names that lie beside the ledger's key. A source that cannot
// be read costs only its names, and is reported.
func knownNames(cmd *cobra.Command) (*history.Names, error) {
	_, dir, err := chainPaths(cmd)
	if err != nil {
		return nil, err
	}
	key, err := ledger.ReadKey(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return &history.Names{}, nil
	}
	if err != nil {
		return nil, err
	}
	stored, storedErr := names.Read(dir, key)
	settings, settingsErr := config.Load(dir, nil)
	ids, rosterErr := operators.Roster{DataDir: dir, Named: settings.Operators}.IDs()
	people, peopleErr := routes.People(dir)
	if err := errors.Join(storedErr, settingsErr, rosterErr, peopleErr); err != nil {
		complain(fmt.Errorf("some names may be missing: %w", err))
	}
	return history.NewNames(key, stored.Parties, ids, people), nil
}
