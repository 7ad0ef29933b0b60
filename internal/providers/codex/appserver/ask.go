package appserver

import (
	"bufio"
	"bytes"
	"context"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/action"
	"approvalbot/internal/providers/codex/payload"
	"approvalbot/internal/wire"
)

// steerPatience is how long a refusal waits for its reason to be queued.
const steerPatience = 2 * time.Second

// requested opens a request of the server. One that is replayed changes nothing;
// one that has other contents replaces what was open under its id.
func (s *session) requested(ctx context.Context, m message, f facts) {
	t := s.thread(f.ThreadID)
	if t.joining {
		t.held = append(t.held, m)
		return
	}
	id := string(m.ID)
	encoded, err := json.Marshal(payload.AppRequest{
		Name:      s.name + " " + id,
		Method:    m.Method,
		Params:    m.Params,
		Directory: t.directory,
		Changes:   t.changes[f.ItemID],
	})
	old := t.open[id]
	if old != nil && bytes.Equal(old.encoded, encoded) {
		return
	}
	t.withdraw(action.Changed, func(other string, _ *request) bool { return other == id })
	if err != nil || !payload.Handles(m.Method) {
		return
	}
	asking, withdraw := context.WithCancelCause(ctx)
	t.open[id] = &request{encoded: encoded, turn: f.TurnID, withdraw: withdraw}
	s.asking.Go(func() { s.ask(ctx, asking, m.ID, f, encoded) })
}

// report tells the daemon of an event. It connects before it returns, so no later request overtakes the event.
func (s *session) report(method string, m message, t *thread) {
	encoded, _ := json.Marshal(payload.AppRequest{Method: method, Params: m.Params, Directory: t.directory}) // it was just decoded
	_, _ = s.callFor(encoded).Tell()                                                                         // an event gets no reply
}

func (s *session) callFor(encoded []byte) wire.Call {
	bounded, oversized := wire.Bound(encoded)
	return wire.Call{DataDir: s.dataDir, Hello: wire.Hello{Kind: payload.AppKind, Oversized: oversized}, Payload: bounded}
}

// ask carries one request to the daemon, and its decision back. ctx lasts as
// long as the connection, and asking until the request is withdrawn.
func (s *session) ask(ctx, asking context.Context, id jsontext.Value, f facts, encoded []byte) {
	request := s.callFor(encoded)
	request.Hello.Attended = true
	request.Hello.Parks = true // the server says when its prompt is gone
	if s.survey != nil {
		s.survey.Follow(&request, payload.ReadApp)
	}
	answer, err := request.Do(asking)
	if err != nil {
		return
	}
	var reply payload.AppReply
	if json.Unmarshal(answer.Reply, &reply) != nil {
		return
	}
	if reply.Steer != "" {
		// The reason must be queued before the refusal lets the model go on.
		select {
		case <-s.steer(ctx, f, reply.Steer):
		case <-asking.Done():
		case <-time.After(steerPatience):
		}
	}
	if asking.Err() == nil {
		_ = s.peer.send(ctx, message{ID: id, Result: reply.Result})
	}
}

// steer sends text to the model. The channel closes when the server has answered.
func (s *session) steer(ctx context.Context, f facts, text string) <-chan struct{} {
	queued := make(chan struct{})
	params := steerParams{ThreadID: f.ThreadID, TurnID: f.TurnID, Input: []textInput{{Type: "text", Text: text}}}
	_ = call(ctx, s.peer, "turn/steer", params, func(message) { close(queued) })
	return queued
}

// interruptWhenTold ends each turn that the daemon names, until it has gone. A failed write shows in the next read.
func (s *session) interruptWhenTold(ctx context.Context) {
	in := bufio.NewReader(s.daemon)
	for {
		told, err := wire.Read[wire.Answer](in)
		if err != nil {
			return
		}
		stop := told.Interrupt
		_ = call(ctx, s.peer, "turn/interrupt", threadParams{ThreadID: stop.Session, TurnID: stop.Turn}, func(message) {
			// An interrupt drops what waits for the model, so the reason goes into the history afterwards.
			reason := historyItem{Type: "message", Role: "user", Content: []textInput{{Type: "input_text", Text: stop.Reason}}}
			_ = call(ctx, s.peer, "thread/inject_items", threadParams{ThreadID: stop.Session, Items: []historyItem{reason}}, nil)
		})
	}
}
