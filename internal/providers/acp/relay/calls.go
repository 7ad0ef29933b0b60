package relay

import (
	"slices"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/approval"
	"approvalbot/internal/providers/acp/payload"
)

// The bounds of a callLog. A request whose call was forgotten shows only what it says itself.
const (
	maxCalls     = 256
	maxCallBytes = maxHeld
)

// A callLog holds what the agent has said of its unfinished tool calls, oldest
// first. A request may name a call and leave the rest to these.
type callLog []loggedCall

type loggedCall struct {
	session string
	call    payload.ToolCall
}

// take removes a call and returns it. It returns the zero call for one that is not there.
func (l *callLog) take(session, id string) payload.ToolCall {
	i := slices.IndexFunc(*l, func(c loggedCall) bool { return c.session == session && c.call.ID == id })
	if i < 0 {
		return payload.ToolCall{}
	}
	call := (*l)[i].call
	*l = slices.Delete(*l, i, i+1)
	return call
}

func (l *callLog) put(session string, call payload.ToolCall) {
	*l = append(*l, loggedCall{session: session, call: call})
	size := 0
	for _, c := range *l {
		size += len(c.session) + c.call.Size()
	}
	for len(*l) > maxCalls || size > maxCallBytes {
		oldest := (*l)[0]
		size -= len(oldest.session) + oldest.call.Size()
		*l = slices.Delete(*l, 0, 1)
	}
}

type sessionUpdate struct {
	SessionID string `json:"sessionId"`
	Update    struct {
		Type   string `json:"sessionUpdate"`
		Status string `json:"status"`
		payload.ToolCall
	} `json:"update"`
}

// updated follows a session/update. It needs the relay's lock.
func (r *relay) updated(m message) {
	var u sessionUpdate
	if json.Unmarshal(m.Params, &u, lenient) != nil {
		return
	}
	update := u.Update
	if update.Type != "tool_call" && update.Type != "tool_call_update" {
		return
	}
	earlier := r.calls.take(u.SessionID, update.ID)
	isAbout := func(a *ask) bool { return a.params.SessionID == u.SessionID && a.params.ToolCall.ID == update.ID }
	if update.Status == "completed" || update.Status == "failed" {
		r.withdrawWhere(approval.AnsweredElsewhere, isAbout)
		return
	}
	if update.Type == "tool_call" { // a new call, even under an old id
		earlier = payload.ToolCall{}
	}
	r.calls.put(u.SessionID, earlier.With(update.ToolCall))
	for _, a := range r.asksWhere(isAbout) {
		r.revise(a, update.ToolCall)
	}
}
