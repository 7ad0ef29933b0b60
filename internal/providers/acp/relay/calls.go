package relay

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/action"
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

		Child     string         `json:"sessionId"`
		Directory jsontext.Value `json:"cwd"` // the child's
	} `json:"update"`
}

// The methods from here on need the relay's lock.

// updated follows a session/update, or the start of one.
func (r *relay) updated(m message, whole bool) {
	var u sessionUpdate
	err := json.Unmarshal(m.Params, &u, lenient) // it keeps the members that come before a fault
	isRead := whole && err == nil
	switch u.Update.Type {
	case "subagent_update":
		r.childUpdated(u, isRead)
	case "tool_call", "tool_call_update", "":
		if !isRead {
			r.loseTrack(u, whole)
		} else if u.Update.Type != "" {
			r.callUpdated(u)
		}
	}
}

// loseTrack forgets each call that an unreadable update may have changed, and leaves its request to the editor.
func (r *relay) loseTrack(u sessionUpdate, whole bool) {
	mayBeAbout := func(session, id string) bool {
		return cmp.Or(u.SessionID, session) == session && cmp.Or(u.Update.ID, id) == id
	}
	r.calls = slices.DeleteFunc(r.calls, func(c loggedCall) bool { return mayBeAbout(c.session, c.call.ID) })
	for _, a := range r.asksWhere(func(a *ask) bool {
		return a.params.ToolCall.ID != "" && mayBeAbout(a.params.SessionID, a.params.ToolCall.ID)
	}) {
		r.withdraw(idOf(a.id), action.Changed)
		r.start(&ask{id: a.id}, !whole) // the daemon refuses it, and so accounts for it
	}
}

func (r *relay) callUpdated(u sessionUpdate) {
	update := u.Update
	earlier := r.calls.take(u.SessionID, update.ID)
	isAbout := func(a *ask) bool { return a.params.SessionID == u.SessionID && a.params.ToolCall.ID == update.ID }
	if update.Status == "completed" || update.Status == "failed" {
		r.withdrawWhere(action.AnsweredElsewhere, isAbout)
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
