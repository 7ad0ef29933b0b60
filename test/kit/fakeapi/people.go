package fakeapi

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

const maxAnswerRunes = 200

// A User is a person on Telegram. Name is their first name; they have no username.
type User struct {
	ID   int64
	Name string
}

func (u User) wire() wireUser { return wireUser{ID: u.ID, FirstName: u.Name} }

// anonymousAdmin is the stand-in sender that all anonymous admins share.
func anonymousAdmin() wireUser {
	return wireUser{ID: 1087968824, IsBot: true, FirstName: "Group", Username: "GroupAnonymousBot"}
}

// Typed is a message from a person.
type Typed struct {
	From    User
	Chat    int64 // zero means From's private chat
	Topic   int   // of a forum; a reply that names none goes to the topic of its target
	Text    string
	ReplyTo int           // left out of the update if the chat has no such message
	Age     time.Duration // how long it was on its way; the message that it replies to is quoted as it is on arrival

	Forwarded bool // has forward_origin
	Edited    bool // arrives as edited_message
	ViaBot    bool // was written by an inline bot
	Offline   bool // was scheduled or automatic
	Anonymous bool // comes from the chat itself, with a stand-in sender
}

// Say queues a message for the bot and opens the chat, as AddChat does.
func (s *Server) Say(t Typed) {
	s.mu.Lock()
	defer s.mu.Unlock()
	id := cmp.Or(t.Chat, t.From.ID)
	s.seen[t.From.ID] = true
	if c := s.open(id); id == t.From.ID {
		c.name = t.From.Name
	}
	quoted := s.quote(id, t.ReplyTo)
	m := &s.newPost(id, t.From.wire()).wire // never changes later: the bot cannot edit it
	m.Date = time.Now().Add(-t.Age).Unix()
	m.Text = t.Text
	m.Entities = leadingCommand(t.Text)
	topic := t.Topic
	if topic == General && quoted != nil {
		topic = quoted.topic()
	}
	m.thread(topic, quoted)
	m.Offline = t.Offline
	if t.Forwarded {
		m.Origin = wireOrigin{Type: "hidden_user", Date: m.Date, SenderName: "Someone"}
	}
	if t.ViaBot {
		m.ViaBot = wireUser{ID: botID + 1, IsBot: true, FirstName: "Inline", Username: "standin_inline_bot"}
	}
	if t.Anonymous {
		m.From = anonymousAdmin()
		m.SenderChat = m.Chat
	}
	if t.Edited {
		m.EditDate = m.Date
		s.queue.push(wireUpdate{Edited: m})
		return
	}
	s.queue.push(wireUpdate{Message: m})
}

// leadingCommand marks the /command or /command@bot that text starts with, if any.
func leadingCommand(text string) []Entity {
	name, ok := strings.CutPrefix(text, "/")
	rest := strings.TrimLeft(name, commandAlphabet+strings.ToUpper(commandAlphabet)+"@")
	if !ok || rest == name || strings.HasPrefix(rest, "/") {
		return nil
	}
	return []Entity{{Type: "bot_command", Length: len(text) - len(rest)}}
}

// A query is a tap that the bot may answer once.
type query struct {
	done     chan struct{} // closed once answered
	answered bool
	text     string
}

// Tap queues a button press. Neither m nor data is checked against what the bot
// sent, so the press can be stale or forged.
func (s *Server) Tap(from User, m Message, data string) (queryID string) {
	return s.tap(from, m.Chat, m.Topic, data, wireMessage{
		ID: m.ID, Date: time.Now().Unix(), From: botUser(), Text: m.Text, Entities: m.clone().Entities,
	})
}

// TapStub is like Tap, but the message arrives as an inaccessible stub: only
// its chat and id, with date 0.
func (s *Server) TapStub(from User, m Message, data string) (queryID string) {
	return s.tap(from, m.Chat, General, data, wireMessage{ID: m.ID})
}

func (s *Server) tap(from User, chat int64, topic int, data string, m wireMessage) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.seen[from.ID] = true
	s.lastQuery++
	id := strconv.FormatInt(s.lastQuery, 10)
	s.queries[id] = &query{done: make(chan struct{})}
	m.Chat = s.describe(chat)
	m.thread(topic, nil)
	s.queue.push(wireUpdate{Query: &wireQuery{
		ID: id, From: from.wire(), Message: m, ChatInstance: strconv.FormatInt(chat, 10), Data: data,
	}})
	return id
}

// AwaitAnswer returns the text with which the bot answers, or has answered, a tap.
func (s *Server) AwaitAnswer(ctx context.Context, queryID string) (string, error) {
	s.mu.Lock()
	q := s.queries[queryID]
	s.mu.Unlock()
	if q == nil {
		return "", fmt.Errorf("fakeapi: query %q is unknown or forgotten", queryID)
	}
	if err := s.wait(ctx, q.done); err != nil {
		return "", err
	}
	return q.text, nil
}

func (s *Server) answerCallbackQuery(f form) *refusal {
	s.mu.Lock()
	defer s.mu.Unlock()
	q, text := s.queries[f.Get("callback_query_id")], f.Get("text")
	switch {
	case q == nil || q.answered:
		return badRequest("query is too old and response timeout expired or query ID is invalid")
	case utf8.RuneCountInString(text) > maxAnswerRunes:
		return badRequest("MESSAGE_TOO_LONG")
	}
	q.answered = true
	q.text = text
	close(q.done)
	return nil
}
