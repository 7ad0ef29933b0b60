package appserver

import (
	"bytes"
	"context"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/approval"
	codex "approvalbot/internal/providers/codex/payload"
	"approvalbot/internal/wire"
)

// A session follows the threads of one connection. Only run's goroutine touches them.
type session struct {
	peer    *peer
	daemon  net.Conn
	dataDir string
	name    string // request ids restart with the server, so they count only with this
	threads map[string]*thread
	asking  sync.WaitGroup
}

type thread struct {
	directory  string
	subscribed bool
	joining    bool                      // thread/resume has not returned
	held       []message                 // requests that wait for it
	changes    map[string]jsontext.Value // by item
	open       map[string]*request       // by id
}

type request struct {
	payload  []byte
	turn     string
	withdraw context.CancelCauseFunc
}

type item struct {
	Type    string         `json:"type"`
	ID      string         `json:"id"`
	Changes jsontext.Value `json:"changes"`
}

type status struct {
	Type        string   `json:"type"`
	ActiveFlags []string `json:"activeFlags"`
}

// facts are the members that matter here, of any message's params or result.
type facts struct {
	ThreadID  string         `json:"threadId"`
	TurnID    string         `json:"turnId"`
	ItemID    string         `json:"itemId"`
	RequestID jsontext.Value `json:"requestId"`
	Status    status         `json:"status"`
	Item      item           `json:"item"`
	Turn      struct {
		ID string `json:"id"`
	} `json:"turn"`
	Thread struct {
		ID        string `json:"id"`
		Directory string `json:"cwd"`
		Status    status `json:"status"`
	} `json:"thread"`
	Page struct {
		Turns []struct {
			Items []item `json:"items"`
		} `json:"data"`
	} `json:"initialTurnsPage"`
}

type threadParams struct {
	ThreadID     string         `json:"threadId"`
	ExcludeTurns bool           `json:"excludeTurns,omitzero"`
	Page         jsontext.Value `json:"initialTurnsPage,omitzero"`
}

func (s *session) run(ctx context.Context) error {
	s.list(ctx, "")
	for {
		m, err := s.peer.next(ctx)
		if err != nil {
			return err
		}
		s.handle(ctx, m)
	}
}

// list finds the threads that were there before us. A failed write shows in the next read.
func (s *session) list(ctx context.Context, cursor string) {
	type params struct {
		Cursor string `json:"cursor,omitzero"`
	}
	_ = call(ctx, s.peer, "thread/loaded/list", params{cursor}, func(m message) {
		var page struct {
			IDs  []string `json:"data"`
			Next string   `json:"nextCursor"`
		}
		if json.Unmarshal(m.Result, &page) != nil {
			return
		}
		for _, id := range page.IDs {
			s.thread(id)
			_ = call(ctx, s.peer, "thread/read", threadParams{ThreadID: id}, func(m message) {
				if f := (facts{}); s.threads[id] != nil && json.Unmarshal(m.Result, &f) == nil {
					s.threads[id].directory = f.Thread.Directory
					s.changed(ctx, id, f.Thread.Status)
				}
			})
		}
		if page.Next != "" {
			s.list(ctx, page.Next)
		}
	})
}

// thread returns a loaded thread, and tells the daemon of a new one, so that its hooks step aside.
func (s *session) thread(id string) *thread {
	if s.threads[id] == nil {
		s.threads[id] = &thread{changes: map[string]jsontext.Value{}, open: map[string]*request{}}
		_ = wire.Write(s.daemon, wire.Update{Loaded: id})
	}
	return s.threads[id]
}

func (s *session) handle(ctx context.Context, m message) {
	var f facts
	if json.Unmarshal(m.Params, &f) != nil {
		return
	}
	t := s.threads[f.ThreadID]
	switch {
	case m.ID != nil && f.ThreadID != "":
		s.requested(ctx, m, f)
	case m.Method == "thread/started":
		s.thread(f.Thread.ID).directory = f.Thread.Directory
	case m.Method == codex.FailedMethod && f.Status.Type == "systemError":
		payload, _ := json.Marshal(codex.AppRequest{Method: m.Method, Params: m.Params, Directory: s.thread(f.ThreadID).directory}) // it was just decoded
		s.asking.Go(func() { s.ask(ctx, ctx, nil, f, payload) })                                                                    // an event gets no reply
	case m.Method == "thread/status/changed" && f.Status.Type != "notLoaded":
		s.changed(ctx, f.ThreadID, f.Status)
	case t == nil:
	case m.Method == "thread/status/changed", m.Method == "thread/closed":
		t.withdraw(approval.TurnOver, func(string, *request) bool { return true })
		delete(s.threads, f.ThreadID)
		_ = wire.Write(s.daemon, wire.Update{Closed: f.ThreadID})
	case m.Method == "item/started" && f.Item.Type == "fileChange":
		t.changes[f.Item.ID] = f.Item.Changes
	case m.Method == "item/completed":
		delete(t.changes, f.Item.ID)
	case m.Method == "serverRequest/resolved":
		t.held = slices.DeleteFunc(t.held, func(held message) bool { return bytes.Equal(held.ID, f.RequestID) })
		t.withdraw(approval.AnsweredElsewhere, func(id string, _ *request) bool { return id == string(f.RequestID) })
	case m.Method == "turn/completed":
		t.withdraw(approval.TurnOver, func(_ string, r *request) bool { return r.turn == f.Turn.ID })
		// A subscriber keeps a thread loaded, so we leave between turns.
		if t.subscribed && len(t.open) == 0 {
			t.subscribed = false
			clear(t.changes)
			_ = call(ctx, s.peer, "thread/unsubscribe", threadParams{ThreadID: f.ThreadID}, nil)
		}
	}
}

