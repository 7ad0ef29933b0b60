package render

import (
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
	return withReasons(lines, t.Unread)
}

// withReasons adds a line for each reason why a task or a script is unread.
func withReasons(lines []string, reasons []project.Why) string {
	for _, why := range reasons {
		if line := mark(reasonWords(why)); !slices.Contains(lines, line) {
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
	words := inMark(s.Name) + ", a script"
	if s.Read || s.Size > 0 {
		words += " of " + snapshot.Count(int(s.Size), "byte")
	}
	if !s.Read {
		words += ", not read"
	}
	return withReasons([]string{mark(words)}, s.Unread)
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

// reasonWords says why a task or a script is unread.
func reasonWords(why project.Why) string {
	switch why {
	case project.TooLarge:
		return "its file is too large to read"
	case project.TooMany:
		return "the request runs more than can be read"
	case project.TooSlow, project.Unreadable:
		return "its file could not be read"
	case project.Computed:
		return "its name or its arguments are computed"
	case project.Elsewhere:
		return "it runs where nothing can be read"
	case project.Changeable:
		return "an earlier part of the command may change its file"
	case project.OffLimits:
		return "its file is sensitive, or is not the project's"
	case project.Absent:
		return "there is no such file now"
	case project.OtherRunner:
		return "this runner's files are not read"
	case project.Undetermined:
		return "cannot tell which file or task is meant"
	case project.Undefined:
		return "its file does not define it"
	case project.Variables:
		return "variables are not expanded"
	case project.Prerequisite:
		return "some prerequisites run first, and are not shown"
	case project.Includes:
		return "other files can add to it or replace it"
	case project.Settings:
		return "a setting, as in .npmrc, may have other code run"
	case project.Evaluates:
		return "make runs other commands while it reads the file"
	case project.UnsureHooks:
		return "its pre and post scripts may or may not run"
	}
	return "it may run more than is shown"
}

// unreadLines returns a line for each kind of unread part that is no task or script.
func unreadLines(s snapshot.Snapshot) (lines []string) {
	for _, why := range s.Behind.Unread {
		if line := mark("not read: " + restWords(why)); !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// restWords says what else of a request is unread, and why.
func restWords(why project.Why) string {
	switch why {
	case project.Computed:
		return "a program, a verb or code that is computed"
	case project.Piped:
		return "commands that a shell takes from its input"
	case project.Elsewhere:
		return "a task or a script that runs in another place"
	case project.Settings:
		return "a file that a shell runs as it starts"
	case project.TooSlow:
		return "its tasks, scripts and paths, since the disk was too slow"
	case project.TooLarge, project.TooMany:
		return "some of its tasks, scripts or paths, which pass a limit"
	}
	return "some of its tasks, scripts or paths, since reading them failed"
}
