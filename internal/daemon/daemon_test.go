package daemon

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/approval"
	"approvalbot/internal/snapshot"
	"approvalbot/internal/wire"
	. "approvalbot/test/kit"
)

func TestRoutesAccountForEveryAsk(t *testing.T) {
	for _, c := range []struct {
		hello   wire.Hello
		payload []byte
		want    string
	}{
		{wire.Hello{Kind: "claude"}, Bash("ls"), "request of claude"},
		{wire.Hello{Kind: "codex"}, Bash("ls"), "request of codex"},
		{wire.Hello{Kind: "claude"}, Event("Stop", ""), "event"},
		{wire.Hello{Kind: "claude"}, Tool("Bash", `{}`), "refusal of claude"},
		{wire.Hello{Kind: "claude", Oversized: true}, Bash("ls"), "refusal of claude"},
		{wire.Hello{Kind: "claude", Oversized: true}, Event("Stop", ""), "error"},
		{wire.Hello{Kind: "codex"}, []byte("junk"), "error"},
		{wire.Hello{Kind: "codex-app"}, []byte("junk"), "refusal of codex"},
		{wire.Hello{Kind: wire.Exec}, []byte("junk"), "refusal of exec"},
		{wire.Hello{Kind: "novel"}, Bash("ls"), "no route"},
	} {
		Equal(t, fmt.Sprintf("%+v %s", c.hello, c.payload), routed(c.hello, c.payload), c.want)
	}
}

func routed(hello wire.Hello, payload []byte) string {
	r, ok := routeOf(hello.Kind)
	if !ok {
		return "no route"
	}
	in, err := r.read(hello, payload)
	switch {
	case err != nil:
		return "error"
	case in.Event != nil:
		return "event"
	case in.Request.Refusal != "":
		return "refusal of " + in.Request.Provider.Name
	}
	return "request of " + in.Request.Provider.Name
}

func TestOnlyARemoteHostHasALimit(t *testing.T) {
	for _, remote := range []bool{false, true} {
		var all hosts
		origin := approval.Origin{Host: "laptop", Remote: remote}
		entered := 0
		for range maxRemoteClients + 1 {
			if _, err := all.enter(origin); err == nil {
				entered++
			}
		}
		Equal(t, "limited", entered == maxRemoteClients, remote)
		for range entered {
			all.leave(origin)
		}
		Equal(t, "the host after its last client", all.find(origin), nil)
	}
}

var (
	oneAgent     = snapshot.Provider{Name: "one", Title: "One"}
	anotherAgent = snapshot.Provider{Name: "another", Title: "Another"}
)

func TestAttachmentsServeTheirOwnSessions(t *testing.T) {
	var all attachments
	a := Must(all.add(oneAgent))
	tooLong := strings.Repeat("x", maxSessionID+1)
	for _, update := range []wire.Update{{Loaded: "open"}, {Loaded: "closed"}, {Closed: "closed"}, {Loaded: tooLong}} {
		all.update(a, update)
	}
	for from, want := range map[approval.Source]bool{
		{Provider: oneAgent, Session: "open"}:                 true,
		{Provider: oneAgent, Session: "other", Agent: "open"}: true,
		{Provider: oneAgent, Session: "closed"}:               false,
		{Provider: oneAgent, Session: tooLong}:                false,
		{Provider: anotherAgent, Session: "open"}:             false,
	} {
		Equal(t, fmt.Sprint(from), all.serve(from), want)
	}
	all.remove(a)
	Equal(t, "attached after it has gone", all.has(oneAgent), false)
}

func TestAttachmentsAreBoundedForEachAgent(t *testing.T) {
	var all attachments
	for range maxAttachments {
		Must(all.add(oneAgent))
	}
	_, err := all.add(oneAgent)
	Equal(t, "one more", fmt.Sprint(err), "this host has 4 attachments to One, which is the limit")
	_, err = all.add(anotherAgent)
	Equal(t, "another agent's", err, nil)
}

func TestStatusKeepsItsKeys(t *testing.T) {
	const known = `{"running":true,"healthy":true,"last_good_poll":null,"open_requests":0,"operators":1,"here":false,"codex_attached":%t,"timeout_seconds":60,"problems":[]`
	for attached, line := range map[bool]string{
		true:  "Codex:          attached to its shared daemon\n",
		false: "Codex:          no shared daemon found\n",
	} {
		members := fmt.Sprintf(known, attached)
		var s Status
		Check(json.Unmarshal([]byte(members+`,"of_a_later_release":[1]}`), &s))
		Equal(t, "JSON", string(Must(json.Marshal(s))), members+"}")
		Contains(t, s.String(), line)
	}
}

func TestQueryWithNoDaemon(t *testing.T) {
	s := Query(t.Context(), TempDir(t))
	Equal(t, "problem", s.Problems[0].Code, NoDaemon)
	Contains(t, s.String(), "not running", "approvalbot serve")
}
