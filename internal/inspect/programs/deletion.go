package programs

import (
	"slices"
	"strings"
)

// A Deletion says what a program or a verb deletes, discards or overwrites.
type Deletion uint8

// The deletions. All but the first two can be measured.
const (
	Unlisted Deletion = iota // a call that is Destructive deletes data, and we cannot tell which
	NoData                   // even a call that is Destructive deletes none

	NamedFiles   // the files that it names, and with -r the folders
	Trees        // the files and folders that it names
	Traces       // the content of the files that it names, beyond recovery
	Tails        // the content of the files that it names, past a size
	Outputs      // the content of the files that it names, unless it appends
	Rewritten    // the content of the files that it names, if the call is Destructive
	Unpacked     // what the files of an archive land on
	Patched      // the files that a patch on its input deletes
	OutputOption // the content of the file after of= or -o
	CopyTargets  // what its copies land on
	MoveTargets  // what it moves files onto
	LinkTargets  // with -f, what its links replace
	Matches      // with -delete, what it finds
	SyncTargets  // what its copies land on, and if the call is Destructive all else in their folder
	SavedFile    // the content of the file that it is told to save to

	GitReset
	GitCheckout
	GitSwitch
	GitRestore
	GitClean
	GitRemove
	GitMove
	GitAbort // with --abort, the work since an operation stopped
	GitStash
	GitBranch
	GitTag
	GitWorktree
	GitPush
)

// IsGit reports whether d is one of git's.
func (d Deletion) IsGit() bool { return d >= GitReset }

// Deletion returns what the innermost entry that says so deletes.
func (c *Call) Deletion() Deletion {
	for _, verb := range slices.Backward(c.Verbs) {
		if verb.Deletes != Unlisted {
			return verb.Deletes
		}
	}
	if c.CopyingWords() > 0 {
		return SyncTargets
	}
	return c.Program.Deletes
}

// CopyingWords returns how many of the call's first words are a phrase of its program's Copies.
func (c *Call) CopyingWords() int {
	for _, phrase := range c.Program.Copies {
		wanted := strings.Fields(phrase)
		words := c.Words()
		if len(words) >= len(wanted) && slices.EqualFunc(words[:len(wanted)], wanted, func(word Part, text string) bool { return word.Text == text }) {
			return len(wanted)
		}
	}
	return 0
}

// DeletesUnmeasured reports whether the call deletes data in a way that the table does not describe.
func (c *Call) DeletesUnmeasured() bool {
	return slices.Contains([]Deletion{Unlisted, Unpacked, SavedFile}, c.Deletion()) && c.allEffects()&Destructive != 0
}
