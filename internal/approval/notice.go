package approval

import (
	"time"

	"approvalbot/internal/render"
)

const (
	// shortTurn is how long a turn must have run for a notice: whoever started a
	// shorter one is probably still watching.
	shortTurn = time.Minute
	// promptLag covers the six seconds after which Claude reports a dialog.
	promptLag = 10 * time.Second
)

// A turn is what notices need to know of a session.
type turn struct {
	started  time.Time // zero between turns
	attended time.Time // when a request was last answered or knowingly handed back
	waiting  *time.Timer
}

func (t *turn) working() {
	if t.resumed(); t.started.IsZero() {
		t.started = time.Now()
	}
}

func (t *turn) resumed() {
	if t.waiting != nil {
		t.waiting.Stop()
	}
	t.waiting = nil
}

// notice returns what e would be announced with, if it comes to that.
func (b *Broker) notice(e *Event) render.Text {
	var what, said string
	switch {
	case !b.Notices:
		return render.Text{}
	case e.Kind == TurnEnded && e.Agent == "" && !e.Busy:
		what = "has finished"
	case e.Kind == TurnFailed && e.Agent == "":
		what = "stopped on an error"
	case e.Kind == Waiting:
		what = "is waiting at the terminal for something that cannot be answered here"
	default:
		return render.Text{}
	}
	if b.QuoteLast {
		said = e.Said
	}
	return render.Notice(e.Provider, e.Origin.Host, e.Directory, what, said)
}

// follow tracks the session's turn, and sends the notice when it is due.
func (b *Broker) follow(s *session, e *Event, notice render.Text) {
	switch {
	case e.Kind == Waiting:
		if s.waiting != nil || len(s.open) > 0 || time.Since(s.attended) < promptLag {
			return
		}
		s.working()
		var timer *time.Timer
		timer = time.AfterFunc(shortTurn-time.Since(s.started), func() {
			b.mu.Lock()
			defer b.mu.Unlock()
			if s.waiting == timer {
				b.notify(s, notice)
			}
		})
		s.waiting = timer
	case e.Kind == TurnStarted || e.Kind == CallsStarting || e.Kind == CallsEnded:
		s.working()
	case e.Agent == "" && !e.Busy:
		if !s.started.IsZero() && time.Since(s.started) >= shortTurn {
			b.notify(s, notice)
		}
		s.resumed()
		s.started = time.Time{}
	}
}

// maxNotices bounds the notices that wait to be sent. More are dropped.
const maxNotices = 64

func (b *Broker) notify(s *session, notice render.Text) {
	if !b.Notices || b.here || b.stopping || notice.String() == "" || b.notices >= maxNotices {
		return
	}
	b.notices++
	b.tasks.Go(func() {
		for _, chat := range b.chats(b.Operators()) {
			_, _ = b.Presenter.Send(b.life, Place{Chat: chat}, Message{Text: notice, Session: s.ref}) // the presenter logs its failures
		}
		b.mu.Lock()
		defer b.mu.Unlock()
		b.notices--
	})
}
