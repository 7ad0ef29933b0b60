// Package relay passes the Agent Client Protocol between an editor and an agent, and
// puts each permission request to the daemon as well. The agent gets the first answer
// alone. Every other byte passes unchanged and in order, and never waits for the daemon.
package relay

import (
	"crypto/rand"
	"io"
	"sync"

	"approvalbot/internal/action"
	"approvalbot/internal/providers/agent"
)

// knownVersion is the newest version of the protocol whose requests can be read.
const knownVersion = 1

type relay struct {
	ends              agent.Ends
	toEditor, toAgent outlet
	run               string // sets this run's sessions apart, since two agents may choose the same id
	reports           *reporter

	mu        sync.Mutex
	agentName string
	passive   bool // nothing more is asked
	sessions  map[string]*session
	awaited   map[requestID]awaited // the editor's requests whose results matter
	turns     int
	calls     callLog

	open     map[requestID]*ask
	answered map[requestID]bool // by the daemon, until the agent uses the id again
	owed     map[requestID]bool // of those, the ones to which the editor has yet to reply
}

// Open starts a relay.
func Open(ends agent.Ends) agent.Relay {
	return &relay{
		ends:     ends,
		toEditor: outlet{w: ends.Editor},
		toAgent:  outlet{w: ends.Agent},
		run:      rand.Text(),
		reports:  startReporter(ends.DataDir),
		passive:  ends.DataDir == "",
		sessions: map[string]*session{},
		awaited:  map[requestID]awaited{},
		open:     map[requestID]*ask{},
		answered: map[requestID]bool{},
		owed:     map[requestID]bool{},
	}
}

func (r *relay) FromEditor(in io.Reader) {
	r.toAgent.pump(in, r.editorSaid)
	r.StopAsking()
}

func (r *relay) FromAgent(in io.Reader) {
	r.toEditor.pump(in, r.agentSaid)
	r.StopAsking()
}

func (r *relay) Close() {
	r.StopAsking()
	r.endSessions()
	r.reports.finish()
}

func (r *relay) StopAsking() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.passive = true
	r.withdrawWhere(action.Cancelled, func(*ask) bool { return true })
}

// editorSaid follows a line from the editor, and reports whether the agent is to get it.
func (r *relay) editorSaid(line []byte, whole bool) bool {
	m, ok := readMessage(line, whole)
	if !ok {
		return true
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if m.isReply() {
		return r.editorReplied(m)
	}
	switch m.Method {
	case "initialize", "session/new", "session/fork", "session/load", "session/resume":
		r.awaited[idOf(m.ID)] = awaited{method: m.Method, params: factsOf(m.Params)}
	case "session/prompt":
		r.prompted(m)
	case "session/cancel":
		r.cancelTurns(factsOf(m.Params).SessionID)
	case "session/close":
		r.endSession(factsOf(m.Params).SessionID)
	}
	return true
}

// agentSaid follows a line from the agent. The editor gets every one.
func (r *relay) agentSaid(line []byte, whole bool) bool {
	m, ok := readMessage(line, whole)
	if !ok {
		return true
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case m.isReply():
		r.agentReplied(m)
	case m.ID != nil:
		r.agentRequested(m, whole)
	case m.Method == "session/update", m.Method == "" && !whole: // the method may follow the part that was read
		r.updated(m, whole)
	case m.Method == "$/cancel_request":
		r.withdraw(idOf(factsOf(m.Params).RequestID), action.Cancelled)
	}
	return true
}
