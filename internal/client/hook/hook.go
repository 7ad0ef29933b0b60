// Package hook is the client that an agent runs. It passes a request to the daemon
// and prints the bytes that return; on any failure it prints nothing, which leaves
// the agent's own prompt standing. Of an event it passes only what the daemon reads.
// As the guard it fails the other way: a failure never lets a call run.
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

	"approvalbot/internal/action"
	"approvalbot/internal/client/copies"
	"approvalbot/internal/client/guard"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/wire"
)

const (
	// maxInput bounds what is read. A longer event goes by the members that come before that point.
	maxInput = 128 << 20
	// retryFor is how long a waiting hook looks for a daemon that it lost, unless the agent's prompt is up.
	retryFor   = 30 * time.Second
	watchEvery = 100 * time.Millisecond
)

// Run handles one payload. Its error is one line for the agent's log.
func Run(ctx context.Context, h *agent.Hook, dataDir string, in io.Reader, out io.Writer) error {
	input, err := io.ReadAll(io.LimitReader(in, maxInput))
	if err != nil {
		return fmt.Errorf("the payload could not be read: %w", err)
	}
	if h.KeepGuard != nil {
		if refusal := h.KeepGuard(ctx, input); refusal != nil {
			_, err := out.Write(refusal)
			return err
		}
	}
	if slim, isEvent := asEvent(h, input); isEvent {
		if news := newsOfEdit(h, dataDir, input, slim); news != nil {
			_, _ = out.Write(news) // the event is still told
		}
		return tell(h, dataDir, slim)
	}
	return ask(ctx, h, dataDir, input, out)
}

func asEvent(h *agent.Hook, input []byte) (slim []byte, isEvent bool) {
	if h.Slim == nil {
		return nil, false
	}
	return h.Slim(input, len(input) == maxInput)
}

func tell(h *agent.Hook, dataDir string, event []byte) error {
	answer, err := wire.Call{DataDir: dataDir, Hello: wire.Hello{Kind: h.Kind}, Payload: event}.Tell()
	if answer.Note != "" {
		return errors.New(answer.Note)
	}
	return err
}

func ask(ctx context.Context, h *agent.Hook, dataDir string, input []byte, out io.Writer) error {
	call := newCall(h, dataDir, input)
	call.Hello.Ruling = takeMark(h, dataDir, call.Payload)
	ctx, withdraw := context.WithCancelCause(ctx)
	defer withdraw(nil)
	terminal := sync.OnceValue(func() agent.Terminal {
		if h.WatchTerminal == nil {
			return nil
		}
		return h.WatchTerminal(call.Payload)
	})
	startWatching := sync.OnceFunc(func() { go watch(ctx, withdraw, terminal(), out, call.OnDenied) })
	call.OnWaiting = func(string) { startWatching() }
	call.Hello.Attended = h.InTerminal != nil && h.InTerminal()
	call.Hello.Parks = call.Hello.Attended && terminal() != nil
	if call.Hello.Parks { // the hook stays even with no daemon, so only the watch can end it
		startWatching()
	}
	return deliver(ctx, h, call, out)
}

func newCall(h *agent.Hook, dataDir string, input []byte) wire.Call {
	payload, oversized := wire.Bound(input)
	call := wire.Call{
		DataDir: dataDir,
		Hello:   wire.Hello{Kind: h.Kind, Oversized: oversized, Headless: h.Headless != nil && h.Headless(payload)},
		Payload: payload,
		Retry:   retryFor,
	}
	if !oversized {
		keeper := copies.Keeper{DataDir: dataDir, Warn: copies.WarnOnStderr}
		guard.Surveyor(keeper).Follow(&call, h.Read)
	}
	return call
}

// deliver prints the daemon's reply, unless the request is withdrawn first.
func deliver(ctx context.Context, h *agent.Hook, call wire.Call, out io.Writer) error {
	answer, err := doEditable(ctx, h, h.Read, call)
	switch {
	case ctx.Err() != nil:
		return nil
	case err != nil && call.Hello.Oversized:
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
func watch(ctx context.Context, withdraw context.CancelCauseFunc, terminal agent.Terminal, out io.Writer, onDenied func()) {
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	defer signal.Stop(stop)
	if terminal != nil {
		defer terminal.Close()
	}
	tick := time.NewTicker(watchEvery)
	defer tick.Stop()
	for {
		var gone bool
		select {
		case <-ctx.Done():
			return
		case <-stop:
			gone = true
			if terminal != nil { // a No at the terminal can send the signal just before it shows as an answer
				time.Sleep(2 * watchEvery)
			}
		case <-tick.C:
			gone = hungUp(out)
		}
		if terminal != nil && terminal.Answered() {
			if terminal.Refused() && onDenied != nil {
				onDenied() // first, since the withdrawal ends the hook
			}
			withdraw(action.AnsweredElsewhere)
			return
		}
		if gone {
			withdraw(action.Cancelled)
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
