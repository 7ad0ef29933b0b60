package proxy

import (
	"io"
	"os"
	"slices"
	"sync/atomic"
	"time"
)

// A stallWatch knows how long a read or a write has been waiting.
type stallWatch struct {
	waitingSince atomic.Pointer[time.Time] // nil between calls
}

func (w *stallWatch) time(call func([]byte) (int, error), p []byte) (int, error) {
	w.waitingSince.Store(new(time.Now()))
	defer w.waitingSince.Store(nil)
	return call(p)
}

// An output is the agent's stdout. Time in which the editor is slow to read is no stall of the agent's.
type output struct {
	pipe *os.File
	stallWatch
}

func (o *output) Read(p []byte) (int, error) { return o.time(o.pipe.Read, p) }

// An input is what the editor reads.
type input struct {
	pipe io.Writer
	stallWatch
}

// Write goes piece by piece, so that an editor that is only slow shows progress.
func (in *input) Write(p []byte) (written int, err error) {
	for piece := range slices.Chunk(p, 16<<10) {
		n, err := in.time(in.pipe.Write, piece)
		written += n
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

// awaitStall reports true once a call has waited for so long, or false if done comes first.
func (w *stallWatch) awaitStall(long time.Duration, done <-chan struct{}) bool {
	wait := long
	for {
		select {
		case <-done:
			return false
		case <-time.After(wait):
		}
		since := w.waitingSince.Load()
		if since == nil {
			wait = long
			continue
		}
		wait = long - time.Since(*since)
		if wait <= 0 {
			return true
		}
	}
}
