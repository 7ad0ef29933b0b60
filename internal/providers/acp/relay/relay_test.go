package relay_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"approvalbot/internal/action"
	"approvalbot/internal/wire"
	. "approvalbot/test/kit"
)

func TestWithNoDaemonEveryBytePassesUnchanged(t *testing.T) {
	dataDir := TempDir(t)
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"\n", "\r\n", "\xff", "\uFEFF", "[", `{"id":`, "{ }\n", marker, strings.Repeat("x", 70_000),
		permission("0", ""), permission(`"a"`, `,"title":1`), editorsReply("0"), prompt("0"), update(`"sessionUpdate":"tool_call"`),
	}))
	Property(t, "100", func(rt *rapid.T) {
		r := newRigOn(t, dataDir)
		said := map[*side]string{}
		for range rapid.IntRange(1, 20).Draw(rt, "pieces") {
			from := r.editor
			if rapid.Bool().Draw(rt, "from the agent") {
				from = r.agent
			}
			text := piece.Draw(rt, "piece")
			Must(io.WriteString(from.says, text))
			said[from] += text
		}
		r.stop()
		if r.agent.heard.String() != said[r.editor] || r.editor.heard.String() != said[r.agent] || r.warnings.String() != "" {
			rt.Fatalf("the agent heard %.300q and the editor %.300q; warnings: %s", &r.agent.heard, &r.editor.heard, &r.warnings)
		}
	})
}

func TestThePhoneAnswersFirst(t *testing.T) {
	for _, c := range []struct{ id, respelt string }{
		{"0", "0"},
		{"9007199254740993", "9007199254740993"},
		{`"\u0061"`, `"a"`},
		{"1.0", "1"},
	} {
		r := newRig(t)
		r.agent.say(permission(c.id, ""))
		r.nextAsk().allow()
		r.agent.awaitHearing(phonesReply(c.id))
		r.editor.awaitHearing(permission(c.id, "") + message(`"method":"$/cancel_request","params":{"requestId":`+c.id+`}`))

		r.editor.say(message(`"id":` + c.respelt + `,"error":{"code":-32800}`))
		r.editor.say(editorsReply(c.respelt))
		r.editor.say(prompt(c.respelt)) // the editor's own ids are another series
		Equal(t, "the agent heard", r.agent.heard.String(), phonesReply(c.id)+prompt(c.respelt))
	}
}

func TestARaceGivesTheAgentExactlyOneAnswer(t *testing.T) {
	const rounds = 200
	r := newRig(t)
	for round := range rounds {
		id := fmt.Sprint(round)
		r.agent.say(permission(id, ""))
		r.nextAsk().allow()
		time.Sleep(time.Duration(round%20) * 10 * time.Microsecond)
		r.editor.say(editorsReply(id))
		r.agent.awaitHearing(`"id":` + id + ",")
	}
	r.stop()
	Equal(t, "answers", strings.Count(r.agent.heard.String(), "\n"), rounds)
}

func TestALateAnswerDoesNotDecideARequestThatReusesItsID(t *testing.T) {
	r := newRig(t)
	r.agent.say(permission("0", `,"title":"first"`))
	r.nextAsk().allow()
	r.agent.awaitHearing(phonesReply("0"))
	r.agent.say(permission("0", `,"title":"second"`))
	second := r.nextAsk()

	r.editor.say(editorsReply("0"))
	Equal(t, "after the answer to the first", r.agent.heard.String(), phonesReply("0"))
	r.editor.say(editorsReply("0"))
	Equal(t, "after the answer to the second", r.agent.heard.String(), phonesReply("0")+editorsReply("0"))
	Equal(t, "withdrawal", second.withdrawal(), action.AnsweredElsewhere.Reason())
}

func TestARequestIsWithdrawnWhenItsPromptIsGone(t *testing.T) {
	for _, c := range []struct {
		name          string
		editor, agent string
		want          action.Ending
	}{
		{name: "the editor answers", editor: editorsReply("0"), want: action.AnsweredElsewhere},
		{name: "the turn is cancelled", editor: message(`"method":"session/cancel","params":{"sessionId":"s1"}`), want: action.TurnOver},
		{name: "the session closes", editor: message(`"id":8,"method":"session/close","params":{"sessionId":"s1"}`), want: action.TurnOver},
		{name: "the turn ends", agent: message(`"id":7,"result":{"stopReason":"end_turn"}`), want: action.TurnOver},
		{name: "the call fails", agent: update(`"sessionUpdate":"tool_call_update","status":"failed"`), want: action.AnsweredElsewhere},
		{name: "the agent takes it back", agent: message(`"method":"$/cancel_request","params":{"requestId":0}`), want: action.Cancelled},
		{name: "the agent uses the id again", agent: message(`"id":0,"method":"fs/read_text_file"`), want: action.Changed},
	} {
		r := newRig(t)
		r.editor.say(prompt("7"))
		r.agent.say(permission("0", ""))
		a := r.nextAsk()
		r.editor.say(c.editor)
		r.agent.say(c.agent)
		Equal(t, c.name, a.withdrawal(), c.want.Reason())
		a.allow()
		r.stop()
		Equal(t, c.name+": the agent heard", r.agent.heard.String(), prompt("7")+c.editor)
	}
}

