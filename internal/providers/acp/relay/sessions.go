package relay

import (
	"strconv"

	"approvalbot/internal/approval"
	"approvalbot/internal/providers/acp/payload"
)

// The methods in this file need the relay's lock, except endSessions.

type session struct {
	directory string
	turn      string
}

// An awaited is a request of the editor that the agent has not answered.
type awaited struct {
	method string
	params facts
	turn   string // that a prompt started
}

func (r *relay) session(id string) *session {
	if r.sessions[id] == nil {
		r.sessions[id] = &session{}
	}
	return r.sessions[id]
}

// envelope says where a request or an event of a session comes from.
func (r *relay) envelope(sessionID string) payload.Envelope {
	s := r.session(sessionID)
	return payload.Envelope{Run: r.run, Agent: r.agentName, Directory: s.directory, Turn: s.turn}
}

func (r *relay) report(sessionID, turn string, event payload.Event) {
	e := r.envelope(sessionID)
	e.Turn = turn
	e.Session = sessionID
	e.Event = event
	r.reports.tell(e)
}

// startTurn follows a prompt, which cancels the turn before it.
func (r *relay) startTurn(m message) {
	params := factsOf(m.Params)
	r.withdrawSession(params.SessionID)
	r.turns++
	turn := strconv.Itoa(r.turns)
	r.session(params.SessionID).turn = turn
	r.awaited[idOf(m.ID)] = awaited{method: m.Method, params: params, turn: turn}
	r.report(params.SessionID, turn, payload.TurnStarted)
}

func (r *relay) agentReplied(m message) {
	id := idOf(m.ID)
	request, ok := r.awaited[id]
	if !ok {
		return
	}
	delete(r.awaited, id)
	result := factsOf(m.Result)
	switch {
	case request.method == "session/prompt":
		r.endTurn(request, m, result)
	case m.Result == nil:
	case request.method == "initialize":
		r.agentName = result.AgentInfo.Name
		r.passive = r.passive || result.ProtocolVersion > knownVersion
	case result.SessionID != "":
		r.session(result.SessionID).directory = request.params.Directory
	default:
		r.session(request.params.SessionID).directory = request.params.Directory
	}
}

func (r *relay) endTurn(prompt awaited, reply message, result facts) {
	r.withdrawWhere(approval.TurnOver, func(a *ask) bool { return a.envelope.Turn == prompt.turn })
	event := payload.TurnEnded
	switch {
	case reply.Error != nil:
		event = payload.TurnFailed
	case result.StopReason == "cancelled":
		event = payload.Interrupted
	}
	r.report(prompt.params.SessionID, prompt.turn, event)
}

func (r *relay) withdrawSession(id string) {
	r.withdrawWhere(approval.TurnOver, func(a *ask) bool { return a.params.SessionID == id })
}

func (r *relay) endSession(id string) {
	r.withdrawSession(id)
	r.report(id, "", payload.SessionEnded)
	delete(r.sessions, id)
}

func (r *relay) endSessions() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for id := range r.sessions {
		r.endSession(id)
	}
}
