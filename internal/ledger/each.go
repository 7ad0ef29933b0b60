package ledger

import (
	"bytes"
	"runtime"
)

// batchSize is how many bytes of lines a worker takes at a time.
const batchSize = 128 << 10

// A batch is a run of lines on its way through a worker.
type batch[R any] struct {
	text      []byte // each line ends in a newline
	positions []Position
	results   []R
	worked    chan struct{}
}

// Each works through a ledger's lines on every core, and passes each with its result to take, in the ledger's order.
// newWorker is called once for a core. A line is good only until take returns.
func Each[R any](reader *Reader, newWorker func() func(line []byte) R, take func(at Position, line []byte, result R)) (err error) {
	workers := min(runtime.GOMAXPROCS(0), 8)
	batches := 4 * workers
	free := make(chan *batch[R], batches)
	work := make(chan *batch[R], batches)
	ordered := make(chan *batch[R], batches)
	for range batches {
		free <- &batch[R]{worked: make(chan struct{}, 1)}
	}
	for range workers {
		go workOn(work, newWorker())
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
		<-b.worked
		rest := b.text
		for i, result := range b.results {
			var line []byte
			line, rest, _ = bytes.Cut(rest, []byte("\n"))
			take(b.positions[i], line, result)
		}
		*b = batch[R]{text: b.text[:0], positions: b.positions[:0], results: b.results[:0], worked: b.worked}
		free <- b
	}
	return err
}

func fillBatches[R any](reader *Reader, free <-chan *batch[R], emit func(*batch[R])) (err error) {
	b := <-free
	for _, part := range reader.Parts {
		for number, line := range part.Lines(&err) {
			b.text = append(append(b.text, line...), '\n')
			b.positions = append(b.positions, Position{File: part.Name, Line: number})
			if len(b.text) >= batchSize {
				emit(b)
				b = <-free
			}
		}
	}
	emit(b)
	return err
}

func workOn[R any](work <-chan *batch[R], worker func([]byte) R) {
	for b := range work {
		for line := range bytes.Lines(b.text) {
			b.results = append(b.results, worker(line[:len(line)-1]))
		}
		b.worked <- struct{}{}
	}
}
