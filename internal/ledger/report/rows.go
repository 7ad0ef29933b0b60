package report

import (
	"slices"

	"approvalbot/internal/ledger"
)

// OfAsks are the events of an ask's rows.
var OfAsks = []string{ledger.Asked, ledger.Answered}

// A reading is what has become of one line.
type reading[R any] struct {
	converted R
	isRow     bool
	isWanted  bool
}

// Rows reads the ledger in a directory, and counts the lines that are not a JSON object. It calls convert
// for each row of the given events, on every core, and then take in the ledger's order. progress may be nil.
func Rows[R any](directory string, events []string, convert func(*Row) R, take func(R), progress func(done, total int64)) (malformed int, err error) {
	reader, err := ledger.Open(directory)
	if err != nil {
		return 0, err
	}
	defer reader.Close()
	var done, total int64
	for _, part := range reader.Parts {
		total += part.Size
	}
	newWorker := func() func([]byte) reading[R] {
		p := newParser()
		return func(line []byte) reading[R] {
			row := p.parse(line)
			if row == nil || !slices.Contains(events, row.Event) {
				return reading[R]{isRow: row != nil}
			}
			return reading[R]{converted: convert(row), isRow: true, isWanted: true}
		}
	}
	err = ledger.Each(reader, newWorker, func(_ ledger.Position, line []byte, r reading[R]) {
		if r.isWanted {
			take(r.converted)
		} else if !r.isRow {
			malformed++
		}
		done += int64(len(line)) + 1
		if progress != nil {
			progress(done, total)
		}
	})
	return malformed, err
}
