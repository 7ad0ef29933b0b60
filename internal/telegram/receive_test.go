package telegram

import (
	"testing"

	"github.com/go-telegram/bot/models"

	"approvalbot/test/kit"
)

func TestOnlyOurCommandsAreCommands(t *testing.T) {
	var c Client
	c.name.Store(new("our_bot"))
	for text, want := range map[string]string{
		"/here":           "here|",
		" /START  code ":  "start|code",
		"/here@Our_Bot":   "here|",
		"/here@other_bot": "|",
		"/here\n2h":       "here|2h",
		"/allow":          "|",
		"/usr/bin/env":    "|",
		"do not /here":    "|",
	} {
		name, argument := c.command(text)
		kit.Equal(t, text, name+"|"+argument, want)
	}
}

func TestOnlyWhatAPersonTypedJustNowIsFresh(t *testing.T) {
	person := &models.User{ID: 1}
	kit.Equal(t, "typed", fresh(&models.Message{From: person}), true)
	for name, m := range map[string]models.Message{
		"forwarded":     {From: person, ForwardOrigin: &models.MessageOrigin{}},
		"through a bot": {From: person, ViaBot: person},
		"as a chat":     {From: person, SenderChat: &models.Chat{}},
		"scheduled":     {From: person, IsFromOffline: true},
		"edited":        {From: person, EditDate: 1},
		"by a bot":      {From: &models.User{IsBot: true}},
	} {
		kit.Equal(t, name, fresh(&m), false)
	}
}
