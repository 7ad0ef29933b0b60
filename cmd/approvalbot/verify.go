package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"approvalbot/internal/ledger"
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
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Check that no row was edited, removed, inserted or moved",
		Long:  "Check the ledger's chain against the stored key. Exits 0 if it is whole, and otherwise 1.",
		Example: `  approvalbot audit verify
  approvalbot audit verify --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			verdict, err := verifyChain(cmd)
			if err != nil && !wantsJSON(cmd) {
				return err
			}
			if err != nil {
				verdict = chainVerdict{State: chainUnreadable, Verification: ledger.Verification{Fault: err.Error()}}
			}
			return printVerdict(cmd, verdict, verdict.OK)
		},
	}
	addJSONFlag(cmd)
	return cmd
}

// The states of a chain.
const (
	chainWhole      = "whole"
	chainAbsent     = "none"
	chainBroken     = "broken"
	chainUnreadable = "unreadable"
)

// A chainVerdict is what audit verify prints.
type chainVerdict struct {
	OK    bool   `json:"ok"`
	State string `json:"state"`
	ledger.Verification

	keyDir string
}

func verifyChain(cmd *cobra.Command) (chainVerdict, error) {
	directory, keyDir, err := chainPaths(cmd)
	if err != nil {
		return chainVerdict{}, err
	}
	v, err := ledger.Verify(directory, keyDir, func(ledger.Position, []byte, bool) {})
	if err != nil {
		return chainVerdict{}, err
	}
	verdict := chainVerdict{OK: v.Fault == "", State: chainWhole, Verification: v, keyDir: keyDir}
	switch {
	case !verdict.OK:
		verdict.State = chainBroken
	case v.Keyless:
		verdict.State = chainAbsent
	}
	return verdict, nil
}

func (v chainVerdict) String() string {
	var b strings.Builder
	switch v.State {
	case chainBroken:
		return "The chain is broken: " + v.Fault + "\n"
	case chainAbsent:
		fmt.Fprintf(&b, "There is no chain to check: %s has no key, and no row is chained.\n", v.keyDir)
	default:
		fmt.Fprintf(&b, "The chain is whole: %d rows, under the key in %s.\n", v.Chained, v.keyDir)
	}
	if v.Pruned > 0 {
		fmt.Fprintf(&b, "The retention has deleted %d older rows.\n", v.Pruned)
	}
	b.WriteString(v.unvouched())
	for _, at := range v.Torn {
		fmt.Fprintf(&b, "%s is torn, as by a crash, and is ignored.\n", at)
	}
	return b.String()
}

// unvouched names what is shown although the key cannot bear it out.
func (v chainVerdict) unvouched() (lines string) {
	if v.Unchained > 0 {
		lines += fmt.Sprintf("%d unchained lines stand ahead of the chain, as another program would leave them. Nothing vouches for those.\n", v.Unchained)
	}
	if v.Unsigned > 0 {
		lines += fmt.Sprintf("%d names of operators in audit.names are unsigned, as an earlier release left them. Nothing vouches for those, so go by the id.\n", v.Unsigned)
	}
	return lines
}
