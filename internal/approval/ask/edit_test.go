package ask_test

import (
	"testing"

	"approvalbot/internal/approval/ask"
	"approvalbot/internal/approval/decide"
	"approvalbot/internal/fingerprint"
	"approvalbot/test/kit"
)

func TestAnEditIsTakenOnlyAsItWasMeant(t *testing.T) {
	says := func(reply ask.Reply) ask.Saying {
		a := ask.Ask{Terms: ask.Terms{Signer: ask.Signer{Key: fingerprint.NewKey()}, Offer: ask.Offer{Allowable: true, Editing: ask.AsWords}, Deadline: noon.Add(timeout)}}
		a, _ = ask.Step(a, noon, ask.Decided{Decision: decide.Decision{Kind: decide.Ask, Route: eitherOne}})
		a, sends := ask.Step(a, noon, ask.Recorded{})
		at := ask.Place{Chat: 1, Message: 1}
		a, _ = ask.Step(a, noon, ask.Returned{Call: sends[0].(ask.Call), Place: at})
		reply.Message = 2
		ans := ask.Answer{By: ask.Actor{ID: 1}, On: at, Seen: ask.Seen{IsCard: true}, Reply: &reply}
		_, effects := ask.Step(a, noon, ask.Answered{Answer: ans, Route: eitherOne})
		return effects[len(effects)-1].(ask.Respond).Says
	}
	for want, texts := range map[ask.Saying][]string{
		ask.Done:           {"run: ls -l", "Run:ls 'a | b' é", "RUN:\nls\n"},
		ask.Unclear:        {"run ls", "please run: ls"},
		ask.EditIsEmpty:    {"run:", "run: \n"},
		ask.EditHasMark:    {"run: login ⟦masked⟧", "run: ls <U+200B>", "run: ls 'a⇥'"},
		ask.EditIsTypeset:  {"run: ls —all", "run: echo “a”", "run: echo it’s"},
		ask.EditHasHidden:  {"run: l\u200bs", "run: ls \u202ea", "run: ls\u00a0a"},
		ask.EditNeedsShell: {"run: a | b", "run: a > b", "run: a *", "run: a [bc]", "run: a {b,c}", "run: a $B", "run: a $(b)", "run: a ~", "run: CI=1 a", "run: a; b", "run: a &", "run: a 'b", "run: a\nb"},
	} {
		for _, text := range texts {
			kit.Equal(t, text, says(ask.Reply{Text: text}), want)
		}
	}
	kit.Equal(t, "formatted", says(ask.Reply{Text: "run: cat init.py", Formatted: true}), ask.EditIsFormatted)
}
