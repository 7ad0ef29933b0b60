package relay

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/action"
	"approvalbot/internal/providers/acp/payload"
	"approvalbot/internal/wire"
)

// An ask is a permission request that the editor and the daemon both have.
type ask struct {
	id       jsontext.Value // as the agent wrote it
	envelope payload.Envelope
	params   payload.Params // zero if they could not be read

	cancel context.CancelCauseFunc
	asked  chan struct{} // closed once the daemon is done with it
}

// The methods from here to carry need the relay's lock.

// agentRequested follows any request of the agent, which takes its id over from an earlier one.
func (r *relay) agentRequested(m message, whole bool) {
	id := idOf(m.ID)
	r.withdraw(id, action.Changed)
	delete(r.answered, id)
	if m.Method == "elicitation/create" && !r.passive {
		// With no options it is the editor's to answer, and the phone gets a notice.
		r.startReadable(m.ID, payload.Params{SessionID: factsOf(m.Params).SessionID, ToolCall: payload.ToolCall{ID: m.Method}})
	}
	if m.Method != "session/request_permission" || r.passive {
		return
	}
	// What cannot be shown goes to the daemon too, which refuses it and so accounts for it.
	if !whole {
		r.start(&ask{id: m.ID}, true)
		return
	}
	var params payload.Params
	if json.Unmarshal(m.Params, &params) != nil {
		r.start(&ask{id: m.ID, envelope: payload.Envelope{Params: m.Params.Clone()}}, false)
		return
	}
	call := r.calls.take(params.SessionID, params.ToolCall.ID).With(params.ToolCall)
	r.calls.put(params.SessionID, call)
	params.ToolCall = call
	r.startReadable(m.ID, params)
}

// revise asks anew if an update changes what an open request would do.
func (r *relay) revise(a *ask, update payload.ToolCall) {
	params := a.params
	params.ToolCall = params.ToolCall.With(update)
	if params.ToolCall.DoesTheSameAs(a.params.ToolCall) {
		return
	}
	r.withdraw(idOf(a.id), action.Changed)
	r.startReadable(a.id, params)
}

func (r *relay) startReadable(id jsontext.Value, params payload.Params) {
	envelope := r.envelope(params.SessionID)
	envelope.Params, _ = json.Marshal(params, lenient) // it was just decoded
	r.start(&ask{id: id, envelope: envelope, params: params}, false)
}

func (r *relay) start(a *ask, oversized bool) {
	ctx, cancel := context.WithCancelCause(context.Background())
	a.cancel = cancel
	a.asked = make(chan struct{})
	r.open[idOf(a.id)] = a
	earlierEvents := r.reports.caughtUp() // one of them may end the grant that would cover it
	go func() {
		<-earlierEvents
		r.carry(ctx, a, oversized)
	}()
}

// editorReplied reports whether a reply is the first to its request.
func (r *relay) editorReplied(m message) bool {
	id := idOf(m.ID)
	// If the agent has used the id again, the old prompt's answer must not decide the new request.
	isLate := r.answered[id] || r.owed[id] && m.answersPermission()
	if isLate {
		delete(r.owed, id)
		return false
	}
	r.withdraw(id, action.AnsweredElsewhere)
	return true
}

func (r *relay) withdraw(id requestID, why action.Ending) {
	a := r.open[id]
	if a == nil {
		return
	}
	delete(r.open, id)
	a.cancel(why)
	r.reports.waitFor(a.asked)
}

func (r *relay) asksWhere(matches func(*ask) bool) (found []*ask) {
	for _, a := range r.open {
		if matches(a) {
			found = append(found, a)
		}
	}
	return found
}

func (r *relay) withdrawWhere(why action.Ending, matches func(*ask) bool) {
	for _, a := range r.asksWhere(matches) {
		r.withdraw(idOf(a.id), why)
	}
}

// carry takes a request to the daemon, and its decision to the agent if that comes first.
func (r *relay) carry(ctx context.Context, a *ask, oversized bool) {
	answer, err := r.callFor(a, oversized).Do(ctx)
	close(a.asked)
	switch {
	case ctx.Err() != nil:
	case err != nil:
		r.ends.Warn(err)
	case answer.Note != "" && len(answer.Reply) == 0:
		r.ends.Warn(wire.Unavailable(answer.Note))
	case jsontext.Value(answer.Reply).IsValid() && r.claim(a):
		go r.toAgent.send(replyLine(a.id, answer.Reply)) // neither side waits for the other to read
		r.toEditor.send(cancelLine(a.id))
	}
}

func (r *relay) callFor(a *ask, oversized bool) wire.Call {
	encoded, _ := json.Marshal(a.envelope, lenient) // its parts were decoded
	bounded, grewTooLarge := wire.Bound(encoded)
	call := wire.Call{DataDir: r.ends.DataDir, Payload: bounded}
	call.Hello = wire.Hello{Kind: payload.Kind, Attended: true, Parks: true, Oversized: oversized || grewTooLarge}
	if !call.Hello.Oversized {
		r.ends.Survey.Follow(&call, payload.Read)
	}
	return call
}

// claim reports whether a request is still open, and if so makes the daemon's answer its only one.
func (r *relay) claim(a *ask) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	id := idOf(a.id)
	if r.open[id] != a {
		return false
	}
	delete(r.open, id)
	r.answered[id] = true
	r.owed[id] = true
	return true
}
