package programs

import (
	"slices"
	"strings"
)

// shortOptions spells every short option, so that naming one allocates nothing.
const shortOptions = "-0-1-2-3-4-5-6-7-8-9-A-B-C-D-E-F-G-H-I-J-K-L-M-N-O-P-Q-R-S-T-U-V-W-X-Y-Z-a-b-c-d-e-f-g-h-i-j-k-l-m-n-o-p-q-r-s-t-u-v-w-x-y-z"

// Match tells the role of each argument of a command, which must not be empty.
func Match(args []string) Call {
	var c Call
	c.Match(args)
	return c
}

// Match is the function of that name, but reuses the memory of c.
func (c *Call) Match(args []string) {
	program := Lookup(args[0])
	m := matcher{verbs: program.Verbs, programOptions: program.Options, next: 1}
	m.Call = Call{Program: program, Verbs: c.Verbs[:0], Args: args, Parts: slices.Grow(c.Parts[:0], len(args)-1), End: len(args)}
	m.wrap(program.Wraps)
	for m.next < m.End {
		m.argument()
	}
	if m.End < len(args) {
		m.Wrapped = args[m.End]
	}
	*c = m.Call
}

// A matcher reads arguments into a Call, from left to right.
type matcher struct {
	Call
	next           int     // the first argument not yet read
	verbs          Verbs   // those that may come next
	programOptions Options // nil once they have ended
	optionsEnded   bool
	counting       bool // the wrapped command starts after ownOperands more operands
	ownOperands    int
}

func (m *matcher) add(part Part) {
	m.Parts = append(m.Parts, part)
	if part.Kind.Is(Inert) {
		m.Wraps = nil
		m.counting = false
	}
}

func (m *matcher) argument() {
	i := m.next
	arg := m.Args[i]
	m.next++
	switch {
	case m.optionsEnded || !m.isOption(arg):
		m.operand(i)
	case arg == "--":
		m.add(Part{Role: EndOfOptions, Text: arg, Arg: i})
		m.optionsEnded = m.Program.Runs != UserShell // su hands the rest to a shell, as its options
	default:
		m.option(i)
	}
}

func (m *matcher) isOption(arg string) bool {
	shell := m.Program.Runs == Shell || m.Program.Runs == UserShell
	if arg == "-" {
		return shell || m.Wraps != nil
	}
	return strings.HasPrefix(arg, "-") || shell && strings.HasPrefix(arg, "+")
}

func (m *matcher) operand(i int) {
	if m.counting && m.ownOperands == 0 {
		if !m.verb(i) {
			m.End = i
		}
		return
	}
	m.ownOperands--
	if m.Program.Has(OptionsBeforeVerb) && len(m.Verbs) == 0 {
		m.programOptions = nil
		m.optionsEnded = false // a "--" before the verb ended only the program's
	}
	if m.verb(i) {
		return
	}
	m.add(Part{Role: Operand, Text: m.Args[i], Arg: i})
	if !m.Program.Has(VerbAnywhere) {
		m.verbs = nil
	}
	if m.Program.Runs == Shell || m.Program.Runs == Interpreter {
		m.optionsEnded = true // the rest is for the script
	}
}

func (m *matcher) verb(i int) bool {
	for v := range m.verbs {
		verb := &m.verbs[v]
		if slices.Contains(verb.Names, m.Args[i]) {
			m.add(Part{Role: VerbName, Text: m.Args[i], Arg: i})
			m.Verbs = append(m.Verbs, verb)
			m.verbs = verb.Verbs
			m.wrap(verb.Wraps)
			return true
		}
	}
	return false
}

// wrap starts the search for the command that w runs.
func (m *matcher) wrap(w *Wrapper) {
	if w == nil {
		return
	}
	m.Wraps = w
	if w.Launches {
		if start, ok := m.markedStart(); ok {
			m.End = start
			return
		}
	}
	m.counting = !w.OnlyMarked
	m.ownOperands = w.Operands
}

// markedStart finds a command that follows "--", or that is a shell.
func (m *matcher) markedStart() (int, bool) {
	for i := m.next; i < len(m.Args); i++ {
		if m.Args[i] == "--" || slices.Contains(m.Wraps.Marks, m.Args[i]) {
			return i + 1, true
		}
		noOperandFollows := i+1 == len(m.Args) || strings.HasPrefix(m.Args[i+1], "-")
		if noOperandFollows && IsShell(m.Args[i]) {
			return i, true
		}
	}
	return 0, false
}

// kind asks the innermost verb first, and the program last.
func (m *matcher) kind(name string) Kind {
	for _, verb := range slices.Backward(m.Verbs) {
		if kind, ok := verb.Options[name]; ok {
			return kind
		}
	}
	return m.programOptions[name]
}

func (m *matcher) option(i int) {
	arg := m.Args[i]
	name, _, attached := strings.Cut(arg, "=")
	option := Part{Role: Option, Text: name, Arg: i, Kind: m.kind(name)}
	if option.Kind == 0 && m.Has(WordOptions) {
		option = m.withOneDash(option)
	}
	mayBeGroup := option.Kind == 0 && len(arg) > 1 && isAlphanumeric(arg[1])
	if mayBeGroup && !m.Has(WordOptions) {
		m.group(i)
		return
	}
	m.add(option)
	if attached {
		m.value(option, i, len(name)+1)
	} else {
		m.nextValue(option)
	}
}

// withOneDash reads --name as -name, if the entry lists that.
func (m *matcher) withOneDash(option Part) Part {
	if !strings.HasPrefix(option.Text, "--") || len(option.Text) <= len("--x") {
		return option
	}
	if kind := m.kind(option.Text[1:]); kind != 0 {
		option.Text = option.Text[1:]
		option.Kind = kind
	}
	return option
}

// group reads short options, up to the first whose value is the rest of the argument.
func (m *matcher) group(i int) {
	arg := m.Args[i]
	unsure := false
	var option, detached Part
	for at := 1; at < len(arg); at++ {
		if !isAlphanumeric(arg[at]) {
			m.value(option, i, at)
			return
		}
		letter := strings.IndexByte(shortOptions, arg[at])
		name := shortOptions[letter-1 : letter+1]
		option = Part{Role: Option, Text: name, Arg: i, Kind: m.kind(name), Unsure: unsure}
		m.add(option)
		unsure = unsure || option.Kind == 0
		switch {
		case option.Kind.Is(Detached):
			detached = option
		case option.Kind.takesValue() && at+1 < len(arg):
			m.value(option, i, at+1)
			return
		}
	}
	if detached.Kind != 0 {
		option = detached
	}
	m.nextValue(option)
}

// nextValue reads the next argument as the value of option, if it takes one there.
func (m *matcher) nextValue(option Part) {
	switch {
	case option.Kind.Is(Joins):
		m.End = m.next
	case !option.Kind.takesValue(), option.Kind.Is(Glued), m.next == m.End:
	case option.Kind.Is(Optional) && m.isOption(m.Args[m.next]):
	default:
		m.value(option, m.next, 0)
		m.next++
	}
}

func (m *matcher) value(option Part, i, at int) {
	m.add(Part{Role: OptionValue, Text: m.Args[i][at:], Arg: i, At: at, Kind: option.Kind, Unsure: option.Unsure})
	if option.Kind.Is(Module) {
		m.optionsEnded = true // the rest is for the module
	}
}

func isAlphanumeric(c byte) bool {
	return '0' <= c && c <= '9' || 'A' <= c && c <= 'Z' || 'a' <= c && c <= 'z'
}
