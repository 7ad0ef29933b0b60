package agent

import (
	"io"
)

// A Proxy stands between an editor and an agent that talk over stdio. The
// command that has the agent's name runs it.
type Proxy struct {
	// Open starts the relay for one run of the agent.
	Open func(Ends) Relay
}

// Ends are what a Relay is joined to.
type Ends struct {
	Editor, Agent io.Writer
	// DataDir is the daemon's. If it is empty, nothing is asked.
	DataDir string
	Survey  Surveyor
	// Warn tells a person why a request was left to the editor. It is given no request text.
	Warn func(error)
}

// A Relay passes each side's bytes to the other, and asks the daemon on the way.
type Relay interface {
	// FromEditor and FromAgent run side by side. Each returns when its input
	// ends, or when the other side takes no more.
	FromEditor(io.Reader)
	FromAgent(io.Reader)
	// StopAsking withdraws every open request, since one side has gone.
	StopAsking()
	// Close tells the daemon that the agent has gone. It waits only briefly.
	Close()
}
