package e2e

import (
	"testing"
	"time"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/fakeapi"
)

func TestHereCountsFromWhenItWasSent(t *testing.T) {
	t.Parallel()
	b := Start(t)
	late := func(text string, age time.Duration) string {
		return b.Type(fakeapi.Typed{From: Operator, Text: text, Age: age}).Text
	}
	late("/here", 6*time.Hour)
	Contains(t, late("/here 2h", 5*time.Hour), "run out")
	hook := b.Hook("claude", Bash("make one"))
	card := b.Card("make one")
	Contains(t, late("/here 2h", 5*time.Hour), "run out")
	b.Tap(card, "Allow once")
	Equal(t, "the hook", hook.Wait().Stdout, Allowed)

	Contains(t, late("/here 6h", 5*time.Hour), "You are at the terminal")
}

func TestATapOnAStubBringsANewCard(t *testing.T) {
	t.Parallel()
	b := Start(t)
	hook := b.Hook("claude", Bash("make one"))
	card := b.Card("make one")
	tapStub := func(who fakeapi.User) string {
		return Must(b.Telegram.AwaitAnswer(t.Context(), b.Telegram.TapStub(who, card, Token(t, card, "Allow once"))))
	}
	Contains(t, tapStub(Stranger), "not an operator")
	b.Say("/pending")
	Contains(t, tapStub(Operator), "nothing was decided", "on its way")
	again := b.Await("a new card", func(m fakeapi.Message) bool {
		_, offered := m.Button("Allow once")
		return offered && m.ID > card.ID
	})
	b.Tap(again, "Allow once")
	Equal(t, "the hook", hook.Wait().Stdout, Allowed)
	b.Endings("owner_allow")
}

func TestAnUnknownCommandIsCalledThat(t *testing.T) {
	t.Parallel()
	b := Start(t)
	for _, text := range []string{"/allow", "/Hree 2h"} {
		Contains(t, b.Say(text).Text, "No such command")
	}
	Contains(t, b.Say("/usr/bin/env").Text, "Nothing was decided")
}
