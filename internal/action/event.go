package action

// An EventKind is something that an agent reports without asking.
type EventKind int

// The kinds of event.
const (
	TurnStarted EventKind = iota + 1
	CallsStarting
	CallsEnded
	TurnEnded
	TurnFailed
	Interrupted
	Declined // a person refused at the terminal, which ends the turn
	Waiting  // a prompt is up at the terminal
	SessionEnded
)

// An Event can close requests and cause notices. It never allows one.
type Event struct {
	Source
	Kind      EventKind
	Turn      string // empty if the agent does not say, and then it may be any
	Calls     []Call
	Directory string
	Said      string // the agent's last message
	Busy      bool   // background work goes on
	Copied    bool   // the guard has copied what the starting call would lose
	Guarded   bool   // the guard has judged the starting call
	Edits     bool   // the starting call is of a tool that changes files
	Mode      string // the agent's permission mode, if it says
}

// A Call names a tool call by its id, and by what Prompt.Call holds.
type Call struct {
	ID   string
	What []byte
}
