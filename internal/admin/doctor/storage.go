package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"approvalbot/internal/daemon"
	"approvalbot/internal/ledger"
	"approvalbot/internal/safefile"
)

func (e *exam) storage() {
	data := e.settings.DataDir
	records := ledger.Directory(data)
	unsafe := errors.Join(ownerOnly(data, false, "config.env", "operators", "audit.key", "audit.head"), ownerOnly(records, true))
	e.result("directories", unsafe, "only you can change "+data)

	if _, err := os.Lstat(records); err != nil || unsafe != nil {
		e.add("chain", Skip, "there is no ledger here that can be read")
		return
	}
	v, err := ledger.Verify(records, data, func(ledger.Position, []byte, bool) {})
	switch {
	case err != nil:
		e.add("chain", Fail, err.Error())
	case v.Fault != "":
		e.add("chain", Fail, v.Fault+"; keep a copy as evidence, then start a new chain as docs/approval-audit.md says")
	default:
		e.result("chain", e.problem(daemon.Unlogged), fmt.Sprintf("whole, with %d rows", v.Chained))
	}
}

// ownerOnly checks a directory and the named files in it or, if it is strict,
// all of them. What does not exist yet is no fault.
func ownerOnly(path string, strict bool, names ...string) error {
	dir, err := safefile.Open(path, safefile.Options{Strict: strict})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer dir.Close()
	if strict {
		names, err = dir.Names()
	}
	for _, name := range names {
		if f, problem := dir.File(name, os.O_RDONLY); problem == nil {
			_ = f.Close()
		} else if !errors.Is(problem, fs.ErrNotExist) {
			return problem
		}
	}
	return err
}
