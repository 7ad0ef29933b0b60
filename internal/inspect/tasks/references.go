package tasks

import (
	"strings"

	"approvalbot/internal/inspect/project"
)

// maxValue is the longest value of a variable that is put in a target's name. It keeps expansion linear.
const maxValue = 128

// ShellText returns a step as a shell would be given it, to be judged for hints.
// Whatever make would compute becomes an expansion of the shell.
func ShellText(step project.Step) string {
	if step.Syntax == "" {
		return strings.TrimSuffix(step.Text+" "+step.Arguments, " ")
	}
	var lines []string
	for _, line := range logicalLines(step.Text) {
		line = replaceReferences(strings.TrimLeft(line, "@-+ \t"), shellReference)
		switch {
		case line == "" || line[0] == '#':
		case step.Syntax == project.Recipe && strings.Contains(line, "cd"):
			lines = append(lines, "( "+line+"\n)") // the next line starts from the task's directory again
		default:
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// shellReference returns the shell text for what stands between the brackets of one of make's references.
func shellReference(reference string) string {
	function, argument := firstWord(reference)
	switch {
	case reference == "MAKE":
		return "make"
	case reference == "RM":
		return "rm -f"
	case function == "shell" && argument != "":
		return "$( " + replaceReferences(argument, shellVariable) + ")"
	}
	return shellVariable(reference)
}

func shellVariable(reference string) string {
	if !isName(reference) {
		reference = "computed"
	}
	return "${" + reference + "}"
}

// expand puts in the values that are known, and marks the rest as unknown.
func expand(text string, values map[string]string) string {
	return replaceReferences(text, func(name string) string {
		if value, ok := values[name]; ok && len(value) <= maxValue {
			return value
		}
		return unknown
	})
}

// replaceReferences replaces each outermost $(…), ${…} and $x, and turns $$ into $.
func replaceReferences(text string, replace func(reference string) string) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] != '$' || i+1 == len(text) {
			out.WriteByte(text[i])
			continue
		}
		i++
		switch text[i] {
		case '$':
			out.WriteByte('$')
		case '(', '{':
			end := closing(text, i)
			out.WriteString(replace(text[i+1 : end]))
			i = end
		default:
			out.WriteString(replace(text[i : i+1]))
		}
	}
	return out.String()
}

// closing returns the index of the bracket that closes the one at open, or else the text's length.
func closing(text string, open int) int {
	closer := byte(')')
	if text[open] == '{' {
		closer = '}'
	}
	depth := 0
	for i := open; i < len(text); i++ {
		switch text[i] {
		case text[open]:
			depth++
		case closer:
			depth--
		}
		if depth == 0 {
			return i
		}
	}
	return len(text)
}

// indexOutside returns the index of the first of some characters that is
// neither escaped nor in a reference, or else the text's length.
func indexOutside(text, characters string) int {
	for i := 0; i < len(text); i++ {
		switch {
		case strings.IndexByte(characters, text[i]) >= 0:
			return i
		case strings.HasPrefix(text[i:], "$("), strings.HasPrefix(text[i:], "${"):
			i = closing(text, i+1)
		case text[i] == '\\', text[i] == '$':
			i++
		}
	}
	return len(text)
}
