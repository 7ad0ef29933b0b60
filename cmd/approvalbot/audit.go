package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"approvalbot/internal/config"
	"approvalbot/internal/daemon"
	"approvalbot/internal/ledger"
	"approvalbot/internal/ledger/report"
)

const unreadableStatus = 2

func auditCommand() *cobra.Command {
	var since string
	var prometheus bool
	var o report.Options
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Summarise the ledger",
		Long:  "Summarise the ledger, which holds no request text. Exits 2 if it is unsafe or unreadable.",
		Example: `  approvalbot audit --since 7d
  approvalbot audit --json --directory /srv/bot/approval-audit`,
		Args: func(cmd *cobra.Command, args []string) (err error) {
			if prometheus && wantsJSON(cmd) {
				return errors.New("--json and --prometheus are two formats; give one of them")
			}
			o.Since, err = parseMoment("--since", since)
			return errors.Join(err, cobra.NoArgs(cmd, args))
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			if prometheus {
				return printMetrics(cmd, o)
			}
			summary, err := summarise(cmd, o)
			if err != nil {
				if wantsJSON(cmd) {
					fmt.Printf(`{"ok": false, "reason": "read-error", "schema_version": %d}`+"\n", ledger.SchemaVersion)
				}
				return exitError{status: unreadableStatus, err: err}
			}
			if wantsJSON(cmd) {
				return printJSON(summary)
			}
			fmt.Print(summary.Text(wantsColour(os.Stdout)))
			return nil
		},
	}
	addJSONFlag(cmd)
	cmd.Flags().BoolVar(&prometheus, "prometheus", false, "print Prometheus's text format, for a textfile collector")
	cmd.Flags().StringVar(&since, "since", "", "count only asks from then on: 24h, 7d, or a UTC date such as 2026-03-01")
	cmd.PersistentFlags().String("directory", "", "the ledger's directory (default approval-audit in the data directory)")
	cmd.AddCommand(auditLogCommand(), verifyCommand(), matchCommand())
	return cmd
}

// printMetrics fails on a wrong path, for which zeros would pass as a quiet day.
func printMetrics(cmd *cobra.Command, o report.Options) error {
	chain, err := verifyChain(cmd)
	var summary *report.Report
	if err == nil {
		summary, err = summarise(cmd, o)
	}
	if err != nil {
		return exitError{status: unreadableStatus, err: err}
	}
	var m report.Metrics
	m.Flag("chain_ok", "Whether audit verify passes.", chain.OK)
	m.Gauge("chained_rows", "Rows that were written under the key.", float64(chain.Chained))
	daemon.AddMetrics(cmd.Context(), &m, chain.keyDir, version())
	_, err = fmt.Print(summary.Prometheus(), m.String())
	return err
}

func summarise(cmd *cobra.Command, o report.Options) (*report.Report, error) {
	directory, err := ledgerDirectory(cmd)
	if err != nil {
		return nil, err
	}
	if isMissing(directory) {
		fmt.Fprintf(os.Stderr, "There is no ledger at %s, so the report is empty.\n", directory)
	}
	show, erase := progress()
	defer erase()
	o.Progress = show
	return report.Summarise(directory, o)
}

func ledgerDirectory(cmd *cobra.Command) (string, error) {
	if directory := cmd.Flag("directory").Value.String(); directory != "" {
		return directory, nil
	}
	dir, err := dataDir(cmd)
	return ledger.Directory(dir), err
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func parseMoment(flag, text string) (time.Time, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, nil
		}
	}
	hasUnit := strings.Trim(text, "0123456789.") != "" // a bare number could be days, seconds or a year
	if d, err := config.ParseDuration(text); err == nil && hasUnit {
		return time.Now().Add(-d), nil
	}
	return time.Time{}, fmt.Errorf("%s %q is not understood; give 24h, 7d, or a date such as 2026-03-01", flag, text)
}

// progress shows a percentage on a terminal, once a read has taken a noticeable time.
func progress() (show func(done, total int64), erase func()) {
	const every = 200 * time.Millisecond
	terminal := isTerminal(os.Stderr)
	next := time.Now().Add(every)
	shown := false
	show = func(done, total int64) {
		if terminal && time.Now().After(next) {
			next = time.Now().Add(every)
			shown = true
			fmt.Fprintf(os.Stderr, "\rReading the ledger: %3d%%", 100*done/max(done, total, 1))
		}
	}
	return show, func() {
		if shown {
			fmt.Fprintf(os.Stderr, "\r%24s\r", "")
		}
	}
}
