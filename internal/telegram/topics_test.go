package telegram

import (
	"fmt"
	"testing"
	"testing/synctest"

	"approvalbot/internal/approval/cards"
	"approvalbot/internal/config"
	"approvalbot/internal/render"
	"approvalbot/test/kit"
	"approvalbot/test/kit/fakeapi"
)

const (
	openTopic   = 42
	closedTopic = 43
	plainGroup  = kit.Forum - 1
)

func forumLink(t *testing.T) *link {
	l := newLink(t, fakeapi.Plain, config.Settings{})
	l.server.AddTopic(kit.Forum, openTopic)
	l.server.AddTopic(kit.Forum, closedTopic)
	l.server.BanTopic(kit.Forum, closedTopic, fakeapi.TopicClosed)
	l.server.AddChat(plainGroup)
	return l
}

func (l *link) sayIn(t *testing.T, chat int64, topic int) (fakeapi.Message, error) {
	at, err := l.Send(t.Context(), cards.Place{Chat: chat}, cards.Message{Text: render.Say("hello"), Topic: topic})
	return l.server.Message(at.Chat, at.Message), err
}

func TestATopicsFaultOutlastsSendsToOtherTopics(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := forumLink(t)
		_, err := l.sayIn(t, kit.Forum, closedTopic)
		kit.Contains(t, fmt.Sprint(err), "reopen")
		kit.Equal(t, "topic", kit.Must(l.sayIn(t, kit.Forum, openTopic)).Topic, openTopic)
		kit.Contains(t, l.problems(), "topic 43", "reopen")

		l.server.BanTopic(kit.Forum, closedTopic, fakeapi.Ban{})
		kit.Must(l.sayIn(t, kit.Forum, closedTopic))
		kit.Lacks(t, l.problems(), "topic")
	})
}

func TestAMessageThatMissesItsTopicStandsAndIsReported(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := forumLink(t)
		kit.Equal(t, "text", kit.Must(l.sayIn(t, plainGroup, openTopic)).Text, "hello")
		kit.Contains(t, l.problems(), "topic 42", "has no topics")
		l.listen(t, onlyOperator) // with no route to that topic
		kit.Lacks(t, l.problems(), "topic")
	})
}

func TestProbeNamesTheFaultAndLeavesNoMessage(t *testing.T) {
	for to, want := range map[destination]string{
		{kit.Forum, openTopic}:       "<nil>",
		{kit.Forum, 0}:               "<nil>",
		{kit.Forum, closedTopic}:     "closed",
		{kit.Forum, 1}:               "not found",
		{plainGroup, 0}:              "<nil>",
		{plainGroup, openTopic}:      "has no topics",
		{plainGroup - 1, 0}:          "does not know the chat",
		{kit.Operator.ID, openTopic}: "not found",
	} {
		synctest.Test(t, func(t *testing.T) {
			l := forumLink(t)
			kit.Contains(t, fmt.Sprint(l.Probe(t.Context(), to.chat, to.topic)), want)
			for _, m := range l.server.Messages() {
				kit.Equal(t, fmt.Sprint("silent and deleted in ", to), m.Silent && m.Deleted, true)
			}
		})
	}
}
