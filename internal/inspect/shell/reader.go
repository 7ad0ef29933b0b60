package shell

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
)

// maxTree bounds the walk of long flat constructs, such as a sum or a run of
// elifs, which the parser builds as deep trees.
const maxTree = 1000

// reader walks syntax trees into a Script.
type reader struct {
	*Script
	current
	position
	depth   int
	budget  int // bytes left to parse, so that nesting cannot multiply the cost
	tooDeep bool
	lost    bool // a literal could not be traced to the source

	anyMoved bool      // some shell in the script may change its directory
	kept     []stretch // postponed code
	keptAt   []*scope  // where each starts

	spools map[string]*spool // of written files, by base name
	jobs   jobs

	pipeline  int // that is being walked
	pipelines int // so far
}

// current is the code being walked.
type current struct {
	source Text
	parsed string // source.S as the parser saw it
}

// streams are the standard input and output of the code being walked.
type streams struct {
	in, out Node
	piped   *spool // the literal text on in
	printed *spool // the literal text on out
	isFed   bool   // a file, a here-document or a program is its input
}

func (r *reader) unread(why project.Why) {
	if !slices.Contains(r.Unread, why) {
		r.Unread = append(r.Unread, why)
	}
}

func (r *reader) nested(walk func()) {
	r.depth++
	if r.depth > MaxDepth+1 {
		r.tooDeep = true
	}
	if !r.tooDeep {
		walk()
	}
	r.depth--
}

// code reads text as a script.
func (r *reader) code(text Text, io streams) {
	if r.budget < 0 {
		r.Unparsed = append(r.Unparsed, text)
		r.loseTrack()
		return
	}
	r.budget -= len(text.S)
	file, parsed, err := parse(text.S)
	if err != nil {
		r.tooDeep = r.tooDeep || errors.Is(err, ErrTooDeep)
		r.Unparsed = append(r.Unparsed, text)
		r.loseTrack()
		return
	}
	if r.depth == 0 {
		r.Plain = isPlain(file, parsed)
	}
	outer := r.current
	r.current = current{source: text, parsed: parsed}
	r.nested(func() { r.walk(file, io, Anything) })
	r.current = outer
}

// walk visits a construct that is not a simple command. Its words go to into.
func (r *reader) walk(root syntax.Node, io streams, into Node) {
	depth := 0
	start := r.scope
	syntax.Walk(root, func(node syntax.Node) bool {
		switch n := node.(type) {
		case nil:
			depth--
		case *syntax.Stmt:
			r.statement(n, io)
		case *syntax.Comment:
			r.comment(n)
		case *syntax.Word:
			r.data(r.word(n, io, unquoted), into)
		case *syntax.WordIter:
			for _, item := range n.Items {
				r.data(r.word(item, io, unquoted), r.variable(n.Name.Value))
			}
			r.push(scope{event: iterated, name: n.Name.Value, words: n.Items, from: start.before})
			if loop, ok := root.(*syntax.ForClause); ok && loop.Select {
				r.forget(n.Name.Value)
			}
		default:
			r.noteSyntax(n, start)
			if depth >= maxTree {
				r.tooDeep = true
				return false
			}
			depth++
			return true
		}
		return false
	})
}

func (r *reader) data(w Word, into Node) {
	r.feed(&w, into)
	r.Data = append(r.Data, w)
}

func (r *reader) comment(c *syntax.Comment) {
	r.Data = append(r.Data, Word{Text: r.literal(c.Hash, 1, c.Text)})
}

func (r *reader) stage(s *syntax.Stmt, io streams) {
	io, documents := r.redirects(s, io)
	switch cmd := s.Cmd.(type) {
	case nil:
		r.Segments++
		r.link(io.in, io.out) // as in $(<file)
	case *syntax.CallExpr:
		for _, a := range cmd.Assigns {
			before := r.scope
			r.assignment(a, cmd.Assigns, io)
			if len(cmd.Args) == 0 {
				r.bind(a, before, false)
			}
		}
		args := make([]Word, len(cmd.Args))
		for i, arg := range cmd.Args {
			args[i] = r.word(arg, io, unquoted)
			if len(cmd.Args) > 3 && cmd.Args[0].Lit() == "git" && messageOf(arg) != nil && len(r.Commands) > 0 {
				r.Commands[len(r.Commands)-1].Typed = nil
			}
		}
		r.Segments++
		first := len(r.Commands)
		r.call(args, setting{streams: io, documents: &documents})
		if len(args) > 0 {
			r.Commands[first].Typed = args
		}
	case *syntax.DeclClause:
		r.Segments++
		r.declare(cmd, io)
		r.link(Anything, io.out)
	case *syntax.TestClause, *syntax.ArithmCmd, *syntax.LetClause:
		r.Segments++
		r.walk(cmd, io, Anything)
	case *syntax.FuncDecl:
		r.nested(func() { r.function(cmd) })
	default:
		r.nested(func() { r.compound(cmd, io) })
	}
	for _, document := range documents {
		r.data(document, io.in)
	}
}

func (r *reader) function(f *syntax.FuncDecl) {
	outer := r.jobs.enclosing
	if f.Name != nil {
		r.jobs.enclosing = f.Name.Value
	}
	// A function's streams are those of its callers, which are not traced.
	r.postponed(func() { r.walk(f, streams{in: Anything, out: Anything}, Anything) })
	r.jobs.enclosing = outer
	if f.Name != nil {
		r.redefine(f.Name.Value)
	}
}

