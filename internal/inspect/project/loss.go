package project

// MaxLossNames is how many lost files, and how many lost branches and stashes, a Loss names.
const MaxLossNames = 20

// A Loss is what a request would destroy. It holds names and counts, never content.
type Loss struct {
	Files int      `json:"files,omitzero"`
	Bytes int64    `json:"bytes,omitzero"`
	Names []string `json:"names,omitzero"` // of the first files: from the root, or absolute if they lie outside it

	Commits int      `json:"commits,omitzero"`
	Refs    []string `json:"refs,omitzero"` // the first that hold those commits, such as fix/login or stash@{0}

	// Unknown says why more may be lost than is counted.
	Unknown []Why `json:"unknown,omitzero"`
	// AtMost is set if less may be lost than is counted.
	AtMost bool `json:"at_most,omitzero"`

	// Copy holds all that is counted. Where there is none, it says why.
	Copy Fact[Copy] `json:"copy"`
}

// A Copy is kept on the agent's machine, and never travels.
type Copy struct {
	ID    string `json:"id"`
	Hours int    `json:"hours"` // for which it is kept
}

// Why a loss is not known, beside the reasons that any read has.
const Unmeasured Why = "unmeasured" // we cannot tell what this program deletes

// Why there is no copy, beside TooLarge, TooSlow and Unreadable. NotGathered means that none was tried.
const (
	CopiesOff Why = "copies-off"
	StoreFull Why = "store-full"
	Unwritten Why = "unwritten" // the disk refused it
	Shredded  Why = "shredded"  // the command is meant to leave no trace
)

// IsExact reports whether l counts all that would be lost, and nothing else.
func (l Loss) IsExact() bool { return len(l.Unknown) == 0 && !l.AtMost }

// Counts reports whether l counts any file or commit.
func (l Loss) Counts() bool { return l.Files+l.Commits > 0 }
