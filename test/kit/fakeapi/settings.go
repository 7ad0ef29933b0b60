package fakeapi

import (
	"strings"
	"time"
	"unicode/utf8"
)

const (
	maxCommands         = 100
	maxCommandBytes     = 32
	maxDescriptionRunes = 256
	commandAlphabet     = "abcdefghijklmnopqrstuvwxyz0123456789_"
)

func (s *Server) setMyCommands(f form) *refusal {
	commands, no := decode[[]wireCommand](f, "commands")
	if no != nil {
		return no
	}
	if len(commands) > maxCommands {
		return badRequest("BOT_COMMANDS_TOO_MUCH")
	}
	var names []string
	for _, c := range commands {
		if c.Name == "" || len(c.Name) > maxCommandBytes || strings.Trim(c.Name, commandAlphabet) != "" {
			return badRequest("BOT_COMMAND_INVALID")
		}
		if c.Description == "" || utf8.RuneCountInString(c.Description) > maxDescriptionRunes {
			return badRequest("BOT_COMMAND_DESCRIPTION_INVALID")
		}
		names = append(names, c.Name)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.commands = names
	return nil
}

func (s *Server) getWebhookInfo() wireWebhook {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queue.expire(time.Now())
	return wireWebhook{URL: s.webhook, Pending: len(s.queue.pending), Allowed: s.queue.allowed}
}

func (s *Server) deleteWebhook(f form) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.webhook = ""
	if f.flag("drop_pending_updates") {
		s.queue.pending = nil
	}
}
