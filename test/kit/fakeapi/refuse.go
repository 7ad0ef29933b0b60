package fakeapi

import "net/http"

// A Ban is a reason for which a chat turns the bot away, in Telegram's words.
type Ban struct {
	status int
	words  string
}

// The bans on sending. One with 403 stops edits too.
var (
	TopicClosed    = Ban{http.StatusBadRequest, "TOPIC_CLOSED"}
	TopicDeleted   = Ban{http.StatusBadRequest, "TOPIC_DELETED"}
	ThreadNotFound = Ban{http.StatusBadRequest, "message thread not found"}
	Muted          = Ban{http.StatusBadRequest, "not enough rights to send text messages to the chat"}
	WriteForbidden = Ban{http.StatusBadRequest, "CHAT_WRITE_FORBIDDEN"}
	PlainForbidden = Ban{http.StatusBadRequest, "CHAT_SEND_PLAIN_FORBIDDEN"}
	Restricted     = Ban{http.StatusBadRequest, "CHAT_RESTRICTED"}
	NoWriteAccess  = Ban{http.StatusBadRequest, "have no write access to the chat"}
	ChatNotFound   = Ban{http.StatusBadRequest, "chat not found"}
	Kicked         = Ban{http.StatusForbidden, "bot was kicked from the supergroup chat"}
	NotAMember     = Ban{http.StatusForbidden, "bot is not a member of the supergroup chat"}
	GroupDeleted   = Ban{http.StatusForbidden, "the group chat was deleted"}
	Deactivated    = Ban{http.StatusForbidden, "user is deactivated"}
)

// Ban has a chat that is open refuse the bot. The zero Ban lifts that.
func (s *Server) Ban(chat int64, ban Ban) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.chats[chat].ban = ban
}

// A Loss is what Telegram says to an edit of a message that is out of reach.
type Loss string

// The losses.
const (
	Deleted       Loss = "message to edit not found"
	NotFound      Loss = "message not found"
	DeletedCached Loss = "MESSAGE_ID_INVALID"
	Frozen        Loss = "message can't be edited"
)

// Lose has every later edit of m fail.
func (s *Server) Lose(m Message, loss Loss) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.posts[postKey{m.Chat, m.ID}].loss = loss
}
