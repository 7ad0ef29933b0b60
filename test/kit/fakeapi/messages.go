package fakeapi

import (
	"context"
	"slices"
)

// An Entity formats a range of a text, measured in UTF-16 units.
type Entity struct {
	Type   string `json:"type"`
	Offset int    `json:"offset"`
	Length int    `json:"length"`
}

// A Button is one key of an inline keyboard. Data is empty for links and copy buttons.
type Button struct{ Label, Data, Style string }

// A Message is a copy of a message that the bot sent, as it stood when the copy was made.
type Message struct {
	Chat      int64
	Topic     int // General outside a forum
	ID        int
	Text      string   // after Telegram's clean-up
	Entities  []Entity // only those that the bot asked for
	Buttons   []Button // rows flattened
	ParseMode string
	Preview   bool // link previews were left on when the text was last set
	ReplyTo   int  // zero if the message replies to nothing that exists
	Silent    bool // it arrived without a sound
	Edits     int
	Deleted   bool // by the bot
}

// Button returns the first button with exactly this label.
func (m Message) Button(label string) (Button, bool) {
	for _, b := range m.Buttons {
		if b.Label == label {
			return b, true
		}
	}
	return Button{}, false
}

// Labels returns the buttons' labels in reading order.
func (m Message) Labels() []string {
	var labels []string
	for _, b := range m.Buttons {
		labels = append(labels, b.Label)
	}
	return labels
}

func (m Message) clone() Message {
	m.Entities = slices.Clone(m.Entities)
	m.Buttons = slices.Clone(m.Buttons)
	return m
}

type postKey struct {
	chat int64
	id   int
}

// A post is a stored message, the bot's or a user's.
type post struct {
	wire  wireMessage
	byBot bool
	loss  Loss // why it cannot be edited, if it cannot
	index int  // in Server.sent, if byBot
}

// A change is a link in the chain of sends and edits. Each waiter follows the
// chain at its own pace, so none misses a short-lived state or delays the bot.
type change struct {
	ready   chan struct{} // closed once the other fields are set
	message *Message
	next    *change
}

func newChange() *change { return &change{ready: make(chan struct{})} }

// publish makes m, which must never change again, the current state of p.
func (s *Server) publish(p *post, m *Message) {
	s.sent[p.index] = m
	c := s.nextChange
	s.nextChange = newChange()
	c.message = m
	c.next = s.nextChange
	close(c.ready)
}

// Messages returns all the bot's messages, oldest first.
func (s *Server) Messages() []Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := make([]Message, len(s.sent))
	for i, m := range s.sent {
		all[i] = m.clone()
	}
	return all
}

// Message returns one of the bot's messages, or the zero Message if there is none.
func (s *Server) Message(chat int64, id int) Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p := s.posts[postKey{chat, id}]; p != nil && p.byBot {
		return s.sent[p.index].clone()
	}
	return Message{}
}

// Await returns the oldest message that matches now or, failing that, the first
// to match after a send or an edit. As on Telegram, a message can be seen before
// the bot has learnt its id. match must not modify its argument's slices.
func (s *Server) Await(ctx context.Context, match func(Message) bool) (Message, error) {
	s.mu.Lock()
	existing, c := slices.Clone(s.sent), s.nextChange
	s.mu.Unlock()
	for _, m := range existing {
		if match(*m) {
			return m.clone(), nil
		}
	}
	for ; ; c = c.next {
		if err := s.wait(ctx, c.ready); err != nil {
			return Message{}, err
		}
		if match(*c.message) {
			return c.message.clone(), nil
		}
	}
}

// wait succeeds whenever ready is already closed, even if ctx has ended too.
func (s *Server) wait(ctx context.Context, ready <-chan struct{}) error {
	select {
	case <-ready:
		return nil
	default:
	}
	select {
	case <-ready:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-s.closed:
		return errClosed
	}
}

// OnSend has f called after each new message is stored and before the bot gets
// its reply. f may tap or block, and calls of it may overlap. Nil clears it.
func (s *Server) OnSend(f func(Message)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.onSend = f
}
