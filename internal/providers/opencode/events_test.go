package opencode_test

import (
	"testing"

	"approvalbot/internal/action"
	"approvalbot/internal/providers/opencode"
	. "approvalbot/test/kit"
)

// event returns an event without its braces. members are more of its body.
func event(name, members string) string {
	return `"type":"` + name + `","properties":{"text":"UNSEEN","sessionID":"s1"` + members + `}`
}

func kindOf(payload []byte) action.EventKind {
	e := Must(opencode.Read(payload)).Event
	if e == nil {
		return 0
	}
	return e.Kind
}

func TestAnEventKeepsItsMeaningAndLosesItsText(t *testing.T) {
	const nothing = 0
	for whole, want := range map[string]action.EventKind{
		event("session.status", `,"status":{"type":"busy"}`):                      action.TurnStarted,
		event("session.status", `,"status":{"type":"retry","message":"UNSEEN"}`):  nothing,
		event("session.execution.started", ""):                                    action.TurnStarted,
		event("session.idle", ""):                                                 action.TurnEnded,
		event("session.execution.succeeded", ""):                                  action.TurnEnded,
		event("session.error", `,"error":{"name":"APIError","message":"UNSEEN"}`): action.TurnFailed,
		event("session.execution.failed", ""):                                     action.TurnFailed,
		captured("v1-aborted"):                                                    action.Interrupted,
		captured("v2-interrupted"):                                                action.Interrupted,
		captured("v2-question"):                                                   action.Waiting,
		`"type":"session.deleted","properties":{"info":{"id":"s1"}}`:              action.SessionEnded,
		event("session.deleted", "") + `,"session":{"parentID":"s0"}`:             nothing,
		`"type":"session.error","properties":{}`:                                  nothing,
		event("novel", ""):                                                        nothing,
	} {
		payload := sent(shop, whole, "")
		slim, isEvent := opencode.Agent().Hook.Slim(payload, false)
		Equal(t, whole+": is an event", isEvent, true)
		Equal(t, whole, kindOf(payload), want)
		Equal(t, whole+", slim", kindOf(slim), want)
		Lacks(t, string(slim), "UNSEEN", "Which database?")
	}
}

func TestASubagentsEventStaysItsOwn(t *testing.T) {
	slim, _ := opencode.Agent().Hook.Slim(sent(shop, event("session.idle", "")+`,"session":{"parentID":"s0"}`, ""), false)
	e := Must(opencode.Read(slim)).Event
	Equal(t, "source", e.Source, action.Source{Provider: opencode.Provider, Session: "s0", Agent: "s1"})
	Equal(t, "directory", e.Directory, shop)
}

func TestAPromptIsNeverSlimmed(t *testing.T) {
	for _, name := range []string{"v1-asked-bash", "v2-asked-shell", "v1-question"} {
		_, isEvent := opencode.Agent().Hook.Slim(sent(shop, captured(name), ""), false)
		Equal(t, name, isEvent, false)
	}
}
