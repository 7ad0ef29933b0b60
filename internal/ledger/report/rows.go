package report

import (
	"bytes"
	"runtime"
	"slices"

	"approvalbot/internal/ledger"
)

// batchSize is how many bytes of lines a worker takes at a time.
const batchSize = 128 << 10

// OfAsks are the events of an ask's rows.
var OfAsks = []string{ledger.Asked, ledger.Answered}

// A batch is a run of lines on its way through a worker.
type batch[R any] struct {
	text      []byte
	results   []R
	malformed int
	parsed    chan struct{}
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

	workers := min(runtime.GOMAXPROCS(0), 8)
	batches := 4 * workers
	free := make(chan *batch[R], batches)
	work := make(chan *batch[R], batches)
	ordered := make(chan *batch[R], batches)
	for range batches {
		free <- &batch[R]{parsed: make(chan struct{}, 1)}
	}
	for range workers {
		go parseBatches(work, events, convert)
	}
	go func() {
		err = fillBatches(reader, free, func(b *batch[R]) {
			work <- b
			ordered <- b
		})
		close(work)
		close(ordered)
	}()
	for b := range ordered {
		<-b.parsed
		malformed += b.malformed
		for _, result := range b.results {
			take(result)
		}
		done += int64(len(b.text))
		if progress != nil {
			progress(done, total)
		}
		*b = batch[R]{text: b.text[:0], results: b.results[:0], parsed: b.parsed}
		free <- b
	}
	return malformed, err
}

func fillBatches[R any](reader *ledger.Reader, free <-chan *batch[R], emit func(*batch[R])) (err error) {
	b := <-free
	for _, part := range reader.Parts {
		for _, line := range part.Lines(&err) {
			b.text = append(append(b.text, line...), '\n')
			if len(b.text) >= batchSize {
				emit(b)
				b = <-free
			}
		}
	}
	emit(b)
	return err
}

func parseBatches[R any](work <-chan *batch[R], events []string, convert func(*Row) R) {
	p := newParser()
	for b := range work {
		for line := range bytes.Lines(b.text) {
			row := p.parse(line[:len(line)-1])
			switch {
			case row == nil:
				b.malformed++
			case slices.Contains(events, row.Event):
				b.results = append(b.results, convert(row))
			}
		}
		b.parsed <- struct{}{}
	}
}
