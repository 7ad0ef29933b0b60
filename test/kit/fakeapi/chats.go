package fakeapi

import (
	"net/http"
	"time"
)

// Ids below this one belong to supergroups.
const supergroupIDs = -1_000_000_000_000

type chat struct {
	name       string // the user's, in a private chat
	lastID     int    // one sequence for the bot's messages and the users'
	blocked    bool
	ban        Ban
	migratedTo int64
	topics     map[int]Ban // nil unless it is a forum
}

// AddChat opens a chat: with a user (id > 0) who has started the bot, or a
// group (id < 0) that it is in. It undoes Block.
func (s *Server) AddChat(id int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open(id)
}

// Block has a user block the bot, or a group remove it. The bot gets a
// my_chat_member update, and 403 for its sends and edits.
func (s *Server) Block(chat int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open(chat).blocked = true
	by := anonymousAdmin()
	if chat > 0 {
		by = wireUser{ID: chat, FirstName: s.chats[chat].name}
	}
	s.queue.push(wireUpdate{Membership: &wireMembership{
		Chat: s.describe(chat), From: by, Date: time.Now().Unix(),
		Old: wireMember{Status: "member", User: botUser()},
		New: wireMember{Status: "kicked", User: botUser()},
	}})
}

// Migrate upgrades a group to a supergroup. Calls that name the old id then
// fail with the new one.
func (s *Server) Migrate(from, to int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open(from).migratedTo = to
	s.open(to)
}

func (s *Server) open(id int64) *chat {
	c := s.chats[id]
	if c == nil {
		c = &chat{name: "User"}
		s.chats[id] = c
	}
	c.blocked = false
	return c
}

func (s *Server) describe(id int64) wireChat {
	switch {
	case id < supergroupIDs:
		return wireChat{ID: id, Type: "supergroup", Title: "Stand-in group", IsForum: s.chats[id].isForum()}
	case id < 0:
		return wireChat{ID: id, Type: "group", Title: "Stand-in group"}
	}
	private := wireChat{ID: id, Type: "private"}
	if c := s.chats[id]; c != nil {
		private.FirstName = c.name
	}
	return private
}

// writable returns the id of the chat that f names, if the bot may post there.
func (s *Server) writable(f form) (int64, *refusal) {
	id := f.number("chat_id")
	c := s.chats[id]
	switch {
	case f.Get("chat_id") == "":
		return id, badRequest("chat_id is empty")
	case c == nil && s.seen[id]:
		return id, forbidden("bot can't initiate conversation with a user")
	case c == nil:
		return id, badRequest("chat not found")
	case c.migratedTo != 0:
		no := badRequest("group chat was upgraded to a supergroup chat")
		no.Parameters.MigrateTo = c.migratedTo
		return id, no
	case c.ban.status == http.StatusForbidden:
		return id, forbidden(c.ban.words)
	case c.blocked && id > 0:
		return id, forbidden("bot was blocked by the user")
	case c.blocked:
		return id, forbidden("bot was kicked from the " + s.describe(id).Type + " chat")
	}
	return id, nil
}

func (s *Server) getChat(f form) (wireChat, *refusal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	id, no := s.writable(f)
	if id > 0 && (s.chats[id] != nil || s.seen[id]) {
		no = nil // a known user can be looked up even if they cannot be written to
	}
	return s.describe(id), no
}
