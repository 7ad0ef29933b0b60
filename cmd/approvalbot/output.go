package main

import (
	"fmt"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"
	"golang.org/x/term"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func wantsColour(f *os.File) bool {
	return isTerminal(f) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

func complain(err error) { fmt.Fprintln(os.Stderr, "approvalbot:", err) }

// printJSON prints one line, with sorted map keys.
func printJSON[T any](value T) error {
	encoded, err := json.Marshal(value, json.Deterministic(true))
	if err == nil {
		_, err = fmt.Printf("%s\n", encoded)
	}
	return err
}

func addJSONFlag(cmd *cobra.Command) { cmd.Flags().Bool("json", false, "print one line of JSON") }

func wantsJSON(cmd *cobra.Command) bool { return cmd.Flag("json").Value.String() == "true" }

// printVerdict prints a report in the form asked for, and exits 1 unless it is good.
func printVerdict[R fmt.Stringer](cmd *cobra.Command, report R, good bool) (err error) {
	if wantsJSON(cmd) {
		err = printJSON(report)
	} else {
		fmt.Print(report)
	}
	if !good {
		return exitError{status: 1, err: err}
	}
	return err
}
