package action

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

// Edits reports whether t is for changing files.
func (t Tool) Edits() bool { return t == Write || t == Edit || t == NotebookEdit || t == Patch }

// Labels returns the ledger's labels for what t does and the shape of its target.
func (t Tool) Labels() (action, shape string) {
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
	IsEdit      // an operator typed it, in the place of what was asked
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
	OpensAll   // a grant that it offers would, with one that its session has, let the agent run anything
	PartlySent // the agent sent a summary of the call
	Withheld   // a part that may be a body or a secret cannot be told from the rest, so both are left out
)

// Has reports whether n holds a note.
func (n Notes) Has(note Notes) bool { return n&note != 0 }
