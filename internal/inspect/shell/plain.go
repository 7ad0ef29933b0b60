package shell

import (
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"approvalbot/internal/inspect/programs"
)

// isPlain reports whether code is only simple commands of literal words, in pipes, lists and
// subshells, which bash and zsh read alike; with harmless variables, an echo of $?,
// and a commit's message from a here-document. It is an allow-list of syntax.
func isPlain(file *syntax.File, source string) bool {
	isOdd := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	splitsWord := strings.Count(source, "\\\n") != strings.Count(source, " \\\n")
	return !splitsWord && !strings.ContainsFunc(source, isOdd) && plainComments(file.Last) && plainList(file.Stmts, source)
}

func plainList(list []*syntax.Stmt, source string) bool {
	pending := append([]*syntax.Stmt(nil), list...)
	for len(pending) > 0 {
		s := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if s.Background || s.Coprocess || s.Disown || s.Negated || !plainComments(s.Comments) || !plainRedirects(s.Redirs) {
			return false
		}
		switch cmd := s.Cmd.(type) {
		case *syntax.BinaryCmd:
			pending = append(pending, cmd.X, cmd.Y)
		case *syntax.Subshell:
			if !plainComments(cmd.Last) {
				return false
			}
			pending = append(pending, cmd.Stmts...)
		case *syntax.TimeClause:
			if cmd.PosixFormat || cmd.Stmt == nil || !timesAlike(cmd.Stmt) {
				return false
			}
			pending = append(pending, cmd.Stmt)
		case *syntax.CallExpr:
			if !plainCall(cmd, source) || splitsInSh(cmd, s.Redirs) {
				return false
			}
		default:
			return false
		}
	}
	return true
}

// plainComments is true of comments that fill a line and cannot be taken to go on in the next.
func plainComments(comments []syntax.Comment) bool {
	for _, c := range comments {
		if c.Hash.Col() != 1 || strings.Contains(c.Text, `\`) {
			return false
		}
	}
	return true
}

// plainRedirects is true of redirects that only join or discard the standard streams.
func plainRedirects(redirects []*syntax.Redirect) bool {
	for _, rd := range redirects {
		target := rd.Word.Lit()
		standard := rd.N == nil || rd.N.Value == "1" || rd.N.Value == "2"
		joins := rd.Op == syntax.DplOut && (target == "1" || target == "2")
		discards := target == "/dev/null" && (rd.Op == syntax.RdrOut || rd.Op == syntax.RdrAll || rd.Op == syntax.RdrIn)
		if !standard || !joins && !discards {
			return false
		}
	}
	return true
}

// splitsInSh is true where a word follows &>. A plain sh ends the command at the &, and runs that word.
func splitsInSh(call *syntax.CallExpr, redirects []*syntax.Redirect) bool {
	return slices.ContainsFunc(redirects, func(rd *syntax.Redirect) bool {
		return rd.Op == syntax.RdrAll && call.End().After(rd.Pos())
	})
}

func plainCall(call *syntax.CallExpr, source string) bool {
	for i, word := range call.Args {
		isMessage := i > 2 && call.Args[0].Lit() == "git" && programs.AnyMatches([]string{call.Args[i-1].Lit()}, "-m", "-am", "-qm", "-sm", "--message")
		isEchoed := i > 0 && call.Args[0].Lit() == "echo"
		isPlain := plainParts(word.Parts, source, unquoted) || isMessage && plainMessage(word, source) || isEchoed && endsInStatus(word.Parts, source, unquoted)
		if !isPlain {
			return false
		}
	}
	return !slices.ContainsFunc(call.Assigns, func(a *syntax.Assign) bool {
		isSimple := len(call.Args) > 0 && !a.Append && a.Index == nil && a.Value != nil && a.Value.Lit() != ""
		return !isSimple || !programs.IsHarmlessSetting(a.Name.Value+"="+a.Value.Lit())
	})
}

// endsInStatus is true of plain text and then $?. With text after it, zsh could read a subscript.
func endsInStatus(parts []syntax.WordPart, source string, q quoting) bool {
	if quoted, ok := only[*syntax.DblQuoted](parts); ok && !quoted.Dollar && len(quoted.Parts) > 0 {
		return endsInStatus(quoted.Parts, source, doubleQuoted)
	}
	last, ok := parts[len(parts)-1].(*syntax.ParamExp)
	return ok && last.Short && last.Param.Value == "?" && plainParts(parts[:len(parts)-1], source, q)
}

// timesAlike is false of a command that time runs in the shell itself in bash, and apart from it in sh.
func timesAlike(s *syntax.Stmt) bool {
	switch cmd := s.Cmd.(type) {
	case *syntax.CallExpr:
		return len(cmd.Args) > 0 && cmd.Args[0].Lit() != "cd" && cmd.Args[0].Lit() != "" && !strings.ContainsAny(cmd.Args[0].Lit(), `\-`)
	case *syntax.BinaryCmd:
		return timesAlike(cmd.X)
	}
	return true
}

func plainParts(parts []syntax.WordPart, source string, q quoting) bool {
	for _, part := range parts {
		plain := false
		switch part := part.(type) {
		case *syntax.Lit:
			plain = plainLiteral(source, int(part.Pos().Offset()), int(part.End().Offset()), q)
		case *syntax.SglQuoted:
			plain = !part.Dollar
		case *syntax.DblQuoted:
			plain = !part.Dollar && plainParts(part.Parts, source, doubleQuoted)
		}
		if !plain {
			return false
		}
	}
	return true
}

// plainLiteral looks in source[start:end] for what a shell may expand although Word.Expands
// does not say so: brackets, zsh's $=name, and its extended globs.
func plainLiteral(source string, start, end int, q quoting) bool {
	for i := start; i < min(end, len(source)); i++ {
		switch c := source[i]; {
		case c == '\\':
			i++
		case c == '$':
			if next := source[i+1:]; next != "" && !strings.ContainsAny(next[:1], " \n\"|)/\\") {
				return false
			}
		case q != unquoted:
		case c == '[', c == '#', c == '^' && (i == start || source[i-1] == '/'):
			return false
		}
	}
	return true
}
