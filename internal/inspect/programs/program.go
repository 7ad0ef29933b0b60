// Package programs is the one table of what we know about each program, and the
// one parser that matches a command's arguments to it. To teach it a program, add
// an entry to the file named for its kind.
package programs

// A Program is one entry of the table. Every field but Names may be left out.
type Program struct {
	Names   []string
	Traits  Traits
	Options Options
	Verbs   Verbs

	Runs  Runs     // the code that it is given
	Wraps *Wrapper // set if the rest of its arguments are a command

	Earns Effects // whatever the arguments
	Rules []Rule  // effects that depend on the arguments

	Deletes Deletion // what it can delete, discard or overwrite
	Copies  []string // phrases, none of Verbs, after which it copies as scp does, and so may overwrite a file here

	Forms func() []Form // the calls that a grant may cover; built only when one is looked for

	Passwords    []Place // passwords that no option announces
	Separator    string  // between the user and the password of a Login, if not ":"
	StoredSecret int     // a verb that stores a secret has this many operands, and the last is the secret
}

// A Verb is a subcommand. It is described as a program is, and adds to its program's entry.
type Verb = Program

// Verbs are the subcommands of a program or of another verb.
type Verbs []Verb

// Traits is a set of plain facts about a program or a verb.
type Traits uint64

// How a program is named, and how it reads its arguments.
const (
	Versioned         Traits = 1 << iota // a version may end its name, as in python3.12
	Suffixed                             // a dot and a type may end its name, as in mkfs.ext4
	WordOptions                          // -abc is one option, not three; --abc may stand for it
	OptionsBeforeVerb                    // its own options end where the verb stands
	VerbAnywhere                         // other operands may come before the verb
	Sequences                            // an argument ";" starts another verb

	// What its operands are.
	TakesPaths     // all are files
	TakesText      // none is a file
	PatternFirst   // the first is a pattern or a program, not a file
	WritesOperands // it may write to the files that they name
	Dials          // they name hosts
	NamesRemotes   // those of the form user@host name hosts
	SSHLogin       // the first is a host that it logs in to over SSH
	SSHLoginLast   // the last is such a host
	SSHPaths       // those of the form host:path are reached over SSH
	SSHRepository  // the first is a repository, which may be reached over SSH

	// What goes in and out.
	Fetches         // its output is a download, not its arguments
	Queries         // it is a database client, which runs its input
	Prints          // its output is its arguments
	Formats         // its first argument is a format for the others
	Relays          // it passes its input on, and does not act on it
	SetsVariables   // its operands name variables that it fills
	PrintsVariables // its output may hold any variable
	Spawns          // the code that it is given always starts commands

	// Develops marks a well-known tool that tests, checks or builds a project, which as a rule has it installed.
	Develops
	// Agent marks a coding agent, which finds its hooks by its environment.
	Agent

	// How it handles secrets.
	ReadsSecret // on its standard input
	Stores      // it is a store of secrets
	NeverStores // words such as "secret set" are only text to it
	Client      // among another program's arguments, the options after its name are its own; implied by a password
	InlineLogin // an operand may be user/password@host

	// What it does to the shell that calls it.
	InShell      // the code that it is given runs in that shell
	ChangesDir   // its operand becomes the working directory
	MayChangeDir // after it, the working directory cannot be told
)

// Runs says how a program is given code to run.
type Runs uint8

// The ways to be given code.
const (
	Nothing       Runs = iota
	Shell              // shell text: after -c, in a script, or on its input
	UserShell          // the same, but its operands name a user and not a script
	Source             // shell text, in the file that its first argument names
	Interpreter        // another language: in a Code option, in a script, or on its input
	CodeOperand        // another language, in the first operand of this verb
	AnyArgument        // another language, in any argument
	ShellOperands      // shell text, in each operand
	Later              // its input and its arguments, at some later time
	Actions            // a command after each Action option, up to ";" or "+"
)

// A Wrapper says where the command starts that a program runs, and how it is run.
type Wrapper struct {
	Operands    int  // its own operands, before the command
	Joins       bool // the command's words are joined and given to a shell
	JoinsAlone  bool // a command of one word is given to a shell
	Types       bool // the words are keys, typed into a terminal
	StartsShell bool // with no command, it starts a shell on its input
	AddsInput   bool // words from its input are added to the command

	// Launches is set where the command runs in a container or an environment. Such
	// programs have too many options to list, so "--" or a shell's name marks the start.
	Launches   bool
	OnlyMarked bool     // without such a mark, there is no command
	Marks      []string // the program's own further marks

	// Where the command runs. It is elsewhere, too, for a program that Dials, and for one
	// that Launches unless it is Local.
	Elsewhere bool // on another machine, in a container or under another root
	Local     bool // it Launches on this machine
	Stays     bool // in the same directory, whatever its options
	Moves     bool // in a directory of the program's choice
}

// A Place says which of the words after a program's name is a password.
type Place struct {
	Needs string // a pattern that some other word must match, if set

	After  string // the word that follows this one, in any letter case,
	Skip   int    // past so many others
	Prefix string // or the rest of the first word that starts with this
	Last   bool   // or the last word

	OnlyAsCommand bool // not where the program's name is another program's argument
}

// Has reports whether the entry has any of the traits.
func (p *Program) Has(traits Traits) bool { return p.Traits&traits != 0 }
