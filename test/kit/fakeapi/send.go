package fakeapi

import (
	"slices"
	"time"
)

// A receipt is the outcome of a send or an edit, to be delivered without the lock.
type receipt struct {
	message Message
	hook    func(Message)
	reply   wireMessage
}

func (s *Server) sendMessage(f form) (receipt, *refusal) {
	body, no := readContent(f, "message is too long")
	if no != nil {
		return receipt{}, no
	}
	keys, no := readMarkup(f)
	if no != nil {
		return receipt{}, no
	}
	reply, no := decode[wireReply](f, "reply_parameters")
	if no != nil {
		return receipt{}, no
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	chat, no := s.writable(f)
	if no != nil {
		return receipt{}, no
	}
	if ban := s.chats[chat].ban; ban.status != 0 {
		return receipt{}, refuse(ban.status, ban.words)
	}
	quoted := s.quote(chat, reply.ID)
	if quoted == nil && reply.ID != 0 && !reply.Optional {
		return receipt{}, badRequest("message to be replied not found")
	}
	topic, no := s.landing(chat, int(f.number("message_thread_id")), quoted)
	if no != nil {
		return receipt{}, no
	}

	p := s.newPost(chat, botUser())
	p.byBot = true
	if !keys.forReply {
		p.loss = ""
	}
	p.index = len(s.sent)
	p.wire.Text = body.text
	p.wire.Entities = body.entities
	p.wire.Markup = keys.inline
	p.wire.thread(topic, quoted)
	m := Message{
		Chat: chat, Topic: topic, ID: p.wire.ID, Text: body.text, Entities: body.entities,
		Buttons: keys.inline.buttons(), ParseMode: body.parseMode, Preview: body.preview,
		Silent: f.flag("disable_notification"),
	}
	if quoted != nil {
		m.ReplyTo = quoted.ID
	}
	s.sent = append(s.sent, nil)
	s.publish(p, &m)
	return receipt{m, s.onSend, p.wire}, nil
}

func (s *Server) editMessageText(f form) (receipt, *refusal) {
	body, no := readContent(f, "MESSAGE_TOO_LONG")
	if no != nil {
		return receipt{}, no
	}
	return s.editMessage(f, &body)
}

// editMessage replaces the keyboard, and the content too unless body is nil.
// Nothing is inherited: an edit without a keyboard removes the old one.
func (s *Server) editMessage(f form, body *content) (receipt, *refusal) {
	keys, no := readMarkup(f)
	if no != nil {
		return receipt{}, no
	}
	if keys.forReply {
		return receipt{}, badRequest("inline keyboard expected")
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	chat, no := s.writable(f)
	if no != nil {
		return receipt{}, no
	}
	p := s.posts[postKey{chat, int(f.number("message_id"))}]
	if p == nil {
		return receipt{}, badRequest(string(Deleted))
	}
	if p.loss != "" {
		return receipt{}, badRequest(string(p.loss))
	}
	m := *s.sent[p.index]
	if body != nil {
		m.Text = body.text
		m.Entities = body.entities
		m.ParseMode = body.parseMode
		m.Preview = body.preview
	}
	if m.Text == p.wire.Text && slices.Equal(m.Entities, p.wire.Entities) &&
		slices.EqualFunc(keys.inline.Rows, p.wire.Markup.Rows, slices.Equal) {
		return receipt{}, badRequest("message is not modified: specified new message content and reply markup " +
			"are exactly the same as a current content and reply markup of the message")
	}
	m.Buttons = keys.inline.buttons()
	m.Edits++
	p.wire.Text = m.Text
	p.wire.Entities = m.Entities
	p.wire.Markup = keys.inline
	p.wire.EditDate = time.Now().Unix()
	s.publish(p, &m)
	return receipt{m, nil, p.wire}, nil
}

func (s *Server) deleteMessage(f form) *refusal {
	s.mu.Lock()
	defer s.mu.Unlock()
	chat, no := s.writable(f)
	if no != nil {
		return no
	}
	key := postKey{chat, int(f.number("message_id"))}
	p := s.posts[key]
	if p == nil {
		return badRequest("message to delete not found")
	}
	if !p.byBot {
		return badRequest("message can't be deleted")
	}
	delete(s.posts, key)
	m := *s.sent[p.index]
	m.Deleted = true
	s.publish(p, &m)
	return nil
}

// newPost stores an empty message under the next id of an open chat.
func (s *Server) newPost(chat int64, from wireUser) *post {
	c := s.chats[chat]
	c.lastID++
	p := &post{wire: wireMessage{ID: c.lastID, Chat: s.describe(chat), Date: time.Now().Unix(), From: from}, loss: Frozen}
	s.posts[postKey{chat, c.lastID}] = p
	return p
}

// quote returns a message as it appears in reply_to_message, or nil if there is none.
func (s *Server) quote(chat int64, id int) *wireMessage {
	p := s.posts[postKey{chat, id}]
	if p == nil {
		return nil
	}
	quoted := p.wire
	quoted.ReplyTo = nil // replies do not nest
	return &quoted
}
