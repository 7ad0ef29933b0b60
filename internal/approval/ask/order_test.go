package ask_test

import (
	"testing"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/ask"
	"approvalbot/internal/approval/decide"
	"approvalbot/internal/approval/questions"
	"approvalbot/internal/approval/routing"
	"approvalbot/internal/fingerprint"
	"approvalbot/internal/snapshot"
	"approvalbot/test/kit"
)

var (
	noon      = time.Unix(1e9, 0)
	eitherOne = routing.Route{Chats: []int64{1, 2}, Approvers: []int64{1, 2}, Quorum: 1}
)

// shownQuestion returns an open question whose card is message 1 in both chats.
func shownQuestion() ask.Ask {
	signer := ask.Signer{Key: fingerprint.NewKey(), ID: fingerprint.NewID()}
	a := ask.Ask{Terms: ask.Terms{Signer: signer, Offer: ask.Offer{Allowable: true}, Deadline: noon.Add(timeout)}}
	a.Questions = questions.New([]snapshot.Choice{{Several: true, Options: make([]snapshot.Text, 2)}})
	a, _ = ask.Step(a, noon, ask.Decided{Decision: decide.Decision{Kind: decide.Ask, Route: eitherOne}})
	a, sends := ask.Step(a, noon, ask.Recorded{})
	for _, send := range sends {
		call := send.(ask.Call)
		a, _ = ask.Step(a, noon, ask.Returned{Call: call, Place: ask.Place{Chat: call.Place.Chat, Message: 1}})
	}
	return a
}

func TestATypedAnswerDoesNotPassAWaitingDeny(t *testing.T) {
	a := shownQuestion()
	answer := func(person int64, token string, reply *ask.Reply) {
		ans := ask.Answer{By: ask.Actor{ID: person}, On: ask.Place{Chat: person, Message: 1}, Token: token, Reply: reply}
		ans.Seen = ask.Seen{IsCard: true, Question: 1}
		a, _ = ask.Step(a, noon, ask.Answered{Answer: ans, Route: eitherOne})
	}
	for taps := range 2 { // the second waits for the edit that the first began
		answer(1, a.Signer.Token(ask.Button{Verb: ask.Choose, Choice: questions.Button{Taps: taps}}), nil)
	}
	answer(2, a.Signer.Token(ask.Button{Verb: ask.Deny}), nil)
	answer(1, "", &ask.Reply{Message: 2, Text: "neither"})
	a, _ = ask.Step(a, noon.Add(time.Minute), ask.Ticked{})
	kit.Equal(t, "ending", a.Outcome.Ending, action.Denied)
}

func TestAFetchAtTheDeadlinePromisesNoCard(t *testing.T) {
	_, effects := ask.Step(shownQuestion(), noon.Add(timeout), ask.Fetched{Route: eitherOne})
	kit.Equal(t, "response", effects[len(effects)-1].(ask.Respond).Says, ask.TooLate)
}
