package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"approvalbot/internal/inspect/programs"
)

// everything stands for all variables and options, after code that may have changed any.
const everything = "*"

// A scope is what is known of a shell's variables at one point: the last thing
// that happened to them, and the scope before that. Values are worked out only when asked for.
type scope struct {
	before *scope
	event  event

	name     string
	words    []*syntax.Word // the value or the loop's items; nil if not known
	from     *scope         // where words are expanded, or where the code starts that may have been skipped
	exported bool

	first, end int // the changes that may come before a rerun
}

type event int

const (
	assigned event = iota
	iterated
	mayHaveSkipped
	mayRerun       // the start of a loop, or of postponed code
	startedBash    // a child, with the exported variables
	startedOther   // the same, but it may not expand braces
	startedWrapped // a child whose environment is not known
)

// changes lists the variables that a script sets, in any of its shells.
type changes struct {
	changed []string
	fickle  []string // those that are read-only, or set by postponed code
}

func (r *reader) push(next scope) {
	next.before = r.scope
	r.scope = &next
	if next.name != "" {
		r.changed = append(r.changed, next.name)
	}
}

func (r *reader) forget(name string) { r.push(scope{name: name}) }

// doubt notes that the code since start may not have run.
func (r *reader) doubt(start *scope) {
	if r.scope != start {
		r.push(scope{event: mayHaveSkipped, from: start})
	}
}

// rerun walks code that may run after its own changes. Until it ends, nothing from before it is known.
func (r *reader) rerun(walk func()) *scope {
	r.push(scope{event: mayRerun, first: len(r.changed), end: -1})
	start := r.scope
	walk()
	start.end = len(r.changed)
	return start
}

// bind notes an assignment that lasts, whose value is expanded in from.
func (r *reader) bind(a *syntax.Assign, from *scope, exported bool) {
	if a.Name == nil || a.Naked || a.Append || a.Index != nil || a.Array != nil || r.scope.name != a.Name.Value {
		return
	}
	value := a.Value
	if value == nil {
		value = &syntax.Word{}
	}
	r.scope.words = []*syntax.Word{value}
	r.scope.from = from
	r.scope.exported = exported
}

// declare reads export and its kin, which expand all their words before they assign any.
func (r *reader) declare(clause *syntax.DeclClause, io streams) {
	start := r.scope
	verb := clause.Variant.Value
	for _, a := range clause.Args {
		r.assignment(a, clause.Args, io)
		switch {
		case a.Name == nil:
			r.forget(everything) // an option such as -n or -i changes what later assignments do
		case a.Naked && verb != "export":
			r.forget(a.Name.Value)
		case verb == "local" && r.jobs.enclosing == "", a.Value != nil && strings.Contains(unquotedText(a.Value), "{"):
		default:
			r.bind(a, start, verb == "export")
		}
		if verb == "readonly" && a.Name != nil {
			r.fickle = append(r.fickle, a.Name.Value)
		}
	}
}

// noteSyntax applies what a part of a compound command or of an expansion does to variables.
func (r *reader) noteSyntax(node syntax.Node, start *scope) {
	var target syntax.ArithmExpr
	switch n := node.(type) {
	case *syntax.IfClause, *syntax.CaseItem:
		r.doubt(start)
	case *syntax.LetClause, *syntax.CoprocClause:
		r.forget(everything)
	case *syntax.UnaryArithm:
		target = n.X
	case *syntax.BinaryArithm:
		if strings.HasSuffix(n.Op.String(), "=") {
			target = n.X
		}
	}
	if word, ok := target.(*syntax.Word); ok {
		r.forgetNamed(word.Lit())
	}
}

func (r *reader) forgetNamed(name string) {
	if !isName(name) {
		name = everything
	}
	r.forget(name)
}

// noteCommand applies what a command does to the variables and options of its own shell.
func (r *reader) noteCommand(c *Command) {
	switch c.Name {
	case "set":
		r.noteOptions(c)
	case "export", "declare", "typeset", "local", "readonly", "let", "shopt", "setopt", "unsetopt", "enable", "source", ".":
		r.forget(everything)
	case "printf", "wait":
		if len(c.Args) > 2 && c.Args[1].S != "--" && strings.HasPrefix(c.Args[1].S, "-") {
			r.forget(everything)
		}
	case "read", "mapfile", "readarray", "getopts", "unset":
		for _, w := range c.Args[1:] {
			isOption := strings.HasPrefix(w.S, "-")
			if isName(w.S) || programs.HasHole(w.S) || strings.Contains(w.S, "[") || isOption && strings.Contains(w.S, "a") {
				r.forgetNamed(w.S)
			}
		}
	}
}

// noteOptions looks for an option of set or of a shell that changes how words expand.
func (r *reader) noteOptions(c *Command) {
	if slices.ContainsFunc(c.Args[1:], func(w Word) bool {
		isLetters := len(w.S) > 1 && (w.S[0] == '-' || w.S[0] == '+') && w.S[1] != '-'
		return isLetters && strings.ContainsAny(w.S, "fkBO") || programs.HasHole(w.S) ||
			slices.Contains([]string{"noglob", "braceexpand", "keyword"}, w.S)
	}) {
		r.forget(everything)
	}
}

// startShell notes that the code which c is given runs in another process.
func (r *reader) startShell(c *Command) {
	switch {
	case c.Name == "bash", c.Name == "zsh":
		r.push(scope{event: startedBash})
	case c.Call.Wraps != nil, c.Call.Program.Runs == programs.UserShell, programs.HasHole(c.Name):
		r.push(scope{event: startedWrapped})
	case c.Call.Program.Runs != programs.Nothing:
		r.push(scope{event: startedOther})
	}
	if c.Call.Program.Runs == programs.Shell {
		r.noteOptions(c)
	}
}

// find returns what last set a variable between two scopes, or nil if nothing did. It reports false if that is in doubt.
func (e *expander) find(name string, at, until *scope) (*scope, bool) {
	isExported := false
	for ; at != until; at = at.before {
		if at == nil || !e.spend(1) {
			return nil, false
		}
		switch at.event {
		case assigned, iterated:
			if at.name == name {
				return at, at.words != nil && (at.exported || !isExported)
			}
		case mayHaveSkipped:
			if set, sure := e.find(name, at.before, at.from); set != nil || !sure {
				return nil, false
			}
			at = &scope{before: at.from}
		case mayRerun:
			if at.end < 0 || !e.spend(at.end-at.first) || slices.Contains(e.changed[at.first:at.end], name) {
				return nil, false
			}
		case startedWrapped:
			if isName(name) && name != "IFS" && name != "GLOBIGNORE" {
				return nil, false
			}
		case startedBash, startedOther:
			isExported = true
		}
	}
	return nil, true
}

// lookup is find from the script's start, with regard to what functions and traps may do at any time.
func (e *expander) lookup(name string, at *scope) (*scope, bool) {
	set, sure := e.find(name, at, nil)
	if !sure || !e.spend(len(e.fickle)) {
		return nil, false
	}
	if !slices.Contains(e.fickle, name) {
		return set, true
	}
	isOnlyChange := e.spend(len(e.changed)) && !slices.Contains(e.changed[slices.Index(e.changed, name)+1:], name)
	return set, set != nil && isOnlyChange
}

func (e *expander) isUntouched(name string, at *scope) bool {
	set, sure := e.lookup(name, at)
	return sure && set == nil
}

// expandsBraces is false in a shell that may be dash.
func (s *scope) expandsBraces() bool {
	for ; s != nil && s.event != startedBash; s = s.before {
		if s.event == startedOther || s.event == startedWrapped {
			return false
		}
	}
	return true
}
