package programs

import "maps"

// Options says what each option is. An option that is not listed is taken to have
// no value, unless one is attached with "=".
type Options map[string]Kind

// A Kind is a set of facts about one option. It is zero for an unknown option.
type Kind uint64

// What an option's value is, if it has one.
const (
	Flag       Kind = 1 << iota // it has none
	Value                       // nothing special
	Password                    // a password
	Login                       // a user, the program's Separator and a password
	PassSource                  // pass:PASSWORD, or where to find one
	Cookies                     // name=value; name=value
	Setting                     // NAME=value, where the value may hold blanks
	Code                        // code to run
	ShellText                   // a command line that the program hands to a shell
	ScriptFile                  // a file of code to run
	Module                      // the name of installed code to run
	Directory                   // where the wrapped command runs
	JumpHosts                   // SSH destinations, parted by commas
	SSHSetting                  // a line of ssh_config
	SSHCommand                  // the ssh command that it connects with
	Endpoint                    // a server's URL, which may start with ssh://

	// Where the value stands, if not in the rest of the argument or else in the next one.
	Glued    // only in the rest of the argument
	Detached // only in the next argument, while a group of short options goes on
	Optional // not in a next argument that looks like an option

	// What an option does.
	Inert         // the program runs nothing
	Joins         // the wrapped command starts here, and is given to a shell
	Direct        // the wrapped command is not given to a shell
	Replaces      // the wrapper's input replaces a part of the command
	Action        // a command follows
	CodeFollows   // the next operand is code
	CodeOnInput   // the code is on standard input, whatever the operands
	SecretOnInput // a secret is on standard input
	Moves         // the command runs in a directory of the program's choice
	Leaves        // the command runs on another machine or under another root
	Selects       // its value names the package of a workspace whose task runs
	Incidental    // it does not change which task runs
)

// Secret is every kind of value that holds a credential.
const Secret = Password | Login | PassSource | Cookies

// Is reports whether k holds any of other.
func (k Kind) Is(other Kind) bool { return k&other != 0 }

func (k Kind) takesValue() bool {
	return k.Is(Value | Secret | Setting | Code | ShellText | ScriptFile | Module | Directory)
}

// valued lists options that take a plain value.
func valued(names ...string) Options {
	options := make(Options, len(names))
	for _, name := range names {
		options[name] = Value
	}
	return options
}

// and adds more to o, and returns it.
func (o Options) and(more Options) Options {
	maps.Copy(o, more)
	return o
}
