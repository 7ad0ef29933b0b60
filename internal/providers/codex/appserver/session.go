package appserver

import (
	"bytes"
	"context"
	"net"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/action"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/codex/payload"
	"approvalbot/internal/wire"
)

// A session follows the threads of one connection. Only run's goroutine touches them.
type session struct {
	peer    *peer
	daemon  net.Conn
	dataDir string
	survey  agent.Surveyor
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
	encoded  []byte // its AppRequest
	turn     string
	withdraw context.CancelCauseFunc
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
	_ = call(ctx, s.peer, "thread/loaded/list", params{Cursor: cursor}, func(m message) {
		var page struct {
			IDs  []string `json:"data"`
			Next string   `json:"nextCursor"`
		}
		if json.Unmarshal(m.Result, &page) != nil {
			return
		}
		for _, id := range page.IDs {
			s.readThread(ctx, id)
		}
		if page.Next != "" {
			s.list(ctx, page.Next)
		}
	})
}

// readThread learns where a listed thread works, and whether it waits already.
func (s *session) readThread(ctx context.Context, id string) {
	s.thread(id)
	_ = call(ctx, s.peer, "thread/read", threadParams{ThreadID: id}, func(m message) {
		t := s.threads[id]
		if t == nil { // closed in the meantime
			return
		}
		var f facts
		if json.Unmarshal(m.Result, &f) != nil {
			return
		}
		t.directory = f.Thread.Directory
		s.joinIfWaiting(ctx, id, f.Thread.Status)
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
	switch {
	case m.ID != nil && f.ThreadID != "":
		s.requested(ctx, m, f)
	case m.Method == "thread/started":
		s.thread(f.Thread.ID).directory = f.Thread.Directory
	case m.Method == payload.FailedMethod && f.Status.Type == "systemError":
		s.report(payload.FailedMethod, m, s.thread(f.ThreadID))
	case m.Method == "thread/status/changed" && f.Status.Type != "notLoaded":
		s.joinIfWaiting(ctx, f.ThreadID, f.Status)
	default:
		s.follow(ctx, m, f)
	}
}

// follow takes in a notification about a thread that is known.
func (s *session) follow(ctx context.Context, m message, f facts) {
	t := s.threads[f.ThreadID]
	if t == nil {
		return
	}
	switch m.Method {
	case payload.ClosedMethod, "thread/status/changed": // to notLoaded
		t.withdraw(action.TurnOver, func(string, *request) bool { return true })
		delete(s.threads, f.ThreadID)
		_ = wire.Write(s.daemon, wire.Update{Closed: f.ThreadID})
		s.report(payload.ClosedMethod, m, t)
	case "item/started":
		t.keepChanges(f.Item)
	case "item/completed":
		delete(t.changes, f.Item.ID)
	case "serverRequest/resolved":
		t.held = slices.DeleteFunc(t.held, func(held message) bool { return bytes.Equal(held.ID, f.RequestID) })
		t.withdraw(action.AnsweredElsewhere, func(id string, _ *request) bool { return id == string(f.RequestID) })
	case "turn/completed":
		t.withdraw(action.TurnOver, func(_ string, r *request) bool { return r.turn == f.Turn.ID })
		// A subscriber keeps a thread loaded, so we leave between turns.
		if t.subscribed && len(t.open) == 0 {
			t.subscribed = false
			clear(t.changes)
			_ = call(ctx, s.peer, "thread/unsubscribe", threadParams{ThreadID: f.ThreadID}, nil)
		}
	}
}

func (t *thread) keepChanges(i item) {
	if i.Type == "fileChange" {
		t.changes[i.ID] = i.Changes
	}
}

func (t *thread) withdraw(why action.Ending, match func(id string, r *request) bool) {
	for id, r := range t.open {
		if match(id, r) {
			r.withdraw(why)
			delete(t.open, id)
		}
	}
}

// joinIfWaiting joins a thread once it waits for a person. Joining earlier can fail.
func (s *session) joinIfWaiting(ctx context.Context, id string, now status) {
	t := s.thread(id)
	waiting := len(now.ActiveFlags) > 0
	if waiting && !t.subscribed && !t.joining {
		s.join(ctx, id, t)
	}
}

// join subscribes, which replays open requests. The newest turn comes along,
// because a patch request does not carry its paths.
func (s *session) join(ctx context.Context, id string, t *thread) {
	t.joining = true
	params := threadParams{ThreadID: id, ExcludeTurns: true, Page: jsontext.Value(`{"limit":1,"itemsView":"full"}`)}
	_ = call(ctx, s.peer, "thread/resume", params, func(m message) {
		var f facts
		err := json.Unmarshal(m.Result, &f)
		t.joining = false
		t.subscribed = err == nil
		if t.subscribed {
			t.directory = f.Thread.Directory
		}
		for _, turn := range f.Page.Turns {
			for _, i := range turn.Items {
				t.keepChanges(i)
			}
		}
		held := t.held
		t.held = nil
		for _, m := range held {
			s.handle(ctx, m)
		}
	})
}
