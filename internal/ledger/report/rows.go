package report

import (
	"bytes"
	"errors"
	"runtime"

	"github.com/valyala/fastjson"

	"approvalbot/internal/ledger"
)

// A RowParser makes an R of a row, or reports that the row is of no interest. It may keep neither argument.
type RowParser[R any] func(row *fastjson.Object, line []byte) (R, bool)

// Rows parses the ledger on every core, each with a parser of its own, and calls take
// for each result in the ledger's order. It counts the lines that are not a JSON object.
func Rows[R any](r *ledger.Reader, newParser func() RowParser[R], take func(R)) (malformed int, err error) {
	newWorker := func() func(*batch) []R {
		var p parser
		parse := newParser()
		return func(b *batch) []R { return parseLines(&p, b, parse) }
	}
	err = inOrder(r, newWorker, func(b *batch, results []R) {
		malformed += b.malformed
		for _, result := range results {
			take(result)
		}
	})
	return malformed, err
}

// inOrder spreads the ledger's batches over a worker for each core, and calls take for each in the ledger's order.
func inOrder[R any](r *ledger.Reader, newWorker func() func(*batch) R, take func(*batch, R)) error {
	type job struct {
		batch  *batch
		result chan R
	}
	workers := min(runtime.GOMAXPROCS(0), 8)
	batches := 3 * workers
	free := make(chan *batch, batches)
	work := make(chan job, batches)
	ordered := make(chan job, batches)
	for range batches {
		free <- &batch{}
	}
	for range workers {
		go func() {
			parse := newWorker()
			for j := range work {
				j.result <- parse(j.batch)
			}
		}()
	}
	emit := func(b *batch) {
		j := job{batch: b, result: make(chan R, 1)}
		work <- j
		ordered <- j
	}
	var err error
	go func() {
		for _, part := range r.Parts {
			err = errors.Join(err, cut(part.Text(), free, emit))
		}
		close(work)
		close(ordered)
	}()
	for j := range ordered {
		take(j.batch, <-j.result)
		free <- j.batch
	}
	return err
}

func parseLines[R any](p *parser, b *batch, parse RowParser[R]) (results []R) {
	b.malformed = 0
	for line := range bytes.Lines(b.text) {
		line = bytes.TrimSpace(line)
		if len(line) == 0 {
			continue
		}
		row := p.object(line)
		if row == nil {
			b.malformed++
			continue
		}
		if result, ok := parse(row, line); ok {
			results = append(results, result)
		}
	}
	return results
}
