package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"approvalbot/internal/daemon"
	"approvalbot/internal/ledger"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/safefile"
)

func (e *exam) storage() {
	data := e.settings.DataDir
	records := ledger.Directory(data)
	unsafe := errors.Join(checkSmallFiles(data), checkLedgerFiles(records))
	e.result("directories", cmp.Or(unsafe, e.problem(daemon.DiskFull, daemon.Damaged)), "only you can change "+data)

	if _, err := os.Lstat(records); err != nil || unsafe != nil {
		e.add("chain", agent.Skip, "there is no ledger here that can be read")
		return
	}
	v, err := ledger.Verify(records, data, func(ledger.Position, []byte, bool) {})
	switch {
	case err != nil:
		e.add("chain", agent.Fail, err.Error())
	case v.Fault != "":
		e.add("chain", agent.Fail, v.Fault+"; keep a copy as evidence, then start a new chain as docs/approval-audit.md says")
	default:
		e.result("chain", e.problem(daemon.Unlogged), fmt.Sprintf("whole, with %d rows", v.Chained))
	}
}

// smallFiles are the files of the data directory that are read whole.
var smallFiles = []string{"config.env", "operators", "invitation", "here", "dropped-hosts", "audit.key", "audit.head"}

// checkSmallFiles reads each as the daemon would. What does not exist yet is no fault.
func checkSmallFiles(dataDir string) error {
	for _, name := range smallFiles {
		if _, err := safefile.ReadOptional(dataDir, name); err != nil {
			return err
		}
	}
	return nil
}

// checkLedgerFiles checks that the ledger's directory and all in it are the owner's alone.
func checkLedgerFiles(path string) error {
	dir, err := safefile.Open(path, safefile.Options{Strict: true})
	if err != nil {
		return unlessAbsent(err)
	}
	defer dir.Close()
	names, err := dir.Names()
	for _, name := range names {
		f, err := dir.File(name, os.O_RDONLY)
		if err == nil {
			err = f.Close()
		}
		if unlessAbsent(err) != nil {
			return err
		}
	}
	return err
}

func unlessAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
