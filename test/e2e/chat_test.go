package e2e

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/fakeapi"
)

func TestCommands(t *testing.T) {
	t.Parallel()
	b := Start(t)
	Eventually(t, "the menu", func() bool {
		return strings.Join(b.Telegram.Commands(), " ") == "pending sessions stop go here away grants status id help"
	})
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
	b.ClosedWith(one, "Denied · Second")
	b.ClosedWith(other, "Denied · Second")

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

func TestGroupTalkThatIsNotForUs(t *testing.T) {
	t.Parallel()
	b := New(t, "TELEGRAM_CHAT_ID=-500")
	b.Telegram.AddChat(-500)
	always(b, "getMe", fakeapi.Fault{Status: 502})
	b.Serve()
	hook := b.Hook("claude", Bash("make"))
	card := b.Card("make")
	b.Telegram.Say(fakeapi.Typed{From: Operator, Chat: -500, Text: "/here@other_bot"})
	b.Telegram.Say(fakeapi.Typed{From: Operator, Chat: -500, Text: "/ban@other_bot now", ReplyTo: card.ID})
	b.Telegram.Say(fakeapi.Typed{From: Operator, Chat: -500, Text: "yes", Anonymous: true})
	told := b.Type(fakeapi.Typed{From: Operator, Chat: -500, Text: "yes", ReplyTo: card.ID, Anonymous: true})
	Contains(t, told.Text, "Nothing was decided", "tap a button")

	b.Telegram.Inject(nil)
	Contains(t, b.Type(fakeapi.Typed{From: Operator, Chat: -500, Text: "/pending@" + fakeapi.BotName}).Text, "1. Claude")
	Equal(t, "messages", len(b.Telegram.Messages()), 3)
	b.Tap(card, "Allow once")
	Equal(t, "hook", hook.Wait().Stdout, Allowed)
}

func TestARefusalStandsUntilItsOperatorIsRemoved(t *testing.T) {
	t.Parallel()
	b := New(t, "ALLOWED_USER_IDS=")
	setup := func(args ...string) {
		r := b.Run(append([]string{"setup", "--yes", "--no-service", "--agents", "claude"}, args...)...)
		Equal(t, r.Stderr, r.Status, 0)
	}
	setup("--operator", fmt.Sprint(Operator.ID), "--operator", fmt.Sprint(Second.ID))
	b.Serve()
	b.Telegram.Block(Second.ID)
	allow(t, b, "make")
	Contains(t, statusSays(t, b, `"code":"forbidden"`), "in chat 1002", "blocked the bot")
	Contains(t, b.Run("doctor").Stdout, "in chat 1002", "fix: they must unblock it")
	setup("--remove-operator", fmt.Sprint(Second.ID))
	statusSays(t, b, `"healthy":true`)
}

func TestAReplyOlderThanItsQuestionDoesNotAnswerIt(t *testing.T) {
	t.Parallel()
	b := Start(t)
	options := `"options":[{"label":"One"},{"label":"Two"}]`
	input := `{"questions":[{"question":"Which store?",` + options + `},{"question":"Which port?",` + options + `}]}`
	hook := b.Hook("claude", []byte(`{"hook_event_name":"PermissionRequest","session_id":"s","cwd":"/","tool_name":"AskUserQuestion","tool_input":`+input+`}`))
	card := b.Card("Which store?")
	b.Reply(card, "disk")
	b.Said("Now question 2")
	late := fakeapi.Typed{From: Operator, Text: "memory", ReplyTo: card.ID, Age: time.Minute}
	Contains(t, b.Type(late).Text, "did not count")
	Equal(t, "still waiting", hook.Running(), true)
}
