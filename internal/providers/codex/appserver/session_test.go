package appserver

import (
	"bufio"
	"context"
	"io"
	"net"
	"strings"
	"sync"
	"testing"

	"approvalbot/internal/action"
	"approvalbot/internal/wire"
	"approvalbot/test/kit"
)

// A recorder stands for the connection on which a session reports its threads.
type recorder struct {
	net.Conn
	text strings.Builder
}

func (r *recorder) Write(p []byte) (int, error) { return r.text.Write(p) }

// A rig is a session whose server is played by the test.
type rig struct {
	*session
	reported recorder
	sent     chan string
}

func newRig(dataDir string) *rig {
	r := &rig{sent: make(chan string, 16)}
	write := func(_ context.Context, data []byte) error {
		r.sent <- string(data)
		return nil
	}
	r.session = &session{peer: &peer{write: write}, daemon: &r.reported, dataDir: dataDir, threads: map[string]*thread{}}
	return r
}

func (r *rig) receive(t *testing.T, lines ...string) {
	for _, line := range lines {
		r.peer.read = func(context.Context) ([]byte, error) { return []byte(line), nil }
		r.handle(t.Context(), kit.Must(r.peer.next(t.Context())))
	}
}

const (
	started   = `{"method":"thread/started","params":{"thread":{"id":"t"}}}`
	waits     = `{"method":"thread/status/changed","params":{"threadId":"t","status":{"type":"active","activeFlags":["waitingOnApproval"]}}}`
	works     = `{"method":"thread/status/changed","params":{"threadId":"t","status":{"type":"active"}}}`
	unloaded  = `{"method":"thread/status/changed","params":{"threadId":"t","status":{"type":"notLoaded"}}}`
	closed    = `{"method":"thread/closed","params":{"threadId":"t"}}`
	resumed   = `{"id":1,"result":{"thread":{"cwd":"/srv"}}}`
	completed = `{"method":"turn/completed","params":{"threadId":"t","turn":{"id":"u"}}}`
	asks      = `{"id":7,"method":"item/commandExecution/requestApproval","params":{"threadId":"t","turnId":"u","command":"make"}}`
	resolved  = `{"method":"serverRequest/resolved","params":{"threadId":"t","requestId":7}}`
)

func TestThreadsAreReportedAndJoined(t *testing.T) {
	const loaded, ended = `{"loaded":"t"}` + "\n", `{"closed":"t"}` + "\n"
	for _, c := range []struct {
		name     string
		lines    []string
		reported string
		calls    []string
	}{
		{"working", []string{started, works}, loaded, nil},
		{"closed", []string{started, closed}, loaded + ended, nil},
		{"unloaded", []string{started, unloaded}, loaded + ended, nil},
		{"never seen", []string{closed, "not JSON"}, "", nil},
		{"joined once", []string{waits, waits, resumed, waits}, loaded, []string{"thread/resume"}},
		{"left after the turn", []string{waits, resumed, completed}, loaded, []string{"thread/resume", "thread/unsubscribe"}},
		{"resolved while joining", []string{waits, asks, resolved, resumed, completed}, loaded, []string{"thread/resume", "thread/unsubscribe"}},
	} {
		r := newRig("")
		r.receive(t, c.lines...)
		kit.Equal(t, c.name+": reported", r.reported.text.String(), c.reported)
		if len(r.sent) != len(c.calls) {
			t.Fatalf("%s: got %d calls, want %v", c.name, len(r.sent), c.calls)
		}
		for _, method := range c.calls {
			kit.Contains(t, <-r.sent, method)
		}
	}
}

// daemonThat gives each request an answer, and passes on why it was withdrawn.
func daemonThat(t *testing.T, answer wire.Answer) (dataDir string, withdrawn <-chan string) {
	dataDir = kit.TempDir(t)
	listener := kit.Must(net.Listen("unix", kit.Must(wire.SocketPath(dataDir))))
	t.Cleanup(func() { _ = listener.Close() })
	reasons := make(chan string, 16)
	go wire.Serve(listener, new(sync.WaitGroup), func(conn net.Conn) func() {
		return func() {
			in := bufio.NewReader(conn)
			hello, _ := wire.Read[wire.Hello](in)
			_, _ = io.CopyN(io.Discard, in, int64(hello.Size))
			if hello.Context {
				_, _ = wire.ReadContext(in)
			}
			_ = wire.Write(conn, answer)
			update, _ := wire.Read[wire.Update](in)
			if update.Withdraw != "" {
				reasons <- update.Withdraw
			}
		}
	})
	return dataDir, reasons
}

func TestRequestsAreWithdrawn(t *testing.T) {
	for line, want := range map[string]action.Ending{
		resolved:                               action.AnsweredElsewhere,
		completed:                              action.TurnOver,
		closed:                                 action.TurnOver,
		strings.Replace(asks, "make", "ls", 1): action.Changed,
	} {
		dir, withdrawn := daemonThat(t, wire.Answer{Waiting: true})
		r := newRig(dir)
		r.receive(t, asks, asks, line) // the replay changes nothing
		kit.Equal(t, line, <-withdrawn, want.Reason())
		kit.Equal(t, "replies", len(r.sent), 0)
	}
}

func TestAReasonIsQueuedBeforeItsRefusal(t *testing.T) {
	dir, _ := daemonThat(t, wire.Answer{Reply: []byte(`{"steer":"later","result":{"decision":"decline"}}`)})
	r := newRig(dir)
	r.receive(t, asks)
	kit.Contains(t, <-r.sent, "turn/steer", `"expectedTurnId":"u"`, "later")
	r.receive(t, `{"id":1,"result":{}}`)
	kit.Equal(t, "reply", <-r.sent, `{"id":7,"result":{"decision":"decline"}}`)
}
