package relay

import (
	"cmp"
	"path"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/action"
	"approvalbot/internal/providers/acp/payload"
)

// The methods in this file need the relay's lock, except endSessions.

type session struct {
	directory string // empty if it is not known, or is the parent's
	moved     bool   // it was given two directories, and the agent may work in either
	parent    string // of a subagent's session
	turn      string
	queued    []string // the turns whose prompts await their results; the first is running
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
	e := payload.Envelope{Run: r.run, Agent: r.agentName, Directory: s.directory, Turn: s.turn}
	if s.parent != "" {
		parents := r.envelope(s.parent)
		e.Parent = cmp.Or(parents.Parent, s.parent)
		e.Directory = cmp.Or(e.Directory, parents.Directory)
	}
	if s.moved {
		e.Directory = ""
	}
	return e
}

// place notes where the editor has put a session. An agent that has it loaded already may ignore a new directory.
func (r *relay) place(id, directory string) {
	s := r.session(id)
	s.moved = s.moved || s.directory != "" && path.Clean(s.directory) != path.Clean(directory)
	s.directory = directory
	r.reviseMoved()
}

// childUpdated follows the announcement of a subagent's session, or a change to it.
func (r *relay) childUpdated(u sessionUpdate, isRead bool) {
	id := u.Update.Child
	r.session(u.SessionID)
	if r.sessions[id] == nil { // so no session becomes its own ancestor
		r.session(id).parent = u.SessionID
	}
	child := r.session(id)
	if u.Update.Directory != nil && child.parent != "" {
		isRead = json.Unmarshal(u.Update.Directory, &child.directory, lenient) == nil && isRead
	}
	child.moved = child.moved || !isRead
	r.reviseMoved()
}

// reviseMoved asks anew each request whose card names a directory that no longer holds.
func (r *relay) reviseMoved() {
	hasMoved := func(a *ask) bool {
		return a.params.ToolCall.ID != "" && a.envelope.Directory != r.envelope(a.params.SessionID).Directory
	}
	for _, a := range r.asksWhere(hasMoved) {
		r.withdraw(idOf(a.id), action.Changed)
		r.startReadable(a.id, a.params)
	}
}

func (r *relay) report(sessionID, turn string, event payload.Event) {
	e := r.envelope(sessionID)
	e.Turn = turn
	e.Session = sessionID
	e.Event = event
	r.reports.tell(e)
}

// prompted follows a prompt. An agent may queue it, so the turn before it goes on until its own result comes.
func (r *relay) prompted(m message) {
	params := factsOf(m.Params)
	if r.agentName == "gemini-cli" { // it cancels that turn, but says so only once its request is answered
		r.cancelTurns(params.SessionID)
	}
	r.turns++
	turn := strconv.Itoa(r.turns)
	r.awaited[idOf(m.ID)] = awaited{method: m.Method, params: params, turn: turn}
	s := r.session(params.SessionID)
	s.queued = append(s.queued, turn)
	r.startNextTurn(params.SessionID)
}

// startNextTurn does nothing while a turn is running, or if none is queued.
func (r *relay) startNextTurn(sessionID string) {
	s := r.session(sessionID)
	if len(s.queued) > 0 && s.turn != s.queued[0] {
		s.turn = s.queued[0]
		r.report(sessionID, s.turn, payload.TurnStarted)
	}
}

func (r *relay) cancelTurns(sessionID string) {
	r.withdrawWhere(action.TurnOver, func(a *ask) bool { return a.params.SessionID == sessionID })
	r.session(sessionID).queued = nil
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
		r.place(result.SessionID, request.params.Directory)
	default:
		r.place(request.params.SessionID, request.params.Directory)
	}
}

func (r *relay) endTurn(prompt awaited, reply message, result facts) {
	s := r.session(prompt.params.SessionID)
	neverRan := slices.Index(s.queued, prompt.turn) > 0 // the agent refused it, or took it into the running turn
	s.queued = slices.DeleteFunc(s.queued, func(turn string) bool { return turn == prompt.turn })
	if neverRan {
		return
	}
	r.withdrawWhere(action.TurnOver, func(a *ask) bool { return a.envelope.Turn == prompt.turn })
	event := payload.TurnEnded
	switch {
	case reply.Error != nil:
		event = payload.TurnFailed
	case result.StopReason == "cancelled":
		event = payload.Interrupted
	}
	r.report(prompt.params.SessionID, prompt.turn, event)
	r.startNextTurn(prompt.params.SessionID)
}

// endSession ends its subagents' sessions too.
func (r *relay) endSession(id string) {
	r.cancelTurns(id)
	for child, s := range r.sessions {
		if s.parent == id && id != "" {
			r.endSession(child)
		}
	}
	if r.session(id).parent == "" {
		r.report(id, "", payload.SessionEnded)
	}
	delete(r.sessions, id)
}

func (r *relay) endSessions() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for id := range r.sessions {
		r.endSession(id)
	}
}
