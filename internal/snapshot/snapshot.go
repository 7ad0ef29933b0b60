// Package snapshot is the provider-neutral view of a request: a fixed set of
// bounded fields. Credentials and risks are found in the whole request before
// it is bounded, so a bound never splits a secret or drops a hint.
package snapshot

import (
	"approvalbot/internal/inspect/reach"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/secrets"
)

// The bounds of a Snapshot. A request past one of them cannot be allowed.
const (
	MaxTarget = 64 << 10 // bytes
	MaxPaths  = 256
	MaxField  = 512 // characters
)

// A Provider is a kind of asker. Its words are ours, never a request's.
type Provider struct {
	Name  string // in the ledger
	Title string // on cards
}

// Exec is the provider of approvalbot exec. Each agent's own is in its descriptor.
var Exec = Provider{Name: "exec", Title: "A script"}

// A Tool is what a request would use, from a closed set.
type Tool string

// The tools.
const (
	Bash          Tool = "bash"
	Argv          Tool = "exec"
	TerminalInput Tool = "write_stdin"
	Write         Tool = "write"
	Edit          Tool = "edit"
	NotebookEdit  Tool = "notebook_edit"
	Patch         Tool = "apply_patch"
	Read          Tool = "read"
	Fetch         Tool = "web_fetch"
	Network       Tool = "network"
	Permissions   Tool = "permissions"
	Question      Tool = "question"
	Plan          Tool = "plan"
	MCP           Tool = "mcp"
	Other         Tool = "other"
)

// Action returns the ledger's labels for what t does and the shape of its target.
func (t Tool) Action() (action, shape string) {
	switch t {
	case Bash, Argv, TerminalInput:
		return "command_execution", "command"
	case Write, Edit, NotebookEdit, Patch:
		return "file_change", "file"
	case Permissions, Network:
		return "permissions", "permission-set"
	}
	return "tool_use", "tool"
}

// Notes is a set of facts about a request that a card states in its own words.
type Notes uint32

// The notes.
const (
	LeavesSandbox Notes = 1 << iota
	MayLeaveSandbox
	Subagent
	UnseenInput // the command reads input that is not on the card
	UnpinnedRemote
	NoPlan
	NoPaths
	NoTarget    // the agent did not send what would run
	NoArguments // it sent the target, but not the rest of the call
	BodyOmitted
	EnvironmentOmitted
	HeadersOmitted
	PreviewOmitted
	HasDiff    // it had Changes, whether or not they were kept
	PartlySent // the agent sent a summary of the call
	Withheld   // a part that may be a body or a secret cannot be told from the rest, so both are left out
)

// Has reports whether n holds a note.
func (n Notes) Has(note Notes) bool { return n&note != 0 }

// A Snapshot is all that may be shown of a request.
type Snapshot struct {
	Provider  Provider
	Tool      Tool
	Directory Text
	Site      Site
	Target    []Entry
	Behind    Behind
	Reason    Text // the model's own, if the settings show it
	Purpose   Text // the reason that exec's caller gives
	Notes     Notes
	Hints     risk.Hints
	Reach     reach.Reach
	Segments  int
	Dropped   int // bytes that did not fit the bounds

	Changes   []Change // file bodies, which only a diff shows
	DiffFirst bool     // a diff that fits goes on the card
	Questions []Choice
}

// A Text is text from a request, with the parts to hide.
type Text struct {
	Raw   string
	Masks []secrets.Span
}

// An Entry is one item of a target.
type Entry struct {
	Depth int
	Label Text
	Value Text
	Block bool // line breaks in Value are shown as such
	Sizes bool // Value is the size of a body that only the diff holds
}

// A Choice holds the options of one question.
type Choice struct {
	Options []Text
	Several bool
}

// Texts returns all that a card must show of s, which excludes its diff and the model's reason.
func (s Snapshot) Texts() []Text {
	texts := []Text{s.Directory, s.Site.Project, s.Site.Branch, s.Site.Subagent, s.Purpose}
	for _, e := range s.Target {
		texts = append(texts, e.Label, e.Value)
	}
	for _, task := range s.Behind.Tasks {
		texts = append(texts, task.Name, task.File)
		for _, step := range task.Steps {
			texts = append(texts, step.Name, step.Text)
		}
	}
	for _, script := range s.Behind.Scripts {
		texts = append(texts, script.Name)
	}
	return texts
}

// Allowable reports whether s shows enough of its request to approve it.
func (s Snapshot) Allowable() bool {
	partlyHidden := s.Dropped > 0 || s.Hints.Has(risk.MaskedCode) || s.Notes.Has(Withheld)
	targetUnknown := s.Notes.Has(NoPlan | NoPaths | NoTarget)
	return !partlyHidden && !targetUnknown
}
