package programs

import (
	"slices"
	"strings"
)

// Reading is the family of the programs that only read and print.
const Reading = "reads"

// A Form is a way to call a program that a grant may cover. It is an allow-list: an option
// counts only as it is spelt here, so an abbreviation is unknown.
type Form struct {
	Phrase string // the words that start the command, such as "git diff|show"
	Family string // if empty, the phrase as it was typed
	Facts  Facts

	Letters  string   // short options with no value
	Flags    []string // other such options; one that ends in "=" may have a value attached
	Texts    []string // options that always take a value, which names no file and is no code
	Files    []string // options whose value is a path
	Operands Operands

	Recurses []string        // options with which it reads the files in the folders that it is given
	If       func(*Use) bool // a further condition
}

// Facts is a set of facts about a Form.
type Facts uint16

// The facts.
const (
	Ungrouped        Facts = 1 << iota // -abc is one option
	Counts                             // -20 is an option
	PassesOn                           // the words after "--" are options too
	Descends                           // it always reads the files in the folders that it is given
	ObeysIgnoreFiles                   // it skips ignored files, and hidden ones unless an ignore file brings them back
	UsesGit                            // it obeys the repository that git finds
	UsesForge                          // it asks a server about the repository that git finds, or about those that it names
	SwapsFiles                         // it may put other files and links in the place of those that the client saw
	RunsTask                           // it runs the tasks that the client found, and each is a family
	NodeTool                           // a runner of Node may start it
	PythonTool                         // a runner of Python may start it
	Downloads                          // this runner fetches a tool that the project lacks
	ArgumentFiles                      // any word that starts with @, even an option's value, names a file of further arguments
)

// Operands says what a Form's operands are.
type Operands uint8

// The kinds of operands.
const (
	PathOperands     Operands = iota
	NoOperands                // it may have none
	TextOperands              // none names a file
	OnlyText                  // nor is any word an option
	PatternThenPaths          // the first is text, unless an option gives the pattern
	NodeCommand               // they are a call of a NodeTool
	PythonCommand             // they are a call of a PythonTool
)

// A Use is a command that fits a Form.
type Use struct {
	Family       string
	Facts        Facts
	Tool         string   // that a runner starts
	Paths        []Piece  // that it may open
	Globs        []int    // the arguments that stay harmless if a shell expands a wildcard in them
	Searched     []Piece  // folders whose files it reads
	Endings      []string // if any, it reads only files whose names end so, hidden or not
	Excluded     []string // names of folders that it does not enter
	Repositories []string // that it names, as host/owner/name
	Moves        []Piece  // folders that it enters first
	Workspace    string   // the one package whose task it runs, if it names one

	options  []string
	values   map[string][]string // by option
	operands []Piece
}

// A Piece is an argument, or the value after its "=". Arg is 0 for one that is only implied.
type Piece struct {
	Text string
	Arg  int
}

// Has reports whether the use has any of the facts.
func (u *Use) Has(facts Facts) bool { return u.Facts&facts != 0 }

// Searches reports whether the use may read files that it does not name.
func (u *Use) Searches() bool { return len(u.Searched) > 0 }

func (u *Use) given(options ...string) bool {
	return slices.ContainsFunc(u.options, func(option string) bool { return slices.Contains(options, option) })
}

// UseOf finds the form that a command fits. isTask says whether the command is known to name a task.
func UseOf(args []string, isTask bool) (Use, bool) { return useFrom(args, 0, isTask) }

func useFrom(args []string, start int, isTask bool) (Use, bool) {
	if start >= len(args) {
		return Use{}, false
	}
	entry, known := entryNamed(args[start])
	if !known || entry.Forms == nil {
		return Use{}, false
	}
	for _, form := range entry.Forms() {
		if isTask != (form.Facts&RunsTask != 0) {
			continue
		}
		if use, fits := form.fit(args, start); fits {
			return use, true
		}
	}
	return Use{}, false
}

// StartsTool reports whether a command calls a tool that tests, builds, lints or formats, whatever its options.
func StartsTool(args []string) bool {
	entry, known := entryNamed(args[0])
	if !known || entry.Forms == nil {
		return false
	}
	return slices.ContainsFunc(entry.Forms(), func(form Form) bool {
		r := formReader{form: &form, args: args}
		switch {
		case form.Family == Reading, form.Facts&(RunsTask|UsesGit|SwapsFiles) != 0, form.Operands == TextOperands, !r.readPhrase():
			return false
		case form.Operands == NodeCommand, form.Operands == PythonCommand:
			return !r.atEnd() && StartsTool(args[r.next:])
		}
		return true
	})
}

