package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// PlainWords is Split, but also returns nil for what only some shells expand.
func PlainWords(command string) []string {
	if file, _, err := parse(command); err != nil || !isPlain(file, command) {
		return nil
	}
	return Split(command)
}

// Split returns the arguments of a command that is nothing but literal words.
// For any other text it returns nil.
func Split(command string) []string {
	file, parsed, err := parse(command)
	if err != nil || len(file.Stmts) != 1 {
		return nil
	}
	call, ok := file.Stmts[0].Cmd.(*syntax.CallExpr)
	if !ok {
		return nil
	}
	r := reader{Script: &Script{}, current: current{source: Text{S: command}, parsed: parsed}}
	var args []string
	at := 0
	for _, arg := range call.Args {
		word := r.word(arg, streams{}, unquoted)
		literal := !r.lost && !word.IsComputed() && !word.Home
		before := command[at:arg.Pos().Offset()]
		if !literal || strings.Trim(before, " ") != "" {
			return nil
		}
		args = append(args, word.S)
		at = int(arg.End().Offset())
	}
	if at != len(command) {
		return nil
	}
	return args
}
