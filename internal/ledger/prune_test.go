package ledger_test

import (
	"testing"
	"time"

	"approvalbot/internal/ledger"
	. "approvalbot/test/kit"
)

func TestPruneKeepsRowsWhenTheClockIsInDoubt(t *testing.T) {
	const day = 24 * time.Hour
	for _, c := range []struct {
		name string
		ages []time.Duration // of each row, by the present clock
		want int64
	}{
		{"a sound clock", []time.Duration{40 * day, 35 * day, 2 * day, 0}, 2},
		{"the clock jumped ahead", []time.Duration{403 * day, 402 * day, 401 * day, 400 * day}, 0},
		{"the clock was set back for a while", []time.Duration{2 * day, 900 * day, 900 * day, 0}, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := TempDir(t)
			l := open(t, dir, ledger.Options{SegmentSize: 1, Retention: 30 * day})
			for n, age := range c.ages {
				row := AskedRow(n)
				row.AskedAt = ledger.Time(time.Now().Add(-age))
				Check(l.Append(row))
			}
			Check(l.Prune())
			v := verify(dir)
			Equal(t, "the chain's fault", v.Fault, "")
			Equal(t, "deleted rows", v.Pruned, c.want)
		})
	}
}

func TestPruneKeepsARecentChangeBesideOldAsks(t *testing.T) {
	dir := TempDir(t)
	old := AskedRow(0)
	old.AskedAt = ledger.Time(time.Now().Add(-48 * time.Hour))
	change := ledger.Change{What: ledger.Routes, How: "edited"}.Rows(Must(ledger.EnsureKey(dir)), time.Now())[0]
	first := open(t, dir, ledger.Options{})
	Check(first.Append(old))
	Check(first.Append(change))
	first.Close()

	l := open(t, dir, ledger.Options{SegmentSize: 1, Retention: time.Hour})
	Check(l.Append(AskedRow(1)))
	Check(l.Prune())
	Equal(t, "deleted rows", verify(dir).Pruned, 0)
}