func (f *Form) fit(args []string, start int) (Use, bool) {
	r := formReader{form: f, args: args, next: start, Use: Use{Family: f.Family, Facts: f.Facts}}
	isRunner := f.Operands == NodeCommand || f.Operands == PythonCommand
	if isRunner && start > 0 || !r.readPhrase() {
		return Use{}, false
	}
	switch f.Operands {
	case NodeCommand:
		return r.readTool(NodeTool)
	case PythonCommand:
		return r.readTool(PythonTool)
	default:
		fits := r.readArguments() && r.sortOperands() && !r.mayNameArgumentFile() && (f.If == nil || f.If(&r.Use))
		startsElsewhere := r.Workspace != "" && len(r.Paths) > 0 // than where its paths were resolved
		return r.Use, fits && r.agreesOnScript() && !startsElsewhere
	}
}

// A formReader fits arguments to one form. Unlike Match, it guesses nothing.
type formReader struct {
	Use
	form *Form
	args []string
	next int
}

func (r *formReader) take() Piece {
	r.next++
	return Piece{Text: r.args[r.next-1], Arg: r.next - 1}
}

func (r *formReader) atEnd() bool { return r.next == len(r.args) }

func (r *formReader) readPhrase() bool {
	var typed []string
	for choices := range strings.FieldsSeq(r.form.Phrase) {
		if len(typed) == 1 && r.Has(UsesGit) {
			r.readGitOptions()
		}
		if r.atEnd() || !slices.Contains(strings.Split(choices, "|"), r.args[r.next]) {
			return false
		}
		typed = append(typed, r.take().Text)
		if r.Has(RunsTask) && r.form.Operands == PatternThenPaths {
			r.readWorkspace()
		}
	}
	if r.Family == "" {
		r.Family = strings.Join(typed, " ")
	}
	return true
}

// readGitOptions reads the harmless options that stand before git's verb.
func (r *formReader) readGitOptions() {
	for r.next+1 < len(r.args) && r.args[0] == "git" {
		switch r.args[r.next] {
		case "--no-pager":
			r.next++
		case "-C":
			r.next++
			r.Moves = append(r.Moves, r.take())
		default:
			return
		}
	}
}

// readWorkspace reads the option that names one package of a workspace, if that comes next.
func (r *formReader) readWorkspace() bool {
	if r.atEnd() || r.Workspace != "" {
		return false
	}
	option, name, isAttached := strings.Cut(r.args[r.next], "=")
	length := 1
	if !isAttached && r.next+1 < len(r.args) {
		name = r.args[r.next+1]
		length = 2
	}
	selects := isChoice(r.args[0]+":"+option, "npm:-w|npm:--workspace|pnpm:--filter|pnpm:-F|bun:--filter|bun:-F|yarn:workspace")
	isName := name != "" && name[0] != '-' && strings.Trim(strings.ToLower(name), plainLetters+"@/") == "" && !strings.Contains(name, "..")
	if !selects || !isName {
		return false
	}
	r.Workspace = name
	r.next += length
	return true
}

// readTool reads the call that a runner is given.
func (r *formReader) readTool(kind Facts) (Use, bool) {
	use, fits := useFrom(r.args, r.next, false)
	if !fits || !use.Has(kind) {
		return Use{}, false
	}
	use.Tool = r.args[r.next]
	use.Facts |= r.Facts
	return use, true
}

func (r *formReader) readArguments() bool {
	optionsEnded := r.form.Operands == OnlyText
	for !r.atEnd() {
		if r.Has(RunsTask) && r.args[0] == "npm" && !slices.Contains(r.args[:r.next], "--") && r.readWorkspace() {
			continue // only npm takes its own options after the task's name
		}
		arg := r.take()
		switch {
		case optionsEnded, !strings.HasPrefix(arg.Text, "-"):
			r.operands = append(r.operands, arg)
		case arg.Text == "--":
			optionsEnded = !r.Has(PassesOn)
		case r.Has(Counts) && isNumber(arg.Text[1:]):
		case r.Has(Ungrouped), strings.HasPrefix(arg.Text, "--"):
			if !r.readOption(arg) {
				return false
			}
		case !r.readGroup(arg):
			return false
		}
	}
	return true
}

