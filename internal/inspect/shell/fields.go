package shell

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

const (
	maxFields       = 4096
	maxBraces       = 16
	maxSteps        = 1 << 20 // bytes written and scopes passed, for one word
	maxStepsToEnter = 1 << 11 // the same for a cd, which Read pays for
)

// A Field is one of the arguments that a word becomes, before any glob is matched.
type Field struct {
	Text string // with quotes removed and variables put in
	// Glob is set if it holds an unquoted *, ? or [. It is then Text as a shell pattern, with a backslash before each quoted special byte.
	Glob string
	Home bool // it starts with a ~ that stands for the user's home
	// Fresh is set if it is what mktemp has just made, or a path under that with no "..". Text then means nothing.
	Fresh bool
}

// Fields returns what w becomes after braces, variables and splitting. It reports false if the text does not show that.
// For a command such as rm, a loop's variable gives the fields of all its turns.
func (s *Script) Fields(w Word) (fields []Field, known bool) {
	if !w.IsComputed() && !strings.ContainsAny(w.S, "[~") && w.S != "" {
		return []Field{{Text: w.S}}, true
	}
	e := expander{Script: s, budget: maxSteps}
	for _, found := range e.fields(w) {
		fields = append(fields, found.field())
	}
	return fields, !e.failed
}

// A root is a folder at the start of a value, whose path the text does not show.
type root int

const (
	noRoot root = iota
	homeRoot
	hereRoot
	tempRoot
	unsureTempRoot // $TMPDIR, which may be empty
	freshFolder
	freshFile
)

// A value is a field in the making.
type value struct {
	root    root
	text    string // after the root
	pattern string
	isGlob  bool
	varies  bool // a star in it stands for a time or a process's number
	exists  bool // even if it is empty
}

func (v value) field() Field {
	start := map[root]string{homeRoot: "~", hereRoot: ".", tempRoot: "/tmp", unsureTempRoot: "/tmp"}[v.root]
	field := Field{Text: start + v.text, Home: v.root == homeRoot, Fresh: v.root == freshFolder || v.root == freshFile}
	if v.isGlob && !field.Fresh {
		field.Glob = start + v.pattern
	}
	return field
}

// isSound reports whether v's field names what v does.
func (v value) isSound() bool {
	field := v.field()
	goesUp := strings.Contains(v.text, "..")
	isBelow := strings.HasPrefix(v.text, "/")
	switch {
	case field.Fresh:
		return !goesUp && !strings.Contains(v.text, "/.*/")
	case v.varies && (goesUp || !strings.HasPrefix(field.Text, "/tmp/")):
		return false
	case v.root == tempRoot, v.root == unsureTempRoot:
		mayMatchAtTop := v.root == unsureTempRoot && v.isGlob && !v.varies
		return isBelow && strings.Trim(v.text, "/") != "" && !goesUp && !mayMatchAtTop
	case v.root == hereRoot:
		return isBelow && strings.Trim(v.text, "/") != "" // programs refuse "." where they take its full path
	default:
		return v.root == noRoot || isBelow || v.text == ""
	}
}

// An expander works out the fields of one word.
type expander struct {
	*Script
	budget int
	failed bool
	used   Word

	loop  *scope // whose variable the word holds
	items []value
	turn  int
}

func (e *expander) spend(steps int) bool {
	e.budget -= steps
	e.require(e.budget >= 0)
	return !e.failed
}

func (e *expander) require(holds bool) { e.failed = e.failed || !holds }

func (e *expander) fields(w Word) []value {
	e.used = w
	e.require(w.tree != nil && e.isUntouched(everything, w.scope))
	var all []value
	for ; !e.failed && e.turn < max(1, len(e.items)); e.turn++ {
		all = append(all, e.split(w.tree, w.scope)...)
		e.require(len(all) <= maxFields && (len(e.items) <= 1 || w.oneOfMany))
	}
	for _, v := range all {
		e.require(v.isSound() && (!v.isGlob || e.isUntouched("GLOBIGNORE", w.scope)))
	}
	if e.failed {
		return nil
	}
	return all
}

// split expands a word as an argument.
func (e *expander) split(word *syntax.Word, at *scope) []value {
	var all []value
	for _, parts := range e.braces(word, at) {
		out := output{expander: e, at: at}
		out.word(parts, false)
		out.end()
		all = append(all, out.done...)
	}
	return all
}

// braces returns the words that a word's braces make of it.
func (e *expander) braces(word *syntax.Word, at *scope) (words [][]syntax.WordPart) {
	typed := unquotedText(word)
	if !strings.Contains(typed, "{") || !strings.Contains(typed, ",") && !strings.Contains(typed, "..") {
		return [][]syntax.WordPart{word.Parts}
	}
	e.require(strings.Count(typed, "{") <= maxBraces && !strings.Contains(typed, "$") && at.expandsBraces())
	if e.failed {
		return nil
	}
	marked := *word
	syntax.SplitBraces(&marked)
	for next, err := range expand.BracesSeq(nil, &marked) {
		e.require(err == nil && len(words) < maxFields)
		if e.failed || !e.spend(len(next.Parts)) {
			return nil
		}
		// Bash has rules of its own for braces that are left over.
		e.require(!strings.ContainsAny(unquotedText(next), "{`") || !strings.Contains(typed, ",") && len(words) == 0)
		words = append(words, joinLiterals(next.Parts))
	}
	return words
}

