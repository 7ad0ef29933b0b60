// Package shellquote writes arguments as a command line in which each one stays
// a single literal word.
package shellquote

import (
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

const plainCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,@%="

// Join returns args for a POSIX shell, with quotes only where they are needed.
func Join(args ...string) string { return line(args, whereNeeded) }

// Visible returns args for bash and for a reader. It is Join, with line breaks
// and bytes that are no text spelled out.
func Visible(args ...string) string { return line(args, spelledOut) }

// Portable returns args for a login shell that may be POSIX or fish.
func Portable(args ...string) string { return line(args, backslashesOutside) }

func line(args []string, quote func(word string, isProgram bool) string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = quote(arg, i == 0)
	}
	return strings.Join(words, " ")
}

func inSingleQuotes(word string) string {
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func whereNeeded(word string, isProgram bool) string {
	if word == "" || strings.Trim(word, plainCharacters) != "" {
		return inSingleQuotes(word)
	}
	if word[0] == '=' { // zsh would look the rest up in PATH
		return inSingleQuotes(word)
	}
	if isProgram && (strings.Contains(word, "=") || syntax.IsKeyword(word)) {
		return inSingleQuotes(word)
	}
	return word
}

func spelledOut(word string, isProgram bool) string {
	if utf8.ValidString(word) && !strings.Contains(word, "\n") {
		return whereNeeded(word, isProgram)
	}
	spelled, err := syntax.Quote(word, syntax.LangBash)
	if err != nil {
		return whereNeeded(word, isProgram)
	}
	return spelled
}

// backslashesOutside keeps backslashes out of the quotes, inside which fish takes them as escapes.
func backslashesOutside(word string, _ bool) string {
	parts := strings.Split(word, `\`)
	for i, part := range parts {
		parts[i] = inSingleQuotes(part)
	}
	return strings.Join(parts, `\\`)
}
