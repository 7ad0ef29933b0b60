package hook_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"testing"

	"approvalbot/internal/action"
	"approvalbot/internal/client/hook"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/wire"
	. "approvalbot/test/kit"
)

// heard is all that a hook sent.
type heard struct {
	hello   wire.Hello
	payload string
	update  wire.Update
}

// answerOnce gives one connection an answer, and reports what it heard when the hook has hung up.
func answerOnce(t *testing.T, answer wire.Answer) (dataDir string, result <-chan heard) {
	dataDir = TempDir(t)
	listener := Must(net.Listen("unix", Must(wire.SocketPath(dataDir))))
	t.Cleanup(func() { _ = listener.Close() })
	done := make(chan heard, 1)
	go func() {
		conn := Must(listener.Accept())
		defer func() { _ = conn.Close() }()
		in := bufio.NewReader(conn)
		hello := Must(wire.Read[wire.Hello](in))
		payload := Must(io.ReadAll(io.LimitReader(in, int64(hello.Size))))
		if hello.Context {
			_, _ = wire.ReadContext(in)
		}
		_ = wire.Write(conn, answer) // the hook may have withdrawn already
		update, _ := wire.Read[wire.Update](in)
		done <- heard{hello: hello, payload: string(payload), update: update}
	}()
	return dataDir, done
}

func TestRunCarriesBytesBothWays(t *testing.T) {
	for _, c := range []struct {
		name             string
		inTerminal       func() bool
		answer           wire.Answer
		wantOut, wantErr string
	}{
		{"a reply", func() bool { return true }, wire.Answer{Reply: []byte("yes")}, "yes", "<nil>"},
		{"no decision", nil, wire.Answer{}, "", "<nil>"},
		{"a note", nil, wire.Answer{Reply: []byte("yes"), Note: "refused"}, "", "refused"},
	} {
		dir, result := answerOnce(t, c.answer)
		var out strings.Builder
		err := hook.Run(t.Context(), &agent.Hook{Read: readsNothing, Kind: "some", InTerminal: c.inTerminal}, dir, strings.NewReader("{}"), &out)
		Equal(t, c.name+": output", out.String(), c.wantOut)
		Equal(t, c.name+": error", fmt.Sprint(err), c.wantErr)
		hello := wire.Hello{Version: wire.Version, Context: true, Kind: "some", Size: 2, Attended: c.inTerminal != nil}
		Equal(t, c.name+": sent", <-result, heard{hello: hello, payload: "{}"})
	}
}

type answeredTerminal struct{}

func (answeredTerminal) Answered() bool { return true }
func (answeredTerminal) Refused() bool  { return false }
func (answeredTerminal) Close()         {}

func TestRunWithdrawsWhenTheAgentHasGone(t *testing.T) {
	for _, c := range []struct {
		name  string
		watch func([]byte) agent.Terminal
		want  action.Ending
	}{
		{"no terminal to watch", nil, action.Cancelled},
		{"none for this request", func([]byte) agent.Terminal { return nil }, action.Cancelled},
		{"the terminal answered", func([]byte) agent.Terminal { return answeredTerminal{} }, action.AnsweredElsewhere},
	} {
		dir, result := answerOnce(t, wire.Answer{Waiting: true, TimeoutMS: 60_000})
		reader, out, err := os.Pipe()
		Check(err)
		Check(reader.Close())
		Check(hook.Run(t.Context(), &agent.Hook{Read: readsNothing, WatchTerminal: c.watch}, dir, strings.NewReader("{}"), out))
		Equal(t, c.name, (<-result).update.Withdraw, c.want.Reason())
		t.Cleanup(func() { _ = out.Close() })
	}
}

func TestRunWithNoDaemon(t *testing.T) {
	for size, want := range map[int]error{2: wire.ErrNoDaemon, wire.MaxPayload + 1: wire.ErrOversized} {
		err := hook.Run(t.Context(), &agent.Hook{Read: readsNothing}, TempDir(t), strings.NewReader(strings.Repeat("x", size)), io.Discard)
		if !errors.Is(err, want) {
			t.Errorf("%d bytes: got %v, want %v", size, err, want)
		}
	}
}

func readsNothing([]byte) (action.Input, error) { return action.Input{}, nil }
