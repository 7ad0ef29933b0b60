package e2e

import (
	"fmt"
	"strings"
	"testing"

	"approvalbot/internal/daemon"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/fakeapi"
)

func TestCommandsAndRepliesInATopic(t *testing.T) {
	t.Parallel()
	b := New(t, fmt.Sprint("ALLOWED_USER_IDS=", Operator.ID, ",", Second.ID))
	b.Telegram.AddTopic(Forum, 42)
	b.Serve()
	inTopic := func(text string) fakeapi.Message {
		return b.Type(fakeapi.Typed{From: Operator, Chat: Forum, Topic: 42, Text: text})
	}
	Contains(t, inTopic("/id").Text, fmt.Sprint("chat = ", Forum), "topic = 42")

	b.Routes(fmt.Sprintf("[[route]]\nproviders = ['claude']\napprovals = 2\nchat = %d\ntopic = 42\n\n[[route]]\nproviders = ['codex', 'exec']\napprovals = 3\n", Forum))
	Contains(t, inTopic("/here "+daemon.Hostname()+" 2h").Text, "You are at the terminal", daemon.Hostname())
	hook := b.Hook("claude", Bash("make"))
	card := b.Card("make")
	Equal(t, "topic", card.Topic, 42)
	b.Telegram.Say(fakeapi.Typed{From: Second, Chat: Forum, Topic: 42, Text: "yes"}) // Telegram dresses it as a reply
	b.Telegram.Say(fakeapi.Typed{From: Operator, Chat: Forum, Topic: 42, Text: "yes", ReplyTo: card.ID})
	b.Await("the count", func(m fakeapi.Message) bool {
		return strings.HasSuffix(m.Text, "1 of 2 approvals so far · "+Operator.Name)
	})
	list := inTopic("/pending")
	Contains(t, list.Text, "1 of 2 approvals")
	Equal(t, "the list's topic", list.Topic, 42)
	b.Telegram.Say(fakeapi.Typed{From: Second, Chat: Forum, Topic: 42, Text: "yes", ReplyTo: card.ID})
	Equal(t, "hook", hook.Wait().Stdout, Allowed)
	Contains(t, b.Closed(card).Text, Operator.Name+", "+Second.Name)

	refused := b.Run("exec", "--", "true")
	Equal(t, "status", refused.Status, 77)
	Contains(t, refused.Stderr, "3 must allow, but only 2 may")
}

func TestAMistypedRouteLeavesStatusOnceItIsFixed(t *testing.T) {
	t.Parallel()
	const route = "[[route]]\nchat = %d\ntopic = %d\n"
	for name, mistyped := range map[string]string{"chat": fmt.Sprintf(route, Forum-1, 42), "topic": fmt.Sprintf(route, Forum, 24)} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := New(t)
			b.Telegram.AddTopic(Forum, 42)
			b.Routes(mistyped)
			b.Serve()
			b.Run("exec", "--", "true")
			Contains(t, b.Run("status").Stdout, "in chat ")
			b.Routes(fmt.Sprintf(route, Forum, 42))
			Lacks(t, b.Run("status").Stdout, "in chat ")
		})
	}
}
