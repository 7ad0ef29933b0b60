// Package action says what an agent wants, in terms that are no agent's. A provider
// reads its payload once to make an Action. It is plain data: nothing here reads a
// disk, masks a secret or judges a risk.
package action

import (
	"crypto/sha256"
	"strings"

	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/risk"
)

// A Provider is a kind of asker. Its words are ours, never a request's.
type Provider struct {
	Name  string // in the ledger
	Title string // on cards
}

// Exec is the provider of approvalbot exec. Each agent's own is in its descriptor.
var Exec = Provider{Name: "exec", Title: "A script"}

// An Origin is the machine that asks. The daemon sets it; no client can.
type Origin struct {
	Host   string
	Remote bool
}

// A Source names the agent behind an action or an event.
type Source struct {
	Origin   Origin
	Provider Provider
	Session  string
	Agent    string // a subagent, whose turns are its own
}

// An Input is what a payload turned out to be. Both fields are nil for a payload that needs nothing.
type Input struct {
	Action *Action
	Event  *Event
}

// A Prompt is what tells one request of an agent from the next.
type Prompt struct {
	Source
	Tool      Tool
	Turn      string
	Name      string // the asker's own id for the request, if it has one
	Canonical []byte // all of the request

	Call   []byte // a Digest of the tool and its input, as later events will name them
	Repeat []byte // a Digest of what must be equal for a session grant to cover it; nil if none may
	// Attempt is a Digest of one tool call with its id. A held call shares it with the prompts that come ahead of its tool's own.
	Attempt []byte
	Appeal  AppealStage

	Raced        bool // the agent's own prompt is up too, and may be answered without our knowing at once
	Edited       bool // its command is an operator's, so an allow must carry it
	TerminalOnly bool // it cannot be answered from a phone
}

// An Action is one request of an agent.
type Action struct {
	Prompt
	ToolName  string // the agent's own; that of an MCP tool has the form mcp__SERVER__TOOL
	OnlyReads bool   // the tool changes nothing, whatever its arguments
	Directory string
	Misplaced bool   // its command may start in another directory
	SSH       string // the destination that its command runs on, if not the asker's machine

	Parts []Part // in the card's order. Add whatever widens the request first: a card that is cut loses its end.
	Notes Notes
	Hints risk.Hints // that the parts alone do not show

	IDs             []string // that no card shows whole, but that must be of a sane length
	SubagentType    string
	ModelsReason    string
	AutoModesReason string
	Purpose         string // the reason that exec's caller gives

	AsksAlways bool // it does something that the wider grants do not name
}

// New starts the action of a request made in directory.
func New(from Source, tool Tool, directory string) *Action {
	a := &Action{Prompt: Prompt{Source: from, Tool: tool}, Directory: directory}
	if from.Agent != "" {
		a.Note(Subagent)
	}
	return a
}

// Note records facts about the request.
func (a *Action) Note(n Notes) { a.Notes |= n }

// Hint records risks that the text alone does not show.
func (a *Action) Hint(h risk.Hints) { a.Hints |= h }

// Bound records ids that are to be held to a sane length.
func (a *Action) Bound(ids ...string) { a.IDs = append(a.IDs, ids...) }

// Reason records what the model says of its own request.
func (a *Action) Reason(text string) { a.ModelsReason = strings.TrimSpace(text) }

// AskAlways keeps the wider grants from the request.
func (a *Action) AskAlways() { a.AsksAlways = true }

// RunsHere reports whether a command is the one that the action runs, in its own directory on the asker's machine.
func (a *Action) RunsHere(c Command) bool {
	return c.Label == "" && (a.Tool == Bash || a.Tool == Argv) && a.SSH == "" && !a.Misplaced
}

// Subject says what the asker's machine must look at.
func (a *Action) Subject() project.Subject {
	s := project.Subject{Directory: a.Directory, Tool: a.ToolName}
	for _, part := range a.Parts {
		switch part := part.(type) {
		case Command:
			if a.RunsHere(part) {
				s.Command = part.Text
			}
		case Path:
			s.Named = append(s.Named, part.Name)
		case Change:
			s.Files = append(s.Files, part.Path, part.MoveTo)
			part.addLosses(&s)
		case Replacement:
			s.Files = append(s.Files, part.Path)
			if strings.TrimSpace(part.New) == "" {
				s.Cuts = append(s.Cuts, project.Cut{Name: part.Path, Text: part.Old})
			}
		case Arguments:
			s.Named = append(s.Named, part.paths()...)
		}
	}
	return s
}

// Digest shortens a value that is only ever compared.
func Digest(value []byte) []byte {
	sum := sha256.Sum256(value)
	return sum[:]
}
