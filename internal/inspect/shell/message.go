package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// messageOf returns the here-document of a word that is exactly "$(cat <<'END' … END)", or nil.
func messageOf(word *syntax.Word) *syntax.Redirect {
	quoted, ok := only[*syntax.DblQuoted](word.Parts)
	if !ok || quoted.Dollar {
		return nil
	}
	inner, ok := only[*syntax.CmdSubst](quoted.Parts)
	if !ok || inner.Backquotes || inner.TempFile || inner.ReplyVar || len(inner.Stmts) != 1 || len(inner.Last) > 0 {
		return nil
	}
	s := inner.Stmts[0]
	call, ok := s.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) != 1 || call.Args[0].Lit() != "cat" || len(call.Assigns)+len(s.Comments) > 0 || s.Background || s.Negated || len(s.Redirs) != 1 {
		return nil
	}
	if document := s.Redirs[0]; document.Op == syntax.Hdoc && document.N == nil && document.Hdoc != nil {
		return document
	}
	return nil
}

func only[T syntax.WordPart](parts []syntax.WordPart) (part T, ok bool) {
	if len(parts) == 1 {
		part, ok = parts[0].(T)
	}
	return part, ok
}

// plainMessage reports whether a word is a here-document with a quoted delimiter, which every shell ends at the same place.
// The bash of macOS looks for the closing parenthesis as if the document were code, so none may be there for it to find.
func plainMessage(word *syntax.Word, source string) bool {
	document := messageOf(word)
	if document == nil || int(word.End().Offset()) > len(source) {
		return false
	}
	spelt := source[document.Word.Pos().Offset():document.Word.End().Offset()]
	delimiter := strings.Trim(spelt, `'"`)
	isQuoted := spelt == `'`+delimiter+`'` || spelt == `"`+delimiter+`"`
	body := document.Hdoc.Lit()
	mayEndEarly := strings.Contains("\n"+body, "\n"+delimiter)
	return isQuoted && isName(delimiter) && !mayEndEarly && closesOnlyItsOwn(body) && !strings.Contains(source[word.End().Offset():], ")")
}

// closesOnlyItsOwn reports whether each ) in a text has a ( that no quote, backslash or comment could hide without it.
func closesOnlyItsOwn(text string) bool {
	open := 0
	for line := range strings.Lines(text) {
		openBeforeComment := -1
		for _, r := range line {
			switch {
			case r == '(':
				open++
			case r == ')' && open == 0:
				return false
			case r == ')':
				open--
			case r == '#' && openBeforeComment < 0:
				openBeforeComment = open
			case strings.ContainsRune("'\"`", r):
				open = 0
			}
		}
		if openBeforeComment >= 0 {
			open = min(open, openBeforeComment)
		}
	}
	return !strings.Contains(text, `\(`)
}
