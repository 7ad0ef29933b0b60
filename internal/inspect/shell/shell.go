// Package shell reads a command the way a shell would, without running any of
// it. It follows code into substitutions, wrappers and nested shells, and every
// literal byte it reports can be traced to its place in the text it was given.
package shell

import (
	"errors"
	"path"
	"slices"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
)

const (
	// MaxDepth is the deepest nesting that Read accepts.
	MaxDepth = 64
	// MaxParsed is the longest text that Read parses. A syntax tree can be two
	// hundred times the size of its text, so longer text is left to Skim.
	MaxParsed = 256 << 10
)

// ErrTooDeep refuses a command that nests past MaxDepth.
var ErrTooDeep = errors.New("the command nests more than 64 levels deep")

// A Script is everything that a command line holds.
type Script struct {
	Commands []*Command // wrapped and nested ones too
	Assigns  []Assign
	Data     []Word   // words that are no argument: here-documents, loop items, patterns, comments
	Files    []File   // redirect targets
	Unparsed []Text   // code that was not understood, and so adds to none of the above
	Defined  []string // the names of its functions and aliases
	Segments int      // commands in the chain; a wrapper and what it wraps count once

	// Unread says why it may run commands that its text does not spell out, apart from those in files.
	Unread []project.Why

	// Plain is set if the text is only simple commands of literal words, with no redirect to a file.
	Plain bool

	Multiplies bool // it starts processes without end, as a fork bomb does

	flow
	changes
}

// A Command is one program with its own arguments. What a wrapper such as sudo
// runs is a Command of its own.
type Command struct {
	Name    string // base name of Args[0]
	Args    []Word
	Typed   []Word        // all its words, with those of what it wraps; nil for a command that another wraps, or that only prints a message
	Call    programs.Call // Args, matched to the table of programs
	Foreign []Word        // code in another language, as given to python -c
	Script  *Word         // the file that an interpreter is told to run
	Dir     Dir
	Input   Node
	Output  Node
	IsPiped bool // it stands after a |

	IsBareShell bool // it starts a shell that waits for someone to type

	Pipeline int // the same for the commands and files that start together

	MayFollow int // in a loop or a function, it may run after any of the script's first so many commands
}

// ShellScript returns the file that c hands to a shell, if it does.
func (c *Command) ShellScript() (Word, bool) {
	runs := c.Call.Program.Runs
	if c.Script == nil || runs != programs.Shell && runs != programs.Source && (c.Name != "bun" || path.Ext(c.Script.S) != ".sh") {
		return Word{}, false
	}
	return *c.Script, true
}

// IsInstalled reports whether c's program is named alone, or in a folder of installed programs, unlike ./npm.
func (c *Command) IsInstalled() bool {
	folder, _ := path.Split(c.Args[0].S)
	return slices.Contains([]string{"", "/bin/", "/sbin/", "/usr/bin/", "/usr/sbin/", "/usr/local/bin/", "/opt/homebrew/bin/"}, folder)
}

// MayBeScript reports whether c's program is a file that may be a shell script, and not an installed tool.
func (c *Command) MayBeScript() bool { return !c.IsInstalled() || path.Ext(c.Args[0].S) == ".sh" }

// An Assign gives a variable a value.
type Assign struct {
	Name  string
	Value Word
}

// A File is the target of a redirect.
type File struct {
	Path    Word
	Dir     Dir
	Written bool
	Emptied bool // truncated, with nothing written, as by ": > file"
	From    Node // what is written

	Truncated bool // as soon as its pipeline starts
	Pipeline  int
}

// Printed returns the literal text that a script can put into a pipe or a file:
// its data, and the arguments of echo and printf.
func (s *Script) Printed() []Word {
	words := slices.Clone(s.Data)
	for _, c := range s.Commands {
		if c.Call.Has(programs.Prints) {
			words = append(words, c.Args[1:]...)
		}
	}
	return words
}

// Read parses text as bash. Its only error is ErrTooDeep.
func Read(text string) (*Script, error) {
	r := reader{Script: &Script{}, budget: 4 * MaxParsed}
	r.code(Text{S: text}, streams{})
	if r.tooDeep {
		return nil, ErrTooDeep
	}
	if r.lost {
		return &Script{Unparsed: []Text{{S: text}}}, nil
	}
	r.linkFiles()
	r.settlePostponed()
	return r.Script, nil
}

func baseName(word string) string {
	if word == "" {
		return ""
	}
	return path.Base(word)
}
