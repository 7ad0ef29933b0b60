package ledger_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"approvalbot/internal/ledger"
	. "approvalbot/test/kit"
)

// checkedLedger has a segment for each row, and has been found whole.
func checkedLedger(t *testing.T) (l *ledger.Ledger, dir string) {
	dir = TempDir(t)
	l = open(t, dir, ledger.Options{SegmentSize: 1, Retention: time.Hour})
	for n := range 3 {
		row := AskedRow(n)
		row.AskedAt = ledger.Time(time.Now().Add(-2 * time.Hour))
		Check(l.Append(row))
	}
	Equal(t, "the first check", l.Chain(time.Minute), ledger.ChainState{})
	return l, dir
}

func TestOurOwnChangesNeedNoNewCheck(t *testing.T) {
	l, dir := checkedLedger(t)
	row := AskedRow(3)
	row.AskedAt = ledger.Time(time.Now())
	Check(l.Append(row))
	Check(l.Prune())
	Equal(t, "deleted rows", verify(dir).Pruned, 3)
	Equal(t, "the chain", l.Chain(0), ledger.ChainState{})
}

// moments bring a checked ledger into a state, which lasts until end is called.
var moments = map[string]func(l *ledger.Ledger, dir string) (end func()){
	"at rest":                      func(*ledger.Ledger, string) func() { return func() {} },
	"during a check":               func(l *ledger.Ledger, _ string) func() { return l.ProlongCheck() },
	"under another program's lock": func(_ *ledger.Ledger, dir string) func() { return HoldLedgerLock(dir) },
}

func TestAChangedLedgerNeverPassesAsWhole(t *testing.T) {
	edit := func(path string) { Write(path, strings.Replace(Read(path), `"asked"`, `"answered"`, 1)) }
	for name, change := range map[string]func(segment, active string){
		"an edited segment":     func(segment, _ string) { edit(segment) },
		"a removed segment":     func(segment, _ string) { Check(os.Remove(segment)) },
		"an unreadable segment": func(segment, _ string) { Check(os.Chmod(segment, 0o666)) },
		"an edited active file": func(_, active string) { edit(active) },
	} {
		for moment, begin := range moments {
			t.Run(name+" "+moment, func(t *testing.T) {
				l, dir := checkedLedger(t)
				end := begin(l, dir)
				segments := Must(filepath.Glob(filepath.Join(ledger.Directory(dir), "*[0-9]*")))
				change(segments[0], active(dir))
				atOnce := l.Chain(0)
				Equal(t, "faulted or doubted at once", atOnce.Fault != "" || atOnce.Assurance == ledger.Doubted, true)
				end()
				Equal(t, "faulted in the end", l.Chain(time.Minute).Fault != "", true)
			})
		}
	}
}

func TestALockOrARunningCheckAloneCastsNoDoubt(t *testing.T) {
	for moment, begin := range moments {
		l, dir := checkedLedger(t)
		end := begin(l, dir)
		Equal(t, "the chain "+moment, l.Chain(0), ledger.ChainState{})
		end()
	}
}
