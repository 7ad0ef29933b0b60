package relay

import (
	"bufio"
	"errors"
	"io"
	"sync"

	"approvalbot/internal/wire"
)

const (
	bufferSize = 64 << 10
	// maxHeld is the most of a line that is held in memory. The daemon takes no more.
	maxHeld = wire.MaxPayload
)

// An outlet takes a line at a time, so that one of ours never lands inside another.
type outlet struct {
	mu      sync.Mutex
	w       io.Writer
	midLine bool // the input ended with no line break, so nothing may follow
}

// send writes a line of our own. If the reader has gone, it needs none.
func (o *outlet) send(line []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.midLine {
		_, _ = o.w.Write(line)
	}
}

// A filter is shown each line, or the start of one past maxHeld, and reports whether it is to pass.
type filter func(line []byte, whole bool) bool

// pump copies lines until either end fails.
func (o *outlet) pump(r io.Reader, passes filter) {
	in := lineReader{Reader: bufio.NewReaderSize(r, bufferSize)}
	for {
		start, state := in.readStart()
		if len(start) == 0 || o.forward(start, state, in.Reader, passes) != nil {
			return
		}
	}
}

// forward holds the lock while it filters, so that whatever a line sets off is written after it.
func (o *outlet) forward(start []byte, state error, in *bufio.Reader, passes filter) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	whole := !errors.Is(state, bufio.ErrBufferFull)
	if !passes(start, whole) {
		return copyLine(io.Discard, start, state, in)
	}
	err := copyLine(o.w, start, state, in)
	o.midLine = err != nil
	return err
}

// A lineReader has one buffer for long lines, so its memory does not depend on their length or number.
type lineReader struct {
	*bufio.Reader
	long []byte // nil until a line needs it
}

// readStart returns a line, or its start and bufio.ErrBufferFull. The bytes last until the next read.
func (in *lineReader) readStart() ([]byte, error) {
	part, err := in.ReadSlice('\n')
	if !errors.Is(err, bufio.ErrBufferFull) {
		return part, err
	}
	if in.long == nil {
		in.long = make([]byte, maxHeld+bufferSize)
	}
	held := in.long[:copy(in.long, part)]
	for errors.Is(err, bufio.ErrBufferFull) && len(held) <= maxHeld {
		part, err = in.ReadSlice('\n')
		held = append(held, part...)
	}
	return held, err
}

// copyLine writes what readStart returned, and then the rest of that line as it comes.
func copyLine(w io.Writer, part []byte, state error, in *bufio.Reader) error {
	for {
		if _, err := w.Write(part); err != nil {
			return err
		}
		if !errors.Is(state, bufio.ErrBufferFull) {
			return state
		}
		part, state = in.ReadSlice('\n')
	}
}
