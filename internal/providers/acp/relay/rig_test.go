package relay_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/inspect/project"
	"approvalbot/internal/providers/acp/payload"
	"approvalbot/internal/providers/acp/relay"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/wire"
	. "approvalbot/test/kit"
)

const (
	phonesResult = `{"outcome":{"outcome":"selected","optionId":"phone"}}`
	// marker is a message that means nothing to the relay.
	marker = `{"jsonrpc":"2.0","method":"marker"}` + "\n"
)

// A side is the editor or the agent.
type side struct {
	t     *testing.T
	says  *io.PipeWriter
	heard Buffer
}

// say returns once the relay has dealt with the line, which it has when it takes the next read.
func (s *side) say(line string) {
	Must(io.WriteString(s.says, line))
	Must(s.says.Write(nil))
}

func (s *side) awaitHearing(text string) {
	s.t.Helper()
	Eventually(s.t, text, func() bool { return strings.Contains(s.heard.String(), text) })
}

// A rig is a relay between two sides, with a stand-in for the daemon.
type rig struct {
	t             *testing.T
	editor, agent *side
	asks          chan asked
	events        Buffer
	warnings      Buffer
	stop          func()
}

// An asked is a request that the daemon holds.
type asked struct {
	hello    wire.Hello
	envelope payload.Envelope
	conn     net.Conn
	in       *bufio.Reader
}

func (a asked) allow() { _ = wire.Write(a.conn, wire.Answer{Reply: []byte(phonesResult)}) } // the relay may have withdrawn

func (a asked) withdrawal() string { return Must(wire.Read[wire.Update](a.in)).Withdraw }

func newRig(t *testing.T) *rig {
	dataDir := TempDir(t)
	listener := Must(net.Listen("unix", Must(wire.SocketPath(dataDir))))
	t.Cleanup(func() { _ = listener.Close() })
	r := newRigOn(t, dataDir)
	go r.serve(listener)
	return r
}

func newRigOn(t *testing.T, dataDir string) *rig {
	r := &rig{t: t, editor: &side{t: t}, agent: &side{t: t}, asks: make(chan asked, 16)}
	opened := relay.Open(agent.Ends{
		Editor:  &r.editor.heard,
		Agent:   &r.agent.heard,
		DataDir: dataDir,
		Survey:  func() agent.Watch { return blindWatch{} },
		Warn:    func(err error) { _, _ = fmt.Fprintln(&r.warnings, err) },
	})
	var fromEditor, fromAgent io.Reader
	fromEditor, r.editor.says = io.Pipe()
	fromAgent, r.agent.says = io.Pipe()
	var pumps sync.WaitGroup
	pumps.Go(func() { opened.FromEditor(fromEditor) })
	pumps.Go(func() { opened.FromAgent(fromAgent) })
	r.stop = sync.OnceFunc(func() {
		Check(r.editor.says.Close())
		Check(r.agent.says.Close())
		pumps.Wait()
		opened.Close()
	})
	t.Cleanup(r.stop)
	return r
}

func (r *rig) serve(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		a := asked{conn: conn, in: bufio.NewReader(conn)}
		a.hello = Must(wire.Read[wire.Hello](a.in))
		Check(json.UnmarshalRead(io.LimitReader(a.in, int64(a.hello.Size)), &a.envelope))
		if a.envelope.Event == "" {
			_, _ = wire.ReadContext(a.in)
			_ = wire.Write(conn, wire.Answer{Waiting: true, Parks: true}) // the relay may have withdrawn
			r.asks <- a
			continue
		}
		_, _ = fmt.Fprint(&r.events, a.envelope.Event, " ")
		_ = wire.Write(conn, wire.Answer{})
		_ = conn.Close()
	}
}

// nextAsk returns the next request that reaches the daemon.
func (r *rig) nextAsk() asked {
	r.t.Helper()
	select {
	case a := <-r.asks:
		r.t.Cleanup(func() { _ = a.conn.Close() })
		return a
	case <-time.After(Patience):
		r.t.Fatal("no request reached the daemon")
		return asked{}
	}
}

// message returns a line of JSON-RPC. members is JSON without its braces.
func message(members string) string { return `{"jsonrpc":"2.0",` + members + "}\n" }

func permission(id, call string) string {
	return message(`"id":` + id + `,"method":"session/request_permission","params":{"sessionId":"s1","toolCall":{"toolCallId":"c1"` + call + `}}`)
}

func update(members string) string {
	return message(`"method":"session/update","params":{"sessionId":"s1","update":{"toolCallId":"c1",` + members + `}}`)
}

func editorsReply(id string) string {
	return message(`"id":` + id + `,"result":{"outcome":{"outcome":"selected","optionId":"editor"}}`)
}

func phonesReply(id string) string { return message(`"id":` + id + `,"result":` + phonesResult) }

func prompt(id string) string {
	return message(`"id":` + id + `,"method":"session/prompt","params":{"sessionId":"s1"}`)
}

// A blindWatch finds no context.
type blindWatch struct{}

func (blindWatch) Look(project.Subject) project.Report { return nil }
func (blindWatch) Denied()                             {}