// redefine notes a function or an alias, which may take the place of a command that the directory depends on.
func (r *reader) redefine(name string) {
	r.Defined = append(r.Defined, name)
	if name == "exit" || programs.Lookup(name).Has(programs.ChangesDir) {
		r.loseTrack()
	}
}

func (r *reader) compound(cmd syntax.Command, io streams) {
	walk := func() { r.walk(cmd, io, Anything) }
	switch clause := cmd.(type) {
	case *syntax.WhileClause:
		r.repeats(r.measure(func() { r.rerun(func() { r.loop(clause, walk) }) }))
	case *syntax.ForClause:
		r.repeats(r.measure(func() { r.rerun(func() { r.branches(walk) }) }))
	case *syntax.Block, *syntax.TimeClause:
		walk()
	case *syntax.Subshell, *syntax.CoprocClause:
		r.subshell(walk)
	default:
		r.branches(walk)
	}
}

func (r *reader) assignment(a *syntax.Assign, siblings []*syntax.Assign, io streams) {
	if a.Index != nil {
		r.walk(a.Index, io, nowhere)
	}
	switch {
	case a.Array != nil:
		r.walk(a.Array, io, r.variable(a.Name.Value))
		r.forget(a.Name.Value)
	case a.Value != nil && a.Name != nil:
		r.assign(a.Name.Value, r.word(a.Value, io, unquoted))
	case a.Value != nil:
		r.declaration(r.word(a.Value, io, unquoted), siblings)
	case !a.Naked:
		r.forget(a.Name.Value)
	}
}

// declaration reads an option or a quoted assignment of export and its kin.
func (r *reader) declaration(w Word, siblings []*syntax.Assign) {
	if r.assignWord(w) {
		return
	}
	r.data(w, Anything)
	makesReference := strings.HasPrefix(w.S, "-") && strings.Contains(w.S, "n")
	if makesReference && len(siblings) < MaxDepth {
		for _, a := range siblings {
			if a.Name != nil {
				r.link(Anything, r.variable(a.Name.Value))
			}
		}
	}
}

func (r *reader) assignWord(w Word) bool {
	name, _, ok := strings.Cut(w.S, "=")
	if !ok || !isName(name) {
		return false
	}
	r.assign(name, Word{Text: w.slice(len(name)+1, len(w.S))})
	return true
}

func (r *reader) assign(name string, value Word) {
	r.forget(name)
	if holdsCode(name) {
		segments := r.Segments
		r.evaluateApart(value, streams{})
		r.Segments = segments
		return
	}
	if name == "BASH_ENV" {
		r.loseTrack() // it names code that each new shell runs first
	}
	if bringsCode(name, value.S) {
		r.unread(project.Settings)
	}
	value.Expands = false
	r.feed(&value, r.variable(name))
	r.Assigns = append(r.Assigns, Assign{Name: name, Value: value})
}

// redirects returns the streams of a statement, and its here-documents.
func (r *reader) redirects(s *syntax.Stmt, outer streams) (io streams, documents []Word) {
	if len(s.Redirs) == 0 {
		return outer, nil
	}
	io = streams{in: r.node(), out: r.node(), piped: outer.piped, printed: outer.printed, isFed: outer.isFed}
	r.link(outer.in, io.in)
	r.link(io.out, outer.out)
	for _, rd := range s.Redirs {
		earlier := len(documents)
		if rd.N != nil && strings.HasPrefix(rd.N.Value, "{") {
			r.forgetNamed(strings.Trim(rd.N.Value, "{}"))
		}
		switch rd.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			if rd.Hdoc != nil {
				documents = append(documents, r.word(rd.Hdoc, outer, documentQuoting(rd.Word)))
			}
		case syntax.WordHdoc:
			documents = append(documents, r.word(rd.Word, outer, unquoted))
		case syntax.RdrIn, syntax.DplIn:
			target := r.word(rd.Word, outer, unquoted)
			r.feed(&target, io.in)
			r.Files = append(r.Files, File{Path: target, Dir: r.dir, Pipeline: r.pipeline})
		default:
			target := r.word(rd.Word, streams{in: io.out, out: outer.out}, unquoted)
			if call, ok := s.Cmd.(*syntax.CallExpr); ok && len(call.Args) == 0 {
				target.tree = nil // it is expanded after the assignments
			}
			r.link(io.out, r.file(target.S))
			if rd.N == nil && rd.Op != syntax.DplOut {
				io.printed = r.spoolOf(target.S)
			}
			file := File{Path: target, Dir: r.dir, Written: true, From: io.out, Pipeline: r.pipeline}
			file.Truncated = truncates(rd)
			file.Emptied = empties(s, rd)
			r.Files = append(r.Files, file)
		}
		onInput := rd.N == nil || rd.N.Value == "0"
		replacesInput := onInput && (rd.Op == syntax.RdrIn || rd.Op == syntax.DplIn || rd.Op == syntax.RdrInOut)
		io.isFed = io.isFed || replacesInput || len(documents) > earlier
		if replacesInput || !onInput && len(documents) > earlier { // a shell would not take them for its code
			for _, document := range documents {
				r.data(document, io.in)
			}
			documents = nil
		}
	}
	return io, documents
}