func (t *thread) withdraw(why approval.Ending, match func(id string, r *request) bool) {
	for id, r := range t.open {
		if match(id, r) {
			r.withdraw(why)
			delete(t.open, id)
		}
	}
}

// changed joins a thread once it waits for a person. Joining earlier can fail.
func (s *session) changed(ctx context.Context, id string, now status) {
	if t := s.thread(id); len(now.ActiveFlags) > 0 && !t.subscribed {
		s.join(ctx, id, t)
	}
}

// join subscribes, which replays open requests. The newest turn comes along,
// because a patch request does not carry its paths.
func (s *session) join(ctx context.Context, id string, t *thread) {
	if t.joining {
		return
	}
	t.joining = true
	_ = call(ctx, s.peer, "thread/resume", threadParams{id, true, jsontext.Value(`{"limit":1,"itemsView":"full"}`)}, func(m message) {
		var f facts
		if t.joining, t.subscribed = false, json.Unmarshal(m.Result, &f) == nil; t.subscribed {
			t.directory = f.Thread.Directory
		}
		for _, turn := range f.Page.Turns {
			for _, i := range turn.Items {
				if i.Type == "fileChange" {
					t.changes[i.ID] = i.Changes
				}
			}
		}
		held := t.held
		t.held = nil
		for _, m := range held {
			s.handle(ctx, m)
		}
	})
}

func (s *session) requested(ctx context.Context, m message, f facts) {
	t, id := s.thread(f.ThreadID), string(m.ID)
	if t.joining {
		t.held = append(t.held, m)
		return
	}
	app := codex.AppRequest{Name: s.name + " " + id, Method: m.Method, Params: m.Params, Directory: t.directory, Changes: t.changes[f.ItemID]}
	payload, err := json.Marshal(app)
	if old := t.open[id]; old != nil && bytes.Equal(old.payload, payload) { // a replay
		return
	}
	t.withdraw(approval.Changed, func(other string, _ *request) bool { return other == id })
	if err != nil || !codex.Handles(m.Method) {
		return
	}
	asking, withdraw := context.WithCancelCause(ctx)
	t.open[id] = &request{payload, f.TurnID, withdraw}
	s.asking.Go(func() { s.ask(ctx, asking, m.ID, f, payload) })
}

// ask carries one request to the daemon, and its decision back.
func (s *session) ask(ctx, asking context.Context, id jsontext.Value, f facts, payload []byte) {
	c := wire.Call{DataDir: s.dataDir, Hello: wire.Hello{Kind: codex.AppKind}}
	c.Payload, c.Hello.Oversized, _ = wire.ReadPayload(bytes.NewReader(payload))
	answer, err := c.Do(asking)
	var reply codex.AppReply
	if err != nil || json.Unmarshal(answer.Reply, &reply) != nil {
		return
	}
	if reply.Steer != "" {
		type text struct {
			Type string `json:"type"`
			Text string `json:"text"`
		}
		type params struct {
			ThreadID string `json:"threadId"`
			TurnID   string `json:"expectedTurnId"`
			Input    []text `json:"input"`
		}
		// The reason must be queued before the refusal lets the model go on.
		queued := make(chan struct{})
		_ = call(ctx, s.peer, "turn/steer", params{f.ThreadID, f.TurnID, []text{{"text", reply.Steer}}}, func(message) { close(queued) })
		select {
		case <-queued:
		case <-asking.Done():
		case <-time.After(2 * time.Second):
		}
	}
	if asking.Err() == nil {
		_ = s.peer.send(ctx, message{ID: id, Result: reply.Result})
	}
}
