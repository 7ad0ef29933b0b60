package shell

import (
	"iter"
	"strings"

	"approvalbot/internal/inspect/programs"
)

// maxSkimmed bounds the words kept of one skimmed command.
const maxSkimmed = 4096

// Skim guesses the commands in text that did not parse, by splitting at
// operators and blanks and dropping quotes. It is good for hints, and for
// nothing that hides text. The call that it yields is reused.
func Skim(text string) iter.Seq[*programs.Call] {
	return func(yield func(*programs.Call) bool) {
		var words []string
		var call programs.Call
		for segment := range strings.FieldsFuncSeq(text, isOperator) {
			words = appendWords(words[:0], segment)
			rest := skipPrefixes(words)
			for depth := 0; len(rest) > 0; depth++ {
				end := skimOne(&call, rest, depth)
				if !yield(&call) {
					return
				}
				rest = skipPrefixes(rest[end:])
			}
		}
	}
}

// skimOne matches the first command in words, and returns where the one that it runs starts.
func skimOne(call *programs.Call, words []string, depth int) int {
	// Past any real nesting, a short look ahead keeps a run of wrappers linear.
	if depth > 8 {
		words = words[:min(len(words), 16)]
	}
	call.Match(words)
	if code, ok := call.FirstOperand(); ok && call.Program.Runs == programs.Shell {
		call.Match(words[:code.Arg])
	}
	call.Args = call.Args[:call.End]
	return call.End
}

func isOperator(r rune) bool { return strings.ContainsRune(";|&\n()`", r) }

func appendWords(words []string, segment string) []string {
	for field := range strings.FieldsSeq(segment) {
		word := strings.Trim(field, `"'\`)
		if word != "" && len(words) < maxSkimmed {
			words = append(words, word)
		}
	}
	return words
}

// skipPrefixes drops the keywords and assignments before a command.
func skipPrefixes(words []string) []string {
	for i, word := range words {
		switch word {
		case "if", "then", "elif", "else", "while", "until", "do", "{", "!":
		default:
			if name, _, ok := strings.Cut(word, "="); !ok || !isName(name) {
				return words[i:]
			}
		}
	}
	return nil
}
