package shell

import (
	"iter"
	"strings"
)

// maxSkimmed bounds the words kept of one skimmed command.
const maxSkimmed = 4096

// Skim guesses the commands in text that did not parse, by splitting at
// operators and blanks and dropping quotes. It is good for hints, and for
// nothing that hides text. The slice it yields is reused.
func Skim(text string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		var words []Word
		var args []string
		for segment := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(";|&\n()`", r) }) {
			words = words[:0]
			for field := range strings.FieldsSeq(segment) {
				if field = strings.Trim(field, `"'\`); field != "" && len(words) < maxSkimmed {
					words = append(words, Word{Text: Text{S: field}})
				}
			}
			for rest := skipPrefixes(words); len(rest) > 0; {
				name, end := baseName(rest[0].S), len(rest)
				if w, ok := wrapperOf(name); ok {
					end = w.command(rest)
				} else if IsShell(name) {
					end = wrapper{}.command(rest)
				}
				args = append(args[:0], name)
				for _, w := range rest[1:end] {
					args = append(args, w.S)
				}
				if !yield(args) {
					return
				}
				rest = skipPrefixes(rest[end:])
			}
		}
	}
}

func skipPrefixes(words []Word) []Word {
	for ; len(words) > 0; words = words[1:] {
		switch word := words[0].S; word {
		case "if", "then", "elif", "else", "while", "until", "do", "{", "!":
		default:
			if name, _, ok := strings.Cut(word, "="); !ok || !isName(name) {
				return words
			}
		}
	}
	return nil
}
