package ledger

import "runtime"

// batchSize is how many bytes of lines a worker takes at a time.
const batchSize = 128 << 10

// A batch is a run of lines on its way through a worker.
type batch[R any] struct {
	text    []byte
	lines   []batchLine
	results []R
	worked  chan struct{}
}

// A batchLine says where a line stands in the ledger, and in its batch's text.
type batchLine struct {
	at         Position
	start, end int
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
		for i, line := range b.lines {
			take(line.at, b.text[line.start:line.end], b.results[i])
		}
		*b = batch[R]{text: b.text[:0], lines: b.lines[:0], results: b.results[:0], worked: b.worked}
		free <- b
	}
	return err
}

func fillBatches[R any](reader *Reader, free <-chan *batch[R], emit func(*batch[R])) (err error) {
	b := <-free
	for _, part := range reader.Parts {
		for number, line := range part.Lines(&err) {
			start := len(b.text)
			b.text = append(b.text, line...)
			b.lines = append(b.lines, batchLine{at: Position{File: part.Name, Line: number}, start: start, end: len(b.text)})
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
		for _, line := range b.lines {
			b.results = append(b.results, worker(b.text[line.start:line.end]))
		}
		b.worked <- struct{}{}
	}
}
