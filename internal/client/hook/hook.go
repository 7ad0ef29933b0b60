// Package hook is the client that an agent runs. It passes the agent's bytes to
// the daemon and prints the bytes that return; on any failure it prints nothing,
// which leaves the agent's own prompt standing.
package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"approvalbot/internal/approval"
	"approvalbot/internal/providers/claude"
	"approvalbot/internal/wire"
)

const (
	// retryFor is how long a waiting hook looks for a daemon that it lost.
	retryFor   = 30 * time.Second
	watchEvery = 100 * time.Millisecond
)

// Run handles one payload. Its error is one line for the agent's log.
func Run(ctx context.Context, kind wire.Kind, dataDir string, in io.Reader, out io.Writer) error {
	payload, oversized, err := wire.ReadPayload(in)
	if err != nil {
		return fmt.Errorf("the payload could not be read: %w", err)
	}
	ctx, withdraw := context.WithCancelCause(ctx)
	defer withdraw(nil)
	answer, err := wire.Call{
		DataDir: dataDir, Payload: payload, Retry: retryFor,
		Hello:     wire.Hello{Kind: kind, Oversized: oversized, Attended: os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") == "1"},
		OnWaiting: sync.OnceFunc(func() { go watch(ctx, withdraw, kind, payload, out) }),
	}.Do(ctx)
	switch {
	case ctx.Err() != nil:
		return nil
	case err != nil && oversized:
		return wire.ErrOversized
	case err != nil:
		return err
	case answer.Note != "":
		return errors.New(answer.Note)
	case len(answer.Reply) > 0:
		_, err = out.Write(answer.Reply)
	}
	return err
}

// watch withdraws a waiting request when its agent has gone or its terminal has answered.
func watch(ctx context.Context, withdraw context.CancelCauseFunc, kind wire.Kind, payload []byte, out io.Writer) {
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	defer signal.Stop(stop)
	var transcript *claude.Transcript
	if kind == wire.ClaudeHook {
		if transcript = claude.Watch(payload); transcript != nil {
			defer transcript.Close()
		}
	}
	tick := time.NewTicker(watchEvery)
	defer tick.Stop()
	for gone := false; ; {
		select {
		case <-ctx.Done():
			return
		case <-stop:
			gone = true
			if transcript != nil { // a No at the terminal sends the signal just before it writes its row
				time.Sleep(2 * watchEvery)
			}
		case <-tick.C:
			gone = hungUp(out)
		}
		if transcript != nil && transcript.Answered() {
			withdraw(approval.AnsweredElsewhere)
		} else if gone {
			withdraw(approval.Cancelled)
		}
	}
}

// hungUp reports whether nobody reads out any more, as when the agent was killed.
func hungUp(out io.Writer) bool {
	file, ok := out.(*os.File)
	if !ok {
		return false
	}
	fds := []unix.PollFd{{Fd: int32(file.Fd()), Events: unix.POLLOUT}}
	_, err := unix.Poll(fds, 0)
	return err == nil && fds[0].Revents&(unix.POLLHUP|unix.POLLERR) != 0
}
