package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// A link is a statement in a chain, with the operator before it.
type link struct {
	op   syntax.BinCmdOperator
	stmt *syntax.Stmt
	io   streams
}

func isPipe(op syntax.BinCmdOperator) bool { return op == syntax.Pipe || op == syntax.PipeAll }

func (r *reader) statement(s *syntax.Stmt, io streams) {
	outer := r.pipeline
	r.pipelines++
	r.pipeline = r.pipelines
	r.inPipeline(s, io)
	r.pipeline = outer
}

// inPipeline walks a statement as part of the current pipeline.
func (r *reader) inPipeline(s *syntax.Stmt, io streams) {
	r.noteJob(s)
	start := r.position
	r.chain(s, io)
	if s.Background || s.Coprocess {
		r.position = start
	}
}

// chain walks a statement by its left spine, so that length costs no stack.
func (r *reader) chain(s *syntax.Stmt, io streams) {
	rest := make([]link, 0, 4) // most chains are this short, and then cost no allocation
	for {
		for i := range s.Comments {
			r.comment(&s.Comments[i])
		}
		chain, ok := s.Cmd.(*syntax.BinaryCmd)
		if !ok {
			break
		}
		io, _ = r.redirects(s, io)
		right := io
		if isPipe(chain.Op) {
			io.out = r.node()
			io.printed = &spool{}
			right.in = io.out
			right.piped = io.printed
		}
		rest = append(rest, link{op: chain.Op, stmt: chain.Y, io: right})
		s = chain.X
	}
	way := route{start: r.position, before: r.dir, last: s}
	r.stage(s, io)
	way.sure = r.scope
	for _, next := range slices.Backward(rest) {
		r.nested(func() { r.step(&way, next) })
	}
	way.finish(&r.position)
	r.doubt(way.sure)
}

// A route follows the directory along one chain.
type route struct {
	start  position
	last   *syntax.Stmt // the statement just walked, or nil if it may not have run
	before Dir          // where it started

	mayStop bool // a failure may have cut the chain short,
	stopped Dir  // and left the shell here
	assumed bool // a cd may have cut it short
	fresh   bool // and kept the shell out of a fresh folder

	sure *scope // after the part that always runs
}

func (r *reader) step(way *route, next link) {
	switch {
	case isPipe(next.op):
		r.position = way.start
		r.inPipeline(next.stmt, next.io)
		if r.moves != way.start.moves {
			r.loseDir() // zsh runs the last command of a pipe in the shell itself, and bash does not
		}
		r.doubt(way.start.scope)
		way.sure = r.scope
		way.last = nil
	case next.op == syntax.AndStmt:
		way.succeed(&r.position)
		way.before = r.dir
		r.statement(next.stmt, next.io)
		way.last = next.stmt
	default:
		r.fallback(way, next)
		way.last = nil
	}
}

// succeed notes that the chain goes on only if its last statement succeeded.
func (w *route) succeed(at *position) {
	switch {
	case calls(w.last, "cd") || calls(w.last, "pushd"):
		w.assumed = true
		if at.freshMove == at.moves && at.moves > 0 && !at.dir.Fresh {
			at.dir.Fresh = true
			w.fresh = true
		}
		at.dir.Assumed = w.before.Assumed && !at.dir.Unknown
	case w.mayStop:
		w.stopped = w.stopped.either(at.dir)
	default:
		w.mayStop = true
		w.stopped = at.dir
	}
}

// finish sets the directory for what follows the chain, wherever it stopped.
func (w *route) finish(at *position) {
	if w.mayStop {
		at.dir = at.dir.either(w.stopped)
	}
	if w.fresh {
		at.dir = at.dir.lost()
	}
	if w.assumed && !at.dir.Unknown {
		at.dir.Assumed = true
	}
}

// fallback walks the statement after ||.
func (r *reader) fallback(way *route, next link) {
	way.succeed(&r.position)
	succeeded := r.position
	r.doubt(way.sure)
	if r.moves != way.start.moves {
		r.loseDir()
	}
	r.statement(next.stmt, next.io)
	if exits(next.stmt) {
		r.position = succeeded
		*way = route{start: r.position, sure: r.scope}
		return
	}
	r.dir = r.dir.either(succeeded.dir)
	r.doubt(way.sure)
}

// calls reports whether s is a plain call of a command, whose status is that of s.
func calls(s *syntax.Stmt, name string) bool {
	return s != nil && !s.Negated && !s.Background && commandName(s) == name
}

// commandName is empty unless s is a simple command with a literal name.
func commandName(s *syntax.Stmt) string {
	call, ok := s.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return ""
	}
	return call.Args[0].Lit()
}

// exits is true of exit, and of a block that ends with it.
func exits(s *syntax.Stmt) bool {
	if block, ok := s.Cmd.(*syntax.Block); ok && len(block.Stmts) > 0 {
		s = block.Stmts[len(block.Stmts)-1]
	}
	return calls(s, "exit")
}
