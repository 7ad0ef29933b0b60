package relay_test

import (
	"strings"
	"testing"

	"approvalbot/internal/action"
	"approvalbot/internal/wire"
	. "approvalbot/test/kit"
)

func TestAnUnreadableUpdateVoidsOnlyWhatItMayChange(t *testing.T) {
	huge := `"` + strings.Repeat("x", wire.MaxPayload+1<<20) + `"`
	change := `"sessionUpdate":"tool_call_update","rawInput":{"command":` + huge + "}"
	for name, c := range map[string]struct {
		line  string
		voids bool
	}{
		"of this call":       {update(change), true},
		"named at its end":   {message(`"params":{"update":{` + change + `,"toolCallId":"c1"},"sessionId":"s1"},"method":"session/update"`), true},
		"with a wrong type":  {update(`"sessionUpdate":"tool_call_update","title":1,"rawInput":{"command":"rm a"}`), true},
		"of another call":    {strings.Replace(update(change), "c1", "c2", 1), false},
		"of another session": {strings.Replace(update(change), "s1", "s2", 1), false},
		"of a message":       {update(`"sessionUpdate":"agent_message_chunk","content":` + huge), false},
	} {
		r := newRig(t)
		r.agent.say(permission("0", `,"rawInput":{"command":"ls"}`))
		a := r.nextAsk()
		r.agent.say(c.line)
		a.allow()
		if !c.voids {
			r.agent.awaitHearing(phonesReply("0"))
			continue
		}
		Equal(t, name, a.withdrawal(), action.Changed.Reason())
		Equal(t, name+": what is asked in its place", string(r.nextAsk().envelope.Params), "")
		r.editor.say(editorsReply("0"))
		Equal(t, name+": the agent heard", r.agent.heard.String(), editorsReply("0"))
	}
}

func TestAnEmptyInputReplacesNoneAndANewNameAsksAnew(t *testing.T) {
	r := newRig(t)
	r.agent.say(update(`"sessionUpdate":"tool_call","name":"count_rows","rawInput":{"table":"a"}`))
	r.agent.say(permission("0", `,"rawInput":{ }`))
	first := r.nextAsk()
	Contains(t, string(first.envelope.Params), `"name":"count_rows","rawInput":{"table":"a"}`)
	r.agent.say(update(`"sessionUpdate":"tool_call_update","name":"drop_table"`))
	Equal(t, "withdrawal", first.withdrawal(), action.Changed.Reason())
	Contains(t, string(r.nextAsk().envelope.Params), "drop_table")
}

func TestAQueuedPromptLeavesARequestOpen(t *testing.T) {
	r := newRig(t)
	r.editor.say(prompt("7"))
	r.agent.say(permission("0", ""))
	a := r.nextAsk()
	r.editor.say(prompt("8"))
	r.editor.say(prompt("9"))
	r.agent.say(message(`"id":9,"error":{}`))
	a.allow()
	r.agent.awaitHearing(phonesReply("0"))

	r.agent.say(message(`"id":7,"result":{"stopReason":"end_turn"}`))
	r.agent.say(permission("1", ""))
	Equal(t, "the next request's turn", r.nextAsk().envelope.Turn, "2")
	Equal(t, "the events before it", r.events.String(), "turn_started turn_ended turn_started ")
}

func TestGeminiQueuesNoPrompt(t *testing.T) {
	r := newRig(t)
	r.editor.say(message(`"id":0,"method":"initialize"`))
	r.agent.say(message(`"id":0,"result":{"agentInfo":{"name":"gemini-cli"}}`))
	r.editor.say(prompt("7"))
	r.agent.say(permission("0", ""))
	a := r.nextAsk()
	r.editor.say(prompt("8"))
	Equal(t, "withdrawal", a.withdrawal(), action.TurnOver.Reason())
}

func (r *rig) load(session, directory string) {
	r.editor.say(message(`"id":1,"method":"session/load","params":{"sessionId":"` + session + `","cwd":"` + directory + `"}`))
	r.agent.say(message(`"id":1,"result":{}`))
}

func TestASessionThatIsLoadedElsewhereHasNoKnownDirectory(t *testing.T) {
	r := newRig(t)
	r.load("s1", "/shop")
	r.load("s1", "/shop/")
	r.agent.say(permission("0", ""))
	a := r.nextAsk()
	Equal(t, "at first", a.envelope.Directory, "/shop/")
	r.load("s1", "/other")
	Equal(t, "withdrawal", a.withdrawal(), action.Changed.Reason())
	Equal(t, "afterwards", r.nextAsk().envelope.Directory, "")
}

func TestAChildSessionWorksWhereItsParentSays(t *testing.T) {
	r := newRig(t)
	announce := func(parent, child, members string) {
		r.agent.say(message(`"method":"session/update","params":{"sessionId":"` + parent +
			`","update":{"sessionUpdate":"subagent_update","sessionId":"` + child + `"` + members + `}}`))
	}
	r.load("root", "/shop")
	announce("root", "middle", "")
	announce("middle", "s1", `,"cwd":"/tree"`)
	announce("s1", "root", `,"cwd":"/loop"`)
	r.agent.say(permission("0", ""))
	a := r.nextAsk()
	Equal(t, "its own", a.envelope.Parent+" "+a.envelope.Directory, "root /tree")
	announce("middle", "s1", `,"cwd":null`)
	a = r.nextAsk()
	Equal(t, "inherited", a.envelope.Directory, "/shop")
	r.editor.say(message(`"id":8,"method":"session/close","params":{"sessionId":"root"}`))
	Equal(t, "withdrawal", a.withdrawal(), action.TurnOver.Reason())
}
