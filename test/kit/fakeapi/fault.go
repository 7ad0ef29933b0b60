package fakeapi

import (
	"context"
	"fmt"
	"html"
	"net/http"
	"time"
)

// A Call is a request about to be served.
type Call struct {
	Method string
	Chat   int64 // zero if the call names no chat
}

// A Fault is what goes wrong with one call. The zero Fault lets it through.
type Fault struct {
	// Status fails the call without performing it: 429 with RetryAfter, 409 as
	// from a rival poller, or 5xx with a proxy's HTML page, which echoes the
	// request path and so the token.
	Status     int
	RetryAfter int  // seconds
	Hang       bool // never answers; ends when the client gives up or the server closes
	LoseReply  bool // performs the call, then drops the connection
	// Slow performs the call at once, and holds back its confirmation this long.
	Slow time.Duration
}

// Inject has f decide the fate of every call as it arrives. Calls of f never
// overlap, so it may keep state without a lock. Nil clears it.
func (s *Server) Inject(f func(Call) Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inject = f
}

// admit counts a call and returns its fault.
func (s *Server) admit(c Call) Fault {
	s.mu.Lock()
	s.calls[c.Method]++
	f := s.inject
	s.mu.Unlock()
	if f == nil {
		return Fault{}
	}
	s.injecting.Lock()
	defer s.injecting.Unlock()
	return f(c)
}

// holdReply returns when a slow call's reply is due, or its client has left.
func (f Fault) holdReply(ctx context.Context) {
	select {
	case <-time.After(f.Slow):
	case <-ctx.Done():
	}
}

func (f Fault) writeStatus(w http.ResponseWriter, r *http.Request) {
	switch {
	case f.Status == http.StatusTooManyRequests:
		writeRefusal(w, tooManyRequests(f.RetryAfter))
	case f.Status == http.StatusConflict:
		writeRefusal(w, rivalPoller())
	case f.Status < http.StatusInternalServerError:
		writeRefusal(w, refuse(f.Status, ""))
	default:
		w.Header().Set("Content-Type", "text/html")
		w.WriteHeader(f.Status)
		_, _ = fmt.Fprintf(w, "<html><body><h1>%d %s</h1><p>Could not serve %s</p></body></html>\n",
			f.Status, http.StatusText(f.Status), html.EscapeString(r.URL.Path))
	}
}
