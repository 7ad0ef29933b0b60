package opencode_test

import (
	"testing"

	"approvalbot/internal/approval"
	"approvalbot/internal/providers/opencode"
	"approvalbot/internal/snapshot"
	. "approvalbot/test/kit"
)

// event returns an event without its braces. members are more of its body.
func event(name, members string) string {
	return `"type":"` + name + `","properties":{"text":"UNSEEN","sessionID":"s1"` + members + `}`
}

func kindOf(payload []byte) approval.EventKind {
	e := Must(opencode.Read(payload, snapshot.Scene{})).Event
	if e == nil {
		return 0
	}
	return e.Kind
}

func TestAnEventKeepsItsMeaningAndLosesItsText(t *testing.T) {
	const nothing = 0
	for whole, want := range map[string]approval.EventKind{
		event("session.status", `,"status":{"type":"busy"}`):                      approval.TurnStarted,
		event("session.status", `,"status":{"type":"retry","message":"UNSEEN"}`):  nothing,
		event("session.execution.started", ""):                                    approval.TurnStarted,
		event("session.idle", ""):                                                 approval.TurnEnded,
		event("session.execution.succeeded", ""):                                  approval.TurnEnded,
		event("session.error", `,"error":{"name":"APIError","message":"UNSEEN"}`): approval.TurnFailed,
		event("session.execution.failed", ""):                                     approval.TurnFailed,
		captured("v1-aborted"):                                                    approval.Interrupted,
		captured("v2-interrupted"):                                                approval.Interrupted,
		captured("v2-question"):                                                   approval.Waiting,
		`"type":"session.deleted","properties":{"info":{"id":"s1"}}`:              approval.SessionEnded,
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
	e := Must(opencode.Read(slim, snapshot.Scene{})).Event
	Equal(t, "source", e.Source, approval.Source{Provider: opencode.Provider, Session: "s0", Agent: "s1"})
	Equal(t, "directory", e.Directory, shop)
}

func TestAPromptIsNeverSlimmed(t *testing.T) {
	for _, name := range []string{"v1-asked-bash", "v2-asked-shell", "v1-question"} {
		_, isEvent := opencode.Agent().Hook.Slim(sent(shop, captured(name), ""), false)
		Equal(t, name, isEvent, false)
	}
}
