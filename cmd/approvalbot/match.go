package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"approvalbot/internal/approval/cards"
	"approvalbot/internal/ledger/report"
	"approvalbot/internal/render"
)

func matchCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "match",
		Short: "Look up a card copied from Telegram",
		Long: `Read a card from stdin, and say whether exactly that text was asked, how it ended, and
whether the chain vouches for its rows. Exits 1 if it was not asked, or if its closing
line or its receipt disagrees with the ledger, and otherwise 0.`,
		Example: "  pbpaste | approvalbot audit match",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			const longest = 64 << 10
			directory, keyDir, err := chainPaths(cmd)
			if err != nil {
				return err
			}
			if isTerminal(os.Stdin) {
				fmt.Fprintln(os.Stderr, "Paste the card, then press Enter and Ctrl-D.")
			}
			text := transform.NewReader(io.LimitReader(os.Stdin, longest), unicode.BOMOverride(transform.Nop))
			copied, err := io.ReadAll(text)
			if err != nil || len(copied) == 0 {
				return errors.Join(err, errors.New("no card on stdin; copy the whole message from Telegram, and pipe it in"))
			}
			match, err := report.Find(directory, keyDir, readCopies(string(copied)))
			if err != nil {
				return err
			}
			fmt.Print(match)
			if !match.Agrees() {
				return exitError{status: 1}
			}
			return nil
		},
	}
}

// readCopies returns each way to read a copied card.
func readCopies(text string) (copies []report.Copy) {
	for _, r := range render.Readings(text) {
		line, sequel := cards.ClosingLine(r)
		c := report.Copy{Card: r.Card, Closing: line, Receipt: r.Receipt, Sequel: sequel}
		c.HasOtherStatus = line == "" && r.Status != ""
		copies = append(copies, c)
	}
	return copies
}
