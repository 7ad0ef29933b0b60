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
	var since, until string
	var asCSV, changes bool
	var filter history.Filter
	cmd := &cobra.Command{
		Use:   "log",
		Short: "List who approved what, a line for each ask",
		Long:  "List each ask, oldest first: when (in UTC), host, provider, tool, risk, ending and who. It checks the chain,\nand an ask whose row was changed ends in \"unverified\". Exits 2 if the ledger is unsafe or unreadable.",
		Example: `  approvalbot audit log --since 7d --host 'prod-*'
  approvalbot audit log --changes --since 2026-01-01 --until 2026-04-01
  approvalbot audit log --actor lead --decision allow --csv > approvals.csv`,
		Args: func(cmd *cobra.Command, args []string) (err error) {
			if asCSV && wantsJSON(cmd) {
				return errors.New("--json and --csv are two formats; give one")
			}
			if changes && filter.Decision+filter.Request != "" {
				return errors.New("--decision and --request are about asks; leave them out with --changes")
			}
			var untilErr error
			filter.Since, err = parseMoment("--since", since)
			filter.Until, untilErr = parseMoment("--until", until)
			if !filter.Until.IsZero() && !filter.Since.Before(filter.Until) {
				return errors.New("--until must be later than --since; a date means the start of that day")
			}
			return errors.Join(err, untilErr, cobra.NoArgs(cmd, args))
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := listRows(cmd, filter, changes, asCSV); err != nil {
				return exitError{status: unreadableStatus, err: err}
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.Bool("json", false, "print a JSON object for each ask, one a line")
	flags.BoolVar(&asCSV, "csv", false, "print a table that is safe to open in a spreadsheet")
	flags.StringVar(&since, "since", "", "only asks from then on: 24h, 7d, or a UTC date such as 2026-03-01")
	flags.StringVar(&until, "until", "", "only asks before then, given as for --since; a date means its start")
	flags.BoolVar(&changes, "changes", false, "list the changes to who may decide, in place of the asks")
	flags.StringVar(&filter.Host, "host", "", "only asks from this machine, or over SSH to it; * stands for any text")
	flags.StringVar(&filter.Actor, "actor", "", "only asks that this person answered, even with a yes that fell short: a name or a Telegram id")
	flags.StringVar(&filter.Decision, "decision", "", "only asks with this decision: "+strings.Join(history.Decisions, ", "))
	flags.StringVar(&filter.Request, "request", "", "only the ask whose card has this request code")
	return cmd
}

func listRows(cmd *cobra.Command, filter history.Filter, changes, asCSV bool) error {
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
	chain, err := verifyChain(cmd)
	if err != nil {
		return err
	}
	trust, caveat := trustIn(chain, directory)
	l := listing{directory: directory, known: known, selection: selection, trust: trust, asCSV: asCSV, asJSON: wantsJSON(cmd)}
	list, noun := l.asks, "ask"
	if changes {
		list, noun = l.changes, "change"
	}
	counts, err := list()
	if err != nil {
		return err
	}
	fmt.Fprint(os.Stderr, caveat)
	if counts.Malformed > 0 {
		fmt.Fprintf(os.Stderr, "Lines that are not a row were skipped: %d. To check the ledger, run: approvalbot audit verify\n", counts.Malformed)
	}
	if counts.Listed == 0 {
		fmt.Fprintln(os.Stderr, "No", noun, "matches.")
	}
	return nil
}

// A listing is what audit log was asked to print.
type listing struct {
	directory     string
	known         *history.Names
	selection     history.Selection
	trust         history.Trust
	asCSV, asJSON bool
}

func (l listing) asks() (history.Counts, error) {
	out := history.Text(os.Stdout, l.known, isTerminal(os.Stdout))
	switch {
	case l.asCSV:
		out = history.CSV(os.Stdout)
	case l.asJSON:
		out = history.JSON(os.Stdout)
	}
	return history.List(l.directory, l.known, l.selection, l.trust, out)
}

func (l listing) changes() (history.Counts, error) {
	changes, malformed, err := history.Changes(l.directory, l.known, l.selection, l.trust)
	switch {
	case err != nil:
	case l.asCSV:
		err = history.WriteChangesCSV(os.Stdout, changes)
	case l.asJSON:
		err = history.WriteChangesJSON(os.Stdout, changes)
	default:
		err = history.WriteChanges(os.Stdout, changes, isTerminal(os.Stdout))
	}
	return history.Counts{Listed: len(changes), Malformed: malformed}, err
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
