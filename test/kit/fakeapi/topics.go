package fakeapi

import (
	"fmt"
	"time"
)

// General is the topic that every forum has. Its messages carry no thread id.
const General = 0

// AddTopic makes a supergroup a forum, and gives it a topic that the bot made. A topic's
// id is that of the message which announces it, so it must be above the chat's latest.
func (s *Server) AddTopic(chat int64, topic int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.open(chat)
	if chat >= supergroupIDs || topic <= max(1, c.lastID) {
		panic(fmt.Sprintf("fakeapi: a topic needs a chat id below %d, and an id above %d", supergroupIDs, max(1, c.lastID)))
	}
	if c.topics == nil {
		c.topics = map[int]Ban{General: {}}
	}
	c.topics[topic] = Ban{}
	c.lastID = topic
}

// BanTopic has one topic of a forum refuse the bot's sends. The zero Ban lifts that.
func (s *Server) BanTopic(chat int64, topic int, ban Ban) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.chats[chat].topics[topic] = ban
}

func (c *chat) isForum() bool { return c != nil && c.topics != nil }

// landing returns the topic in which a send lands. One that names none follows the message that it replies to.
func (s *Server) landing(chat int64, named int, quoted *wireMessage) (int, *refusal) {
	c := s.chats[chat]
	if chat > 0 && named != General {
		return General, badRequest(ThreadNotFound.words)
	}
	if !c.isForum() {
		return General, nil // Telegram ignores the parameter there
	}
	topic := named
	if named == General && quoted != nil {
		topic = quoted.topic()
	}
	ban, exists := c.topics[topic]
	if !exists {
		ban = ThreadNotFound
	}
	if ban.status != 0 {
		return General, refuse(ban.status, ban.words)
	}
	return topic, nil
}

// thread places m in a topic, in reply to quoted if that is not nil. Inside a topic, a
// message that replies to nothing there gets a false reply: the topic's announcement.
func (m *wireMessage) thread(topic int, quoted *wireMessage) {
	if quoted != nil && quoted.topic() == topic {
		m.ReplyTo = quoted
	}
	if topic == General {
		if m.ReplyTo != nil && m.Chat.ID < supergroupIDs && !m.Chat.IsForum {
			m.Thread = m.ReplyTo.threadRoot()
		}
		return
	}
	m.Thread = topic
	m.InTopic = true
	if m.ReplyTo == nil {
		m.ReplyTo = announcement(m.Chat, topic)
	}
}

func announcement(chat wireChat, topic int) *wireMessage {
	return &wireMessage{
		ID: topic, Chat: chat, Date: time.Now().Unix(), From: botUser(),
		Thread: topic, InTopic: true, TopicCreated: wireTopic{Name: fmt.Sprint("Topic ", topic)},
	}
}

// topic is General outside a forum, where a thread id only names a chain of replies.
func (m *wireMessage) topic() int {
	if m.InTopic {
		return m.Thread
	}
	return General
}

func (m *wireMessage) threadRoot() int {
	if m.Thread != 0 {
		return m.Thread
	}
	return m.ID
}
