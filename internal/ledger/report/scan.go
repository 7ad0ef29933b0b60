package report

import (
	"bytes"
	"errors"
	"hash/maphash"
	"io"
	"slices"

	"approvalbot/internal/ledger"
)

// A batch is a run of whole lines on its way through a worker.
type batch struct {
	text      []byte
	records   []record
	malformed int
}

// scan parses on every core, and calls take for each batch in the ledger's order.
func scan(r *ledger.Reader, take func(*batch)) error {
	seed := maphash.MakeSeed()
	newWorker := func() func(*batch) struct{} {
		p := parser{seed: seed, kinds: map[string]*kind{}}
		return func(b *batch) struct{} {
			p.batch(b)
			return struct{}{}
		}
	}
	return inOrder(r, newWorker, func(b *batch, _ struct{}) { take(b) })
}

// cut fills batches with whole lines. Of a line that is too long, it passes on the start.
func cut(text io.Reader, free chan *batch, emit func(*batch)) error {
	var rest []byte
	skipping := false // through the rest of a line that is too long
	for {
		b := <-free
		buffer := slices.Grow(b.text[:0], ledger.MaxLine)[:ledger.MaxLine]
		kept := copy(buffer, rest)
		n, err := io.ReadFull(text, buffer[kept:])
		buffer = buffer[:kept+n]
		if skipping {
			_, after, found := bytes.Cut(buffer, []byte("\n"))
			buffer = buffer[:copy(buffer, after)]
			skipping = !found
		}
		end := bytes.LastIndexByte(buffer, '\n') + 1
		tooLong := end == 0 && len(buffer) == ledger.MaxLine
		if err != nil || tooLong {
			end = len(buffer)
			skipping = true
		}
		b.text = buffer[:end]
		rest = append(rest[:0], buffer[end:]...)
		emit(b)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}