func unquotedText(word *syntax.Word) string {
	var text strings.Builder
	for _, part := range word.Parts {
		if literal, ok := part.(*syntax.Lit); ok {
			text.WriteString(literal.Value)
		}
	}
	return text.String()
}

func joinLiterals(parts []syntax.WordPart) (joined []syntax.WordPart) {
	for _, part := range parts {
		literal, isLiteral := part.(*syntax.Lit)
		if isLiteral && literal.Value == "" {
			continue
		}
		if isLiteral && len(joined) > 0 {
			if last, ok := joined[len(joined)-1].(*syntax.Lit); ok {
				joined[len(joined)-1] = &syntax.Lit{Value: last.Value + literal.Value}
				continue
			}
		}
		joined = append(joined, part)
	}
	return joined
}

// An output collects the fields of a word that has no braces left.
type output struct {
	*expander
	at      *scope
	done    []value
	last    value
	matched bool // last ends with what a loop's glob matched
}

func (o *output) end() {
	if o.last.exists {
		o.done = append(o.done, o.last)
	}
	o.last = value{}
}

// write adds text, in which a glob counts unless it is quoted.
func (o *output) write(text string, quoted bool) {
	o.require(!strings.Contains(text, "\x01") && (!o.matched || text == "" || text[0] == '/')) // see neutral
	if !o.spend(len(text) + len(o.last.text)) {
		return
	}
	var pattern strings.Builder
	for i := range len(text) {
		inBrackets := strings.IndexByte("!^-", text[i]) >= 0 && strings.Contains(o.last.pattern, "[")
		if quoted && (strings.IndexByte(`*?[]\`, text[i]) >= 0 || inBrackets) {
			pattern.WriteByte('\\')
		}
		pattern.WriteByte(text[i])
	}
	o.last.text += text
	o.last.pattern += pattern.String()
	o.last.isGlob = o.last.isGlob || !quoted && strings.ContainsAny(text, "*?[")
	o.last.exists = o.last.exists || quoted || text != ""
	o.matched = o.matched && text == ""
}

// word adds an argument, or else the value of an assignment, which is neither split nor matched.
func (o *output) word(parts []syntax.WordPart, isAssigned bool) {
	for i, part := range parts {
		literal, ok := part.(*syntax.Lit)
		if !ok {
			o.part(part, isAssigned)
			continue
		}
		text := literal.Value
		o.require(!strings.Contains(text, "=~") && !strings.Contains(text, ":~"))
		if i == 0 && strings.HasPrefix(text, "~") {
			o.require(startsAtHome(&syntax.Word{Parts: parts}))
			o.insert(o.variable("HOME", o.at), true)
			text = text[1:]
		} else if i > 0 && text != "" {
			name, follows := parts[i-1].(*syntax.ParamExp)
			o.require(!follows || !name.Short || !isName(name.Param.Value+text[:1])) // $a{b,c} is $ab $ac
		}
		for text != "" && !o.failed {
			plain, rest, escapes := strings.Cut(text, `\`)
			o.write(plain, isAssigned)
			o.require(!escapes || rest != "")
			if rest != "" && rest[0] != '\n' {
				o.write(rest[:1], true)
			}
			text = rest[min(1, len(rest)):]
		}
	}
}

func (o *output) part(part syntax.WordPart, quoted bool) {
	switch part := part.(type) {
	case *syntax.Lit:
		var b builder
		unescape(&b, Text{S: part.Value}, doubleQuoted)
		o.write(string(b.bytes), true)
	case *syntax.SglQuoted:
		o.require(!part.Dollar || !strings.Contains(part.Value, `\`))
		o.write(part.Value, true)
	case *syntax.DblQuoted:
		o.write("", true)
		for _, inner := range part.Parts {
			o.part(inner, true)
		}
	case *syntax.ParamExp:
		o.insert(o.parameter(part, o.at), quoted)
	case *syntax.CmdSubst:
		o.insert(o.substitution(part, o.at), quoted)
	default:
		o.failed = true
	}
}

// insert adds the value of an expansion.
func (o *output) insert(v value, quoted bool) {
	o.require(quoted || o.isUntouched("IFS", o.at))
	isFirst := o.last.root == noRoot && o.last.text == ""
	if v.root != noRoot {
		o.require(isFirst)
		o.last.root = v.root
		o.last.exists = true
	}
	switch {
	case v.varies:
		o.require(quoted || !strings.ContainsAny(v.text, " \t\n"))
		o.write(v.text, false)
		o.last.varies = true
	case v.isGlob: // the names that it matched may hold blanks
		o.require(quoted && isFirst)
		o.last = v
		o.matched = true
	case quoted:
		o.write(v.text, true)
	default:
		o.require(!strings.Contains(v.text, `\`))
		for i, piece := range strings.Split(strings.NewReplacer("\t", " ", "\n", " ").Replace(v.text), " ") {
			if i > 0 {
				o.end()
			}
			o.write(piece, false)
		}
	}
}
