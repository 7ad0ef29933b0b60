package shell

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// quoting says what a backslash means.
type quoting int

const (
	unquoted quoting = iota
	doubleQuoted
	document
	verbatim
)

func (q quoting) escapes(c byte) bool {
	switch q {
	case unquoted:
		return true
	case doubleQuoted:
		return strings.IndexByte("$`\\\n\"", c) >= 0
	case document:
		return strings.IndexByte("$`\\\n", c) >= 0
	default:
		return false
	}
}

func documentQuoting(delimiter *syntax.Word) quoting {
	if name := delimiter.Lit(); name == "" || strings.Contains(name, `\`) {
		return verbatim
	}
	return document
}

// word removes the quotes from w and follows the code inside it.
func (r *reader) word(w *syntax.Word, io streams, q quoting) Word {
	out := r.unquote(w, io, q)
	if q == unquoted {
		out.tree = w
		out.scope = r.scope
	}
	return out
}

func (r *reader) unquote(w *syntax.Word, io streams, q quoting) Word {
	out := Word{Home: q == unquoted && startsAtHome(w)}
	if len(w.Parts) == 1 {
		switch part := w.Parts[0].(type) {
		case *syntax.Lit:
			if !strings.Contains(part.Value, `\`) {
				return Word{Text: r.literal(part.ValuePos, 0, part.Value), Expands: q == unquoted && expands(part.Value), Home: out.Home}
			}
		case *syntax.SglQuoted:
			if !part.Dollar {
				return Word{Text: r.literal(part.Left, 1, part.Value)}
			}
		}
	}
	room := min(w.End().Offset()-w.Pos().Offset(), 64) // a long word may be one expansion, which takes one byte
	b := builder{bytes: make([]byte, 0, room), origins: make([]origin, 0, room)}
	isHome := q == unquoted && startsWithHomeVariable(w.Parts) && !r.mentions("HOME")
	out.Expands = r.parts(&b, w.Parts, io, q)
	if isHome && (len(b.bytes) == 1 || b.bytes[1] == '/') {
		delete(r.variables, "HOME") // it still has the value that ~ stands for
		b.bytes[0] = '~'
		b.origins[0] = origin{}
		out.Home = true
	}
	out.Text = b.text()
	return out
}

func startsAtHome(w *syntax.Word) bool {
	if len(w.Parts) == 0 {
		return false
	}
	first, ok := w.Parts[0].(*syntax.Lit)
	return ok && (strings.HasPrefix(first.Value, "~/") || first.Value == "~" && len(w.Parts) == 1)
}

// startsWithHomeVariable is true of $HOME and ${HOME}, in quotes or not.
func startsWithHomeVariable(parts []syntax.WordPart) bool {
	if len(parts) == 0 {
		return false
	}
	switch first := parts[0].(type) {
	case *syntax.DblQuoted:
		return startsWithHomeVariable(first.Parts)
	case *syntax.ParamExp:
		length := int(first.End().Offset() - first.Pos().Offset())
		return first.Param != nil && first.Param.Value == "HOME" && (first.Short || length == len("${HOME}"))
	}
	return false
}

// expands runs on every word, where a plain loop is several times quicker than strings.ContainsAny.
func expands(literal string) bool {
	for i := range len(literal) {
		switch literal[i] {
		case '*', '?', '{':
			return true
		}
	}
	return false
}

func (r *reader) parts(b *builder, parts []syntax.WordPart, io streams, q quoting) (expanding bool) {
	hole := origin{start: quotedHole}
	if q == unquoted {
		hole.start = splitHole
	}
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			expanding = expanding || q == unquoted && expands(part.Value)
			unescape(b, r.literal(part.ValuePos, 0, part.Value), q)
		case *syntax.SglQuoted:
			if part.Dollar {
				unescapeC(b, r.literal(part.Left, 2, part.Value))
			} else {
				b.add(r.literal(part.Left, 1, part.Value))
			}
		case *syntax.DblQuoted:
			r.parts(b, part.Parts, io, doubleQuoted)
		default:
			hole.end = int32(r.expansion(part, io))
			b.put(Hole, hole)
		}
	}
	return expanding
}

// expansion follows one expansion and returns the Node that holds its value.
func (r *reader) expansion(part syntax.WordPart, io streams) Node {
	value := r.node()
	r.nested(func() {
		if p, ok := part.(*syntax.ParamExp); ok && p.Param != nil {
			variable := r.variable(p.Param.Value)
			r.link(variable, value)
			if p.Exp != nil && (p.Exp.Op == syntax.AssignUnset || p.Exp.Op == syntax.AssignUnsetOrNull) {
				r.forget(p.Param.Value)
			}
			if p.Excl {
				r.link(Anything, value)
			}
			if p.Exp != nil && p.Exp.Word != nil && p.Index == nil {
				fallback := r.word(p.Exp.Word, io, unquoted)
				r.feed(&fallback, variable)
				r.Assigns = append(r.Assigns, Assign{Name: p.Param.Value, Value: fallback})
				return
			}
		}
		walk := func() { r.walk(part, streams{in: io.in, out: value}, value) }
		if inline, ok := part.(*syntax.CmdSubst); ok && (inline.TempFile || inline.ReplyVar) {
			r.branches(walk) // ${ …; } runs in the shell itself
			return
		}
		if _, isSum := part.(*syntax.ArithmExp); isSum {
			walk() // it may assign
			return
		}
		r.subshell(walk)
	})
	return value
}

// literal finds a value from the parser in the source. The parser drops line
// continuations, and backslashes inside backquotes, so the value is a
// subsequence of the source from its position on.
func (r *reader) literal(pos syntax.Pos, opening int, value string) Text {
	at := min(int(pos.Offset())+opening, len(r.parsed))
	if strings.HasPrefix(r.parsed[at:], value) {
		return r.source.slice(at, at+len(value))
	}
	// Inside backquotes the position can lie past a backslash of the value.
	for range len(value) - len(strings.TrimLeft(value, `\`)) {
		if at > 0 && r.parsed[at-1] == '\\' {
			at--
		}
	}
	var b builder
	for i := range len(value) {
		skip := strings.IndexByte(r.parsed[at:], value[i])
		if skip < 0 || strings.Trim(r.parsed[at:at+skip], "\\\n\t'") != "" {
			r.lost = true
			return Text{}
		}
		at += skip + 1
		b.put(r.source.S[at-1], r.source.origin(at-1))
	}
	return b.text()
}

func unescape(b *builder, t Text, q quoting) {
	for i := 0; i < len(t.S); i++ {
		if t.S[i] != '\\' || i+1 == len(t.S) || !q.escapes(t.S[i+1]) {
			b.put(t.S[i], t.origin(i))
			continue
		}
		i++
		if t.S[i] != '\n' {
			b.escape(t.S[i], t, i-1, i+1)
		}
	}
}

// unescapeC decodes the inside of $'…'.
func unescapeC(b *builder, t Text) {
	for i := 0; i < len(t.S); {
		if t.S[i] != '\\' {
			b.put(t.S[i], t.origin(i))
			i++
			continue
		}
		r, wide, rest, err := strconv.UnquoteChar(t.S[i:], '\'')
		end := len(t.S) - len(rest)
		switch {
		case strings.HasPrefix(t.S[i:], `\e`), strings.HasPrefix(t.S[i:], `\E`):
			r, end = 0x1B, i+2
		case strings.HasPrefix(t.S[i:], `\"`):
			r, end = '"', i+2
		case err != nil:
			r, end = '\\', i+1
		case !wide && r >= utf8.RuneSelf:
			r = utf8.RuneError
		}
		for _, c := range []byte(string(r)) {
			b.escape(c, t, i, end)
		}
		i = end
	}
}
