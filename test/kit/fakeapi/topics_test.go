package fakeapi

import (
	"fmt"
	"testing"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"
)

const (
	forum      = supergroupIDs - 1
	supergroup = supergroupIDs - 2
)

// threading says where a message lies, and what it seems to reply to.
func threading(m *models.Message) string {
	text := "no topic"
	if m.IsTopicMessage {
		text = "topic"
	}
	text += fmt.Sprint(", thread ", m.MessageThreadID)
	switch {
	case m.ReplyToMessage == nil:
		return text
	case m.ReplyToMessage.ForumTopicCreated != nil:
		return text + fmt.Sprint(", false reply to ", m.ReplyToMessage.ID)
	}
	return text + fmt.Sprint(", reply to ", m.ReplyToMessage.ID)
}

// The forum has topics 10 and 20, with message 21 in topic 10. The supergroup has message 1.
func startGroups(t *testing.T) rig {
	r := start(t)
	r.AddTopic(forum, 10)
	r.AddTopic(forum, 20)
	r.AddChat(supergroup)
	for _, chat := range []int64{forum, supergroup} {
		_, err := r.bot.SendMessage(r.ctx, &bot.SendMessageParams{ChatID: chat, MessageThreadID: 10, Text: "card"})
		r.expect(err, "")
	}
	go r.bot.Start(r.ctx)
	return r
}

func TestSendsAndTypedMessagesThreadAlike(t *testing.T) {
	r := startGroups(t)
	for _, tt := range []struct {
		chat           int64
		topic, replyTo int
		want           string
	}{
		{forum, General, 0, "no topic, thread 0"},
		{forum, 10, 0, "topic, thread 10, false reply to 10"},
		{forum, 10, 21, "topic, thread 10, reply to 21"},
		{forum, General, 21, "topic, thread 10, reply to 21"},
		{forum, 20, 21, "topic, thread 20, false reply to 20"},
		{forum, General, 999, "no topic, thread 0"},
		{supergroup, General, 1, "no topic, thread 1, reply to 1"},
	} {
		reply := &models.ReplyParameters{MessageID: tt.replyTo, AllowSendingWithoutReply: true}
		sent, err := r.bot.SendMessage(r.ctx, &bot.SendMessageParams{ChatID: tt.chat, MessageThreadID: tt.topic, Text: "x", ReplyParameters: reply})
		r.expect(err, "")
		r.Say(Typed{From: ada, Chat: tt.chat, Topic: tt.topic, ReplyTo: tt.replyTo, Text: "x"})
		if typed := r.next().Message; threading(sent) != tt.want || threading(typed) != tt.want {
			t.Errorf("%+v: sent %q, typed %q", tt, threading(sent), threading(typed))
		}
	}
}

func TestATapCarriesItsCardsTopic(t *testing.T) {
	r := startGroups(t)
	r.Tap(ada, r.Message(forum, 21), "x")
	const want = "topic, thread 10, false reply to 10"
	if got := threading(r.next().CallbackQuery.Message.Message); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
