package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// ownVariables are those to which bash or zsh gives values, whatever a script assigns.
var ownVariables = strings.Fields(`_ REPLY OPTARG OPTIND MAPFILE OLDPWD DIRSTACK SECONDS LINENO UID EUID PPID GROUPS
	FUNCNAME PIPESTATUS SHELLOPTS SHLVL HISTCMD SRANDOM EPOCHSECONDS EPOCHREALTIME`)

var varying = value{text: "*", varies: true}

func (e *expander) unknown() value {
	e.failed = true
	return value{}
}

// parameter knows $a and ${a}, and ${a:-b} and ${a:?} where a is not empty.
func (e *expander) parameter(p *syntax.ParamExp, at *scope) value {
	if p.Param == nil || p.Excl || p.Length || p.Index != nil || p.Slice != nil || p.Repl != nil {
		return e.unknown()
	}
	v := e.variable(p.Param.Value, at)
	if p.Exp == nil {
		return v
	}
	isRequired := p.Exp.Op == syntax.ErrorUnsetOrNull
	e.require(isRequired || p.Exp.Op == syntax.DefaultUnsetOrNull || p.Exp.Op == syntax.DefaultUnset || p.Exp.Op == syntax.ErrorUnset)
	e.require(v.root != noRoot || v.text != "")
	if v.root == unsureTempRoot && v.text == "" {
		e.require(isRequired || p.Exp.Word != nil && strings.TrimSuffix(p.Exp.Word.Lit(), "/") == "/tmp")
		v.root = tempRoot
	}
	return v
}

func (e *expander) variable(name string, at *scope) value {
	switch {
	case name == "$", name == "RANDOM":
		return varying
	case name == "PWD":
		e.require(e.spend(len(e.Assigns)) && !slices.ContainsFunc(e.Assigns, func(a Assign) bool { return a.Name == name }))
		return e.here(at)
	case slices.Contains(ownVariables, name), strings.HasPrefix(name, "BASH"), !isName(name):
		return e.unknown()
	}
	set, sure := e.lookup(name, at)
	switch {
	case !sure:
		return e.unknown()
	case set == nil && name == "HOME":
		return value{root: homeRoot}
	case set == nil && name == "TMPDIR":
		return value{root: unsureTempRoot}
	case set == nil:
		return e.unknown()
	case set.event == iterated:
		return e.item(set)
	}
	out := output{expander: e, at: set.from}
	out.word(set.words[0].Parts, true)
	return out.last
}

// here is the directory at a scope, if the word is used in the same one.
func (e *expander) here(at *scope) value {
	e.requireStayed(at)
	return value{root: hereRoot}
}

func (e *expander) requireStayed(since *scope) {
	moved, sure := e.find("PWD", e.used.scope, since)
	e.require(sure && moved == nil && !e.used.leftBehind)
	e.require(e.used.scope == since || e.spend(len(e.fickle)) && !slices.Contains(e.fickle, "PWD"))
}

// item is the value of a loop's variable in this turn. A word may depend on one loop only.
func (e *expander) item(loop *scope) value {
	if e.loop == nil {
		e.loop = loop
		for _, word := range loop.words {
			e.items = append(e.items, e.split(word, loop.from)...)
		}
	}
	if e.loop != loop || e.turn >= len(e.items) {
		return e.unknown()
	}
	item := e.items[e.turn]
	e.require(!strings.HasPrefix(item.text, "-")) // as an option, it would apply to the other turns
	if item.isGlob {
		e.requireStayed(loop.from)
	}
	return item
}

// substitution knows what pwd, mktemp and date print.
func (e *expander) substitution(code *syntax.CmdSubst, at *scope) value {
	if len(code.Stmts) != 1 || len(code.Stmts[0].Redirs) > 0 {
		return e.unknown()
	}
	name := commandName(code.Stmts[0])
	if name == "" || slices.Contains(e.Defined, name) {
		return e.unknown()
	}
	var args []string
	for _, arg := range code.Stmts[0].Cmd.(*syntax.CallExpr).Args[1:] {
		for _, v := range e.split(arg, at) {
			args = append(args, v.field().Text)
		}
	}
	switch {
	case name == "pwd" && len(args) == 0:
		return e.here(at)
	case name == "date" && len(args) == 1 && strings.HasPrefix(args[0], "+") && strings.Trim(args[0], "+%sNYymdHMSFT-_") == "":
		return varying
	case name == "mktemp":
		return e.made(args)
	}
	return e.unknown()
}

// made is what mktemp prints, given arguments with which it can be trusted to succeed.
func (e *expander) made(args []string) value {
	made := value{root: freshFile}
	for i, arg := range args {
		switch {
		case slices.Contains([]string{"-d", "--directory", "-dt", "-td", "-dq", "-qd"}, arg):
			made.root = freshFolder
		case arg == "-t", arg == "-q", arg == "-p", arg == "--tmpdir", strings.HasPrefix(arg, "--suffix="):
		case i > 0 && args[i-1] == "-p":
			e.require(arg == "/tmp" || arg == "/var/tmp" || arg == ".")
		default:
			template := strings.TrimPrefix(strings.TrimPrefix(arg, "/tmp/"), "./")
			e.require(strings.Contains(template, "XXX") && !strings.Contains(template, "/") && template[0] != '-')
		}
	}
	return made
}
