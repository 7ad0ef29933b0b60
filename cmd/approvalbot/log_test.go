package main

import (
	"bufio"
	"fmt"
	"io"
	"testing"

	"approvalbot/test/kit"
)

func TestLogQueueOutlastsAReaderThatStalls(t *testing.T) {
	reader, writer := io.Pipe()
	queue := newLogQueue(writer)
	for i := range 2 * maxQueuedLines {
		kit.Must(fmt.Fprintln(queue, i))
	}
	queue.flush()

	lines := bufio.NewScanner(reader)
	for i := range maxQueuedLines {
		lines.Scan()
		kit.Equal(t, "line", lines.Text(), fmt.Sprint(i))
	}
	kit.Check(reader.Close())
}
