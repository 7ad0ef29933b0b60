package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// jobs follows what the code being walked starts in the background.
type jobs struct {
	enclosing string // the function being defined, if any
	started   int
	waits     int
}

func truncates(rd *syntax.Redirect) bool {
	return rd.Op == syntax.RdrOut || rd.Op == syntax.RdrClob || rd.Op == syntax.RdrAll
}

// empties reports whether a redirect of s truncates its file and puts nothing there.
func empties(s *syntax.Stmt, rd *syntax.Redirect) bool {
	ofOutput := rd.N == nil || rd.N.Value == "1"
	return truncates(rd) && ofOutput && printsNothing(s.Cmd)
}

// printsNothing takes the lone line break of a bare echo for nothing.
func printsNothing(cmd syntax.Command) bool {
	call, ok := cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return cmd == nil
	}
	args := call.Args[1:]
	switch call.Args[0].Lit() {
	case ":", "true", "false":
		return true
	case "cat":
		return len(args) == 1 && args[0].Lit() == "/dev/null"
	case "echo", "printf":
		return !slices.ContainsFunc(args, isPrinted)
	default:
		return false
	}
}

func isPrinted(w *syntax.Word) bool {
	if len(w.Parts) != 1 {
		return true
	}
	switch part := w.Parts[0].(type) {
	case *syntax.SglQuoted:
		return part.Value != ""
	case *syntax.DblQuoted:
		return len(part.Parts) > 0
	default:
		return w.Lit() != "-n"
	}
}

// noteJob counts the background jobs, and looks for a function that starts copies of itself.
func (r *reader) noteJob(s *syntax.Stmt) {
	if s.Background {
		r.jobs.started++
	}
	if commandName(s) == "wait" {
		r.jobs.waits++
	}
	self := r.jobs.enclosing
	if self == "" {
		return
	}
	pipe, isChain := s.Cmd.(*syntax.BinaryCmd)
	pipesToItself := isChain && isPipe(pipe.Op) && commandName(pipe.X) == self && commandName(pipe.Y) == self
	if pipesToItself || s.Background && commandName(s) == self {
		r.Multiplies = true
	}
}

// loop walks a while or an until, and looks for one that starts jobs without end.
func (r *reader) loop(clause *syntax.WhileClause, walk func()) {
	before := r.jobs
	r.branches(walk)
	if isEndless(clause) && r.jobs.started > before.started && r.jobs.waits == before.waits {
		r.Multiplies = true
	}
}

func isEndless(clause *syntax.WhileClause) bool {
	if len(clause.Cond) != 1 {
		return false
	}
	if clause.Until {
		return calls(clause.Cond[0], "false")
	}
	return calls(clause.Cond[0], "true") || calls(clause.Cond[0], ":")
}
