package main

import (
	"bytes"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/rs/zerolog"
)

const (
	// maxQueuedLines bounds what waits for the log's reader. More lines are dropped.
	maxQueuedLines = 4096
	// flushTime is how long an exit waits for that reader.
	flushTime = time.Second
)

// logTo writes to out, which leads to stderr: for people if that is a terminal, and JSON otherwise.
func logTo(out io.Writer) zerolog.Logger {
	if isTerminal(os.Stderr) {
		out = zerolog.ConsoleWriter{Out: out, NoColor: !wantsColour(os.Stderr), TimeFormat: time.TimeOnly}
	}
	return zerolog.New(out).With().Timestamp().Logger()
}

// newServiceLog returns a log that can neither block nor end the process,
// whatever becomes of its reader. Call flush before the exit.
func newServiceLog() (log zerolog.Logger, flush func()) {
	// A closed pipe is then only a failed write. Ignoring the signal would pass to child processes.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	queue := newLogQueue(os.Stderr)
	return logTo(queue), queue.flush
}

// A logQueue is a writer that never waits. It runs writes in order, in a goroutine of its own.
type logQueue struct {
	out   io.Writer
	steps chan func()
}

func newLogQueue(out io.Writer) logQueue {
	q := logQueue{out: out, steps: make(chan func(), maxQueuedLines)}
	go func() {
		for step := range q.steps {
			step()
		}
	}()
	return q
}

func (q logQueue) Write(line []byte) (int, error) {
	kept := bytes.Clone(line)
	select {
	case q.steps <- func() { _, _ = q.out.Write(kept) }:
	default:
	}
	return len(line), nil
}

// flush waits, for flushTime at most, until the lines so far are written.
func (q logQueue) flush() {
	written := make(chan struct{})
	go func() { q.steps <- func() { close(written) } }()
	select {
	case <-written:
	case <-time.After(flushTime):
	}
}