func (r *formReader) readOption(arg Piece) bool {
	name, value, attached := strings.Cut(arg.Text, "=")
	r.options = append(r.options, name)
	isFile := slices.Contains(r.form.Files, name)
	takesValue := isFile || slices.Contains(r.form.Texts, name)
	switch {
	case !attached && takesValue:
		return r.readValue(isFile)
	case !attached:
		return slices.Contains(r.form.Flags, name) || slices.Contains(r.form.Flags, name+"=")
	case isFile:
		r.Paths = append(r.Paths, Piece{Text: value, Arg: arg.Arg})
		return true
	}
	r.addValue(value)
	if r.form.Operands == PatternThenPaths && r.Family == Reading { // elsewhere the pattern would be judged in place of its match
		r.Globs = append(r.Globs, arg.Arg) // every match starts with the same option
	}
	return takesValue && !isOption(value) || slices.Contains(r.form.Flags, name+"=")
}

func (r *formReader) readGroup(arg Piece) bool {
	for i := 1; i < len(arg.Text); i++ {
		name := "-" + arg.Text[i:i+1]
		rest := arg.Text[i+1:]
		r.options = append(r.options, name)
		switch {
		case strings.Contains(r.form.Letters, name[1:]):
		case slices.Contains(r.form.Flags, name+"="):
			return rest == "" || isNumber(rest)
		case slices.Contains(r.form.Files, name):
			return rest == "" && r.readValue(true)
		case !slices.Contains(r.form.Texts, name):
			return false
		case rest == "":
			return r.readValue(false)
		default:
			r.addValue(rest)
			return true
		}
	}
	return len(arg.Text) > 1
}

// isOption is true of a value that could become an option, if its program hands it to another.
func isOption(value string) bool { return strings.HasPrefix(value, "-") && !isNumber(value[1:]) }

// readValue reads a value that stands by itself. After an operand it is also
// judged as a path, since BSD programs take it for one there.
func (r *formReader) readValue(isFile bool) bool {
	if r.atEnd() {
		return false
	}
	value := r.take()
	r.addValue(value.Text)
	if isFile || len(r.operands) > 0 && value.Text != "" {
		r.Paths = append(r.Paths, value)
	}
	return !isOption(value.Text)
}

// addValue records a value of the last option.
func (r *formReader) addValue(value string) {
	if r.values == nil {
		r.values = map[string][]string{}
	}
	option := r.options[len(r.options)-1]
	r.values[option] = append(r.values[option], value)
}

// sortOperands finds the paths among the operands.
func (r *formReader) sortOperands() bool {
	paths := r.operands
	switch r.form.Operands {
	case NoOperands:
		return len(paths) == 0
	case TextOperands, OnlyText:
		return true
	case PatternThenPaths:
		if len(paths) > 0 && !r.given("-e", "--regexp", "--files") {
			paths = paths[1:]
		}
	default:
	}
	for _, path := range paths {
		if strings.HasPrefix(path.Text, "-") {
			return false
		}
		r.Globs = append(r.Globs, path.Arg)
	}
	for _, path := range paths {
		if r.Has(PythonTool) {
			path.Text, _, _ = strings.Cut(path.Text, "::") // the rest names a test in that file
		}
		r.Paths = append(r.Paths, path)
	}
	if r.Has(Descends) || r.given(r.form.Recurses...) {
		r.Searched = paths
		if len(paths) == 0 {
			r.Searched = []Piece{{Text: "."}}
		}
	}
	return true
}

// mayNameArgumentFile is also true of a wildcard that could match a name such as @args.
func (r *formReader) mayNameArgumentFile() bool {
	return r.Has(ArgumentFiles) && slices.ContainsFunc(r.args, func(arg string) bool { return strings.IndexAny(arg, "@*?") == 0 })
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// everyOperand returns a condition that all operands meet.
func everyOperand(holds func(string) bool) func(*Use) bool {
	return func(u *Use) bool {
		return !slices.ContainsFunc(u.operands, func(operand Piece) bool { return !holds(operand.Text) })
	}
}

// needs returns the condition that one of the options is given.
func needs(options ...string) func(*Use) bool {
	return func(u *Use) bool { return u.given(options...) }
}

// names splits a list of options, written as a manual's synopsis would have them.
func names(list string) []string { return strings.Fields(list) }
