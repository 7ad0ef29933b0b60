package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"approvalbot/internal/approval"
	"approvalbot/internal/ledger"
	"approvalbot/internal/ledger/report"
	"approvalbot/internal/render"
)

// chainPaths returns the ledger's directory, and the one with its key: that is
// the one above it, unless --data-dir says otherwise or the ledger is a copy.
func chainPaths(cmd *cobra.Command) (directory, keyDir string, err error) {
	if directory, err = ledgerDirectory(cmd); err != nil {
		return "", "", err
	}
	above := filepath.Join(directory, "..")
	if _, err := ledger.ReadKey(above); err == nil && dataDirFlag(cmd) == "" {
		return directory, above, nil
	}
	keyDir, err = dataDir(cmd)
	if err != nil {
		return "", "", err
	}
	// Beside its key, a missing ledger is a cut for the chain to show. Elsewhere it is a wrong path.
	_, err = ledger.ReadKey(keyDir)
	besideKey := err == nil && directory == ledger.Directory(keyDir)
	if isMissing(directory) && !besideKey {
		return "", "", fmt.Errorf("there is no ledger at %s; check --data-dir, BOT_DATA_DIR or --directory", directory)
	}
	if dataDirFlag(cmd) != "" && isMissing(keyDir) {
		return "", "", fmt.Errorf("%s does not exist; check --data-dir", keyDir)
	}
	return directory, keyDir, nil
}

func verifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "verify",
		Short:   "Check that no row was edited, removed, inserted or moved",
		Long:    "Check the ledger's chain against the stored key. Exits 0 if it is whole, and otherwise 1.",
		Example: "  approvalbot audit verify",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			directory, keyDir, err := chainPaths(cmd)
			if err != nil {
				return err
			}
			v, err := ledger.Verify(directory, keyDir, func(ledger.Position, []byte, bool) {})
			if err != nil {
				return err
			}
			if v.Fault != "" {
				fmt.Println("The chain is broken:", v.Fault)
				return exitError{status: 1}
			}
			if _, err := ledger.ReadKey(keyDir); err != nil {
				fmt.Printf("There is no chain to check: %s has no key, and no row is chained.\n", keyDir)
			} else {
				fmt.Printf("The chain is whole: %d rows, under the key in %s.\n", v.Chained, keyDir)
			}
			if v.Pruned > 0 {
				fmt.Printf("The retention has deleted %d older rows.\n", v.Pruned)
			}
			if v.Unchained > 0 {
				fmt.Printf("%d unchained lines stand ahead of the chain, as another program would leave them. Nothing vouches for those.\n", v.Unchained)
			}
			for _, at := range v.Torn {
				fmt.Printf("%s is torn, as by a crash, and is ignored.\n", at)
			}
			return nil
		},
	}
}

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
		line, sequel := approval.ClosingLine(r)
		c := report.Copy{Card: r.Card, Closing: line, Receipt: r.Receipt, Sequel: sequel}
		c.HasOtherStatus = line == "" && r.Status != ""
		copies = append(copies, c)
	}
	return copies
}
