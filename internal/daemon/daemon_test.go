package daemon

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/rs/zerolog"

	"approvalbot/internal/action"
	"approvalbot/internal/snapshot"
	"approvalbot/internal/wire"
	"approvalbot/test/kit"
)

func TestRoutesAccountForEveryAsk(t *testing.T) {
	for _, c := range []struct {
		hello   wire.Hello
		payload []byte
		want    string
	}{
		{wire.Hello{Kind: "claude"}, kit.Bash("ls"), "request of claude"},
		{wire.Hello{Kind: "codex"}, kit.Bash("ls"), "request of codex"},
		{wire.Hello{Kind: "claude"}, kit.Event("Stop", ""), "event"},
		{wire.Hello{Kind: "claude"}, kit.Tool("Bash", `{}`), "refusal of claude"},
		{wire.Hello{Kind: "claude", Oversized: true}, kit.Bash("ls"), "refusal of claude"},
		{wire.Hello{Kind: "claude", Oversized: true}, []byte(`{"tool_response":"cut`), "error"},
		{wire.Hello{Kind: "codex"}, []byte("junk"), "error"},
		{wire.Hello{Kind: "codex-app"}, []byte("junk"), "refusal of codex"},
		{wire.Hello{Kind: wire.Exec}, []byte("junk"), "refusal of exec"},
		{wire.Hello{Kind: "novel"}, kit.Bash("ls"), "no route"},
	} {
		kit.Equal(t, fmt.Sprintf("%+v %s", c.hello, c.payload), routed(c.hello, c.payload), c.want)
	}
}

func routed(hello wire.Hello, payload []byte) string {
	r, ok := routeOf(hello.Kind)
	if !ok {
		return "no route"
	}
	in, err := r.read(hello, payload, nil, snapshot.Show{})
	switch {
	case err != nil:
		return "error"
	case in.event != nil:
		return "event"
	case in.request.Refusal != "":
		return "refusal of " + in.request.Provider.Name
	}
	return "request of " + in.request.Provider.Name
}

func TestOnlyARemoteHostHasALimit(t *testing.T) {
	for _, remote := range []bool{false, true} {
		var all hosts
		origin := action.Origin{Host: "laptop", Remote: remote}
		entered := 0
		for range maxRemoteClients + 1 {
			if _, err := all.enter(origin); err == nil {
				entered++
			}
		}
		kit.Equal(t, "limited", entered == maxRemoteClients, remote)
		for range entered {
			all.leave(origin)
		}
		kit.Equal(t, "the host after its last client", all.find(origin), nil)
	}
}

var (
	oneAgent     = action.Provider{Name: "one", Title: "One"}
	anotherAgent = action.Provider{Name: "another", Title: "Another"}
)

func TestAttachmentsServeTheirOwnSessions(t *testing.T) {
	var all attachments
	a := kit.Must(all.add(nil, oneAgent))
	tooLong := strings.Repeat("x", maxSessionID+1)
	for _, update := range []wire.Update{{Loaded: "open"}, {Loaded: "closed"}, {Closed: "closed"}, {Loaded: tooLong}} {
		all.update(a, update)
	}
	for from, want := range map[action.Source]bool{
		{Provider: oneAgent, Session: "open"}:                 true,
		{Provider: oneAgent, Session: "other", Agent: "open"}: true,
		{Provider: oneAgent, Session: "closed"}:               false,
		{Provider: oneAgent, Session: tooLong}:                false,
		{Provider: anotherAgent, Session: "open"}:             false,
	} {
		kit.Equal(t, fmt.Sprint(from), all.serving(from) != nil, want)
	}
	all.remove(a)
	kit.Equal(t, "attached after it has gone", all.has(oneAgent), false)
}

func TestAttachmentsAreBoundedForEachAgent(t *testing.T) {
	var all attachments
	for range maxAttachments {
		kit.Must(all.add(nil, oneAgent))
	}
	_, err := all.add(nil, oneAgent)
	kit.Equal(t, "one more", fmt.Sprint(err), "this host has 4 attachments to One, which is the limit")
	_, err = all.add(nil, anotherAgent)
	kit.Equal(t, "another agent's", err, nil)
}

func TestStatusKeepsItsKeys(t *testing.T) {
	const known = `{"running":true,"healthy":true,"last_good_poll":null,"open_requests":0,"parked_requests":0,"operators":1,"here":false,"timeout_seconds":60,"problems":[],"codex_attached":%t`
	for attached, line := range map[bool]string{
		true:  "Codex:          attached to its shared daemon\n",
		false: "Codex:          no shared daemon found\n",
	} {
		members := fmt.Sprintf(known, attached)
		var s Status
		kit.Check(json.Unmarshal([]byte(members+"}"), &s))
		kit.Check(json.Unmarshal([]byte(`{"of_a_later_release":[1]}`), new(Status)))
		kit.Equal(t, "JSON", string(kit.Must(json.Marshal(s))), members+"}")
		kit.Contains(t, s.String(), line)
	}
}

