package e2e

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"approvalbot/internal/telegram/fakeapi"
	. "approvalbot/test/kit"
)

func TestCommands(t *testing.T) {
	t.Parallel()
	b := Start(t)
	Eventually(t, "the menu", func() bool { return strings.Join(b.Telegram.Commands(), " ") == "pending here away grants status help" })
	Contains(t, b.Say("/pending").Text, "Nothing is waiting")
	hook := b.Hook("claude", Bash("make one"))
	card := b.Card("make one")
	Contains(t, b.Say("/pending@"+fakeapi.BotName).Text, "1. Claude", "make one")
	Contains(t, b.Say("/status").Text, "healthy", "Open requests:  1")
	Contains(t, b.Say("/help").Text, "/away")
	b.Telegram.Say(fakeapi.Typed{From: Stranger, Text: "/here"})
	Contains(t, b.Say("/allow").Text, "Nothing was decided")
	Equal(t, "still waiting", hook.Running(), true)

	b.Say("/here")
	Equal(t, "hook", hook.Wait(), Result{})
	Contains(t, b.Closed(card).Text, "Handed back")
	b.Stop(syscall.SIGKILL)
	b.Serve()
	Equal(t, "hook", b.Hook("codex", Bash("make two")).Wait(), Result{})
	Lacks(t, b.Transcript(), "make two")
	b.Say("/away")
	allow(t, b, "make three")
	b.Endings("handed_back", "handed_back", "owner_allow")
}

func TestFirstOfSeveralOperatorsWins(t *testing.T) {
	t.Parallel()
	b := Start(t, fmt.Sprint("ALLOWED_USER_IDS=", Operator.ID, ",", Second.ID))
	hook := b.Hook("codex", Bash("make"))
	one, other := b.Card("make"), b.Card("make")
	Equal(t, "chats", one.Chat+other.Chat, Operator.ID+Second.ID)
	b.TapAs(Second, one, Token(t, one, "Deny"))
	Contains(t, b.Tap(other, "Allow once"), "Already settled")
	Contains(t, hook.Wait().Stdout, `"deny"`)
	Contains(t, b.Closed(one).Text, "Denied · Second")
	Contains(t, b.Closed(other).Text, "Denied · Second")

	b.Telegram.Block(Second.ID)
	allow(t, b, "make again")
	b.Endings("owner_deny", "owner_allow")
}

func TestGroup(t *testing.T) {
	t.Parallel()
	b := New(t, fmt.Sprint("ALLOWED_USER_IDS=", Operator.ID, " ", Second.ID), "TELEGRAM_CHAT_ID=-500")
	b.Telegram.AddChat(-500)
	b.Serve()
	hook := b.Hook("claude", Bash("make"))
	card := b.Card("make")
	Contains(t, b.TapAs(Stranger, card, Token(t, card, "Allow once")), "not an operator")
	b.Telegram.Say(fakeapi.Typed{From: Stranger, Chat: -500, Text: "no", ReplyTo: card.ID})
	b.Telegram.Say(fakeapi.Typed{From: Operator, Chat: -500, Text: "no"})
	b.Telegram.Say(fakeapi.Typed{From: Second, Chat: -500, Text: "yes", ReplyTo: card.ID})
	Equal(t, "hook", hook.Wait().Stdout, Allowed)
	b.Closed(card)
	Equal(t, "messages", len(b.Telegram.Messages()), 1)
}
