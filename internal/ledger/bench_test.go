package ledger_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"approvalbot/internal/ledger"
	. "approvalbot/test/kit"
)

func BenchmarkAppend(b *testing.B) {
	for _, rows := range []int{100, 1_000_000} {
		dir := TempDir(b)
		WriteLedger(dir, rows)
		b.Run(fmt.Sprint(rows, "-rows"), func(b *testing.B) {
			l, bare := open(b, dir, ledger.Options{SegmentSize: 1 << 40}), Must(os.Create(filepath.Join(dir, "bare")))
			line, n := make([]byte, 1100), rows
			var row ledger.Row
			Compare(b, func() { n++; row = AskedRow(n) }, func() {
				Must(bare.Write(line))
				Check(bare.Sync())
			}, func() { Check(l.Append(row)) })
			Check(bare.Close())
		})
	}
}