func TestOnlyAHubMayBeOfAnotherRelease(t *testing.T) {
	for _, c := range []struct {
		version, viaHubAs string
		healthy           bool
	}{{"2", "", true}, {"1", "", false}, {"3", "", false}, {"1", "laptop", true}} {
		s := Status{Running: true, Healthy: true, Version: c.version, ViaHubAs: c.viaHubAs}.ComparedWith("2")
		kit.Equal(t, fmt.Sprint(c), s.Healthy, c.healthy)
		kit.Equal(t, fmt.Sprint(c, " has the code"), strings.Contains(fmt.Sprint(s.Problems), OtherRelease), !c.healthy)
	}
}

// standIn returns a data directory whose socket accept serves.
func standIn(t *testing.T, accept func(net.Conn) func()) (dir string) {
	dir = kit.TempDir(t)
	listener := kit.Must(net.Listen("unix", kit.Must(wire.SocketPath(dir))))
	t.Cleanup(func() { _ = listener.Close() })
	go wire.Serve(listener, new(sync.WaitGroup), accept)
	return dir
}

func TestADaemonOfAnotherProtocolHasAnsweredButIsNotHealthy(t *testing.T) {
	dir := standIn(t, func(conn net.Conn) func() {
		return func() { _ = wire.Write(conn, wire.Answer{Note: wire.Mismatch("the client", 0).Error()}) }
	})
	s := Query(t.Context(), dir).ComparedWith("2")
	kit.Equal(t, "running, healthy, problem", fmt.Sprint(s.Running, s.Healthy, " ", s.Problems[0].Code), "true false "+OtherRelease)
	kit.Contains(t, s.String(), "of another release", "restart the daemon")
}

func TestCheckWaitsUntilTheChainIsKnown(t *testing.T) {
	unchecked := Status{Running: true, Healthy: true, ChainUnchecked: true}
	for _, whole := range []bool{true, false} {
		answers := []Status{unchecked, unchecked, {Running: true, Healthy: whole}}
		dir := standIn(t, func(conn net.Conn) func() {
			reply := kit.Must(json.Marshal(answers[0]))
			answers = answers[1:]
			return func() {
				kit.Must(wire.Read[wire.Hello](bufio.NewReader(conn)))
				kit.Check(wire.Write(conn, wire.Answer{Reply: reply}))
			}
		})
		s := Check(t.Context(), dir)
		kit.Equal(t, "healthy", s.Healthy, whole)
		kit.Equal(t, "unchecked", s.ChainUnchecked, false)
	}
}

func TestAClientOfAnotherProtocolGetsOnlyANote(t *testing.T) {
	const old = `{"version":1,"kind":"claude"}` + "\n"
	for _, first := range []string{"", `{"version":2,"kind":"relay","host":"laptop"}` + "\n", `{"version":1,"kind":"relay","host":"laptop"}` + "\n"} {
		d := &Daemon{}
		d.DataDir = kit.TempDir(t)
		client, conn := net.Pipe()
		go d.accept(context.Background(), conn)()
		kit.Must(client.Write([]byte(first + old)))
		answer := kit.Must(wire.Read[wire.Answer](bufio.NewReader(client)))
		kit.Equal(t, "reply", string(answer.Reply), "")
		kit.Contains(t, answer.Note, "speaks protocol 1", "install the same release", "restart")
	}
}

func TestQueryWithNoDaemon(t *testing.T) {
	s := Query(t.Context(), kit.TempDir(t))
	kit.Equal(t, "problem", s.Problems[0].Code, NoDaemon)
	kit.Contains(t, s.String(), "not running", "approvalbot serve")
}

func TestAPanicEndsOnlyItsOwnRequest(t *testing.T) {
	var log kit.Buffer
	d := &Daemon{Options: Options{Log: zerolog.New(&log)}} // with no broker, every ask panics
	dir := kit.TempDir(t)
	listener := kit.Must(net.Listen("unix", kit.Must(wire.SocketPath(dir))))
	var tasks sync.WaitGroup
	tasks.Go(func() {
		wire.Serve(listener, &tasks, func(conn net.Conn) func() { return d.accept(t.Context(), conn) })
	})
	for range 2 * payloadsAtOnce {
		call := wire.Call{DataDir: dir, Hello: wire.Hello{Kind: "codex"}, Payload: kit.Bash("make private")}
		answer := kit.Must(call.Do(t.Context()))
		kit.Equal(t, "reply", string(answer.Reply), "")
		kit.Contains(t, answer.Note, "internal error")
	}
	kit.Check(listener.Close())
	tasks.Wait()
	kit.Contains(t, log.String(), "caused a panic")
	kit.Lacks(t, log.String(), "make private")
}
