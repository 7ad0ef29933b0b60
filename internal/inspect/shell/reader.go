package shell

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxTree bounds the walk of long flat constructs, such as a sum or a run of
// elifs, which the parser builds as deep trees.
const maxTree = 1000

// reader walks syntax trees into a Script.
type reader struct {
	*Script
	current
	depth   int
	budget  int // bytes left to parse, so that nesting cannot multiply the cost
	tooDeep bool
	lost    bool // a literal could not be traced to the source
}

// current is the code being walked.
type current struct {
	source Text
	parsed string // source.S as the parser saw it
}

// streams are the standard input and output of the code being walked.
type streams struct{ in, out Node }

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
		return
	}
	r.budget -= len(text.S)
	file, parsed, err := parse(text.S)
	if err != nil {
		r.tooDeep = r.tooDeep || errors.Is(err, ErrTooDeep)
		r.Unparsed = append(r.Unparsed, text)
		return
	}
	outer := r.current
	r.current = current{source: text, parsed: parsed}
	r.nested(func() { r.walk(file, io, Anything) })
	r.current = outer
}

// walk visits a construct that is not a simple command. Its words go to into.
func (r *reader) walk(root syntax.Node, io streams, into Node) {
	depth := 0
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
		default:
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

// statement walks a chain by its left spine, so that length costs no stack.
func (r *reader) statement(s *syntax.Stmt, io streams) {
	type link struct {
		stmt *syntax.Stmt
		io   streams
	}
	rest := make([]link, 0, 4) // most chains are this short, and then cost no allocation
	for {
		for i := range s.Comments {
			r.comment(&s.Comments[i])
		}
		chain, ok := s.Cmd.(*syntax.BinaryCmd)
		if !ok {
			break
		}
		io, _ = r.redirects(s.Redirs, io)
		right := io
		if chain.Op == syntax.Pipe || chain.Op == syntax.PipeAll {
			io.out = r.node()
			right.in = io.out
		}
		rest = append(rest, link{stmt: chain.Y, io: right})
		s = chain.X
	}
	r.stage(s, io)
	for _, l := range slices.Backward(rest) {
		r.nested(func() { r.statement(l.stmt, l.io) })
	}
}

func (r *reader) stage(s *syntax.Stmt, io streams) {
	io, documents := r.redirects(s.Redirs, io)
	switch cmd := s.Cmd.(type) {
	case nil:
		r.Segments++
		r.link(io.in, io.out) // as in $(<file)
	case *syntax.CallExpr:
		r.assigns(cmd.Assigns, io)
		args := make([]Word, len(cmd.Args))
		for i, arg := range cmd.Args {
			args[i] = r.word(arg, io, unquoted)
		}
		r.Segments++
		r.call(args, setting{streams: io, documents: &documents})
	case *syntax.DeclClause:
		r.Segments++
		r.assigns(cmd.Args, io)
		r.link(Anything, io.out)
	case *syntax.TestClause, *syntax.ArithmCmd, *syntax.LetClause:
		r.Segments++
		r.walk(cmd, io, Anything)
	case *syntax.FuncDecl:
		// A function's streams are those of its callers, which are not traced.
		r.nested(func() { r.walk(cmd, streams{in: Anything, out: Anything}, Anything) })
	default:
		r.nested(func() { r.walk(cmd, io, Anything) })
	}
	for _, document := range documents {
		r.data(document, io.in)
	}
}

func (r *reader) assigns(assigns []*syntax.Assign, io streams) {
	for _, a := range assigns {
		if a.Index != nil {
			r.walk(a.Index, io, nowhere)
		}
		switch {
		case a.Array != nil:
			r.walk(a.Array, io, r.variable(a.Name.Value))
		case a.Value != nil && a.Name != nil:
			r.assign(a.Name.Value, r.word(a.Value, io, unquoted))
		case a.Value != nil:
			r.declaration(r.word(a.Value, io, unquoted), assigns)
		}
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
	if holdsCode(name) {
		segments := r.Segments
		r.evaluate([]Word{value}, streams{})
		r.Segments = segments
		return
	}
	value.Expands = false
	r.feed(&value, r.variable(name))
	r.Assigns = append(r.Assigns, Assign{Name: name, Value: value})
}

// redirects returns the streams of a statement, and its here-documents.
func (r *reader) redirects(redirects []*syntax.Redirect, outer streams) (io streams, documents []Word) {
	if len(redirects) == 0 {
		return outer, nil
	}
	io = streams{in: r.node(), out: r.node()}
	r.link(outer.in, io.in)
	r.link(io.out, outer.out)
	for _, rd := range redirects {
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
			r.Files = append(r.Files, File{Path: target})
		default:
			target := r.word(rd.Word, streams{in: io.out, out: outer.out}, unquoted)
			r.link(io.out, r.file(target.S))
			r.Files = append(r.Files, File{Path: target, Written: true, From: io.out})
		}
	}
	return io, documents
}