func TestAnotherSessionLeavesARequestOpen(t *testing.T) {
	r := newRig(t)
	r.agent.say(permission("0", ""))
	a := r.nextAsk()
	r.editor.say(message(`"method":"session/cancel","params":{"sessionId":"s2"}`))
	r.editor.say(editorsReply(`"0"`))
	a.allow()
	r.agent.awaitHearing(phonesReply("0"))
}

func TestARequestCarriesWhatEarlierMessagesSaid(t *testing.T) {
	r := newRig(t)
	r.editor.say(message(`"id":0,"method":"initialize"`))
	r.agent.say(message(`"id":0,"result":{"protocolVersion":1,"agentInfo":{"name":"novel"}}`))
	r.editor.say(message(`"id":1,"method":"session/new","params":{"cwd":"/shop"}`))
	r.editor.say(message(`"id":2,"method":"session/load","params":{"sessionId":"s2","cwd":"/other"}`))
	r.agent.say(message(`"id":2,"result":{}`))
	r.agent.say(message(`"id":1,"result":{"sessionId":"s1"}`))
	r.agent.say(update(`"sessionUpdate":"tool_call","kind":"execute","title":"old","rawInput":{"command":"ls"}`))
	r.agent.say(permission("0", `,"title":"new"`))

	first := r.nextAsk()
	Equal(t, "agent", first.envelope.Agent, "novel")
	Equal(t, "directory", first.envelope.Directory, "/shop")
	Contains(t, string(first.envelope.Params), `"kind":"execute","title":"new","rawInput":{"command":"ls"}`)

	r.agent.say(update(`"sessionUpdate":"tool_call_update","rawInput":{"command":"rm a"}`))
	Equal(t, "withdrawal", first.withdrawal(), action.Changed.Reason())
	Contains(t, string(r.nextAsk().envelope.Params), "rm a")
}

func TestALinePastTheLimitPassesAndIsAccountedFor(t *testing.T) {
	r := newRig(t)
	line := permission("0", `,"title":"`+strings.Repeat("x", wire.MaxPayload+1<<20)+`"`)
	r.agent.say(line)
	Equal(t, "the daemon is told", r.nextAsk().hello.Oversized, true)
	Equal(t, "the editor has all of it", r.editor.heard.String() == line, true)
}

func TestOurLineNeverLandsInsideAnother(t *testing.T) {
	r := newRig(t)
	r.agent.say(permission("0", ""))
	a := r.nextAsk()
	start := strings.Repeat("x", wire.MaxPayload+1<<20)
	r.editor.say(start)
	a.allow()
	r.editor.awaitHearing("$/cancel_request")
	r.editor.say("end\n")
	r.agent.awaitHearing(phonesReply("0"))
	Equal(t, "the agent heard them in turn", r.agent.heard.String() == start+"end\n"+phonesReply("0"), true)
}

func TestALaterVersionOfTheProtocolIsOnlyPassedOn(t *testing.T) {
	r := newRig(t)
	r.editor.say(message(`"id":0,"method":"initialize"`))
	r.agent.say(message(`"id":0,"result":{"protocolVersion":2}`))
	r.agent.say(permission("0", ""))
	r.stop()
	Equal(t, "requests", len(r.asks), 0)
	Contains(t, r.editor.heard.String(), permission("0", ""))
}

func TestTheDaemonHearsHowTurnsGo(t *testing.T) {
	r := newRig(t)
	for _, ending := range []string{`"result":{"stopReason":"end_turn"}`, `"result":{"stopReason":"cancelled"}`, `"error":{}`} {
		r.editor.say(prompt("1"))
		r.agent.say(message(`"id":1,` + ending))
	}
	r.stop()
	Eventually(t, "the session's end", func() bool { return strings.Contains(r.events.String(), "session_ended") })
	Equal(t, "events", r.events.String(), "turn_started turn_ended turn_started interrupted turn_started turn_failed session_ended ")
}
