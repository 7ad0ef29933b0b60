package render

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"approvalbot/internal/inspect/project"
	"approvalbot/internal/snapshot"
)

// behind returns a paragraph for each step and script that a command runs.
func behind(b snapshot.Behind) (paragraphs []string) {
	for _, t := range b.Tasks {
		paragraphs = append(paragraphs, task(t))
	}
	if len(b.Hosts) > 0 {
		paragraphs = append(paragraphs, mark("hosts in these tasks")+"\n"+target(b.Hosts))
	}
	for _, s := range b.Scripts {
		paragraphs = append(paragraphs, script(s))
	}
	return paragraphs
}

func task(t snapshot.Task) string {
	var steps []string
	for _, step := range t.Steps {
		text := target([]snapshot.Entry{{Value: step.Text, Block: true}})
		steps = append(steps, mark(title(step.Name, t.File))+"\n"+text)
	}
	lines := []string{strings.Join(steps, "\n\n")}
	if len(steps) == 0 {
		lines[0] = mark(title(t.Name, t.File) + ": its commands are not shown")
	}
	if t.Withheld {
		lines = append(lines, mark("APPROVAL_SHOW_TASKS keeps them off the card"))
	}
	for _, gap := range t.Gaps {
		if line := mark(gapWords(gap)); !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

func title(name, file snapshot.Text) string {
	if file.Raw == "" {
		return inMark(name)
	}
	return inMark(name) + ", in " + inMark(file)
}

func script(s snapshot.Script) string {
	words := fmt.Sprintf("%s, a script of %s", inMark(s.Name), snapshot.Count(int(s.Size), "byte"))
	if !s.Read {
		words += ", not read"
	}
	return mark(words)
}

// inMark writes a name for use inside a mark. Any but a plain one is quoted, so that it cannot pass for our words.
func inMark(name snapshot.Text) string {
	const longest = 2 * maxName
	shown := shorten(escape(name, ""), longest)
	isOdd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.:/@+", r)
	}
	if shown == "" || strings.ContainsFunc(shown, isOdd) {
		return `"` + strings.ReplaceAll(shown, `"`, `<U+0022>`) + `"`
	}
	return shown
}

func gapWords(gap project.Gap) string {
	switch gap {
	case project.Undetermined:
		return "cannot tell which file or task is meant"
	case project.Unreadable:
		return "its file could not be read"
	case project.Undefined:
		return "its file does not define it"
	case project.Variables:
		return "variables are not expanded"
	case project.Prerequisites:
		return "its prerequisites run first, and are not shown"
	case project.Includes:
		return "other files can add to it or replace it"
	case project.Calls:
		return "it calls tasks that are not shown"
	case project.Changeable:
		return "an earlier part of the command may change its file"
	case project.Settings:
		return "a settings file, such as .npmrc, may change what runs"
	case project.Evaluates:
		return "make runs other commands while it reads the file"
	}
	return "it may run more than is shown"
}
