package snapshot

import (
	"cmp"
	"slices"
	"strings"

	"approvalbot/internal/inspect/glyph"
	"approvalbot/internal/inspect/mask"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/shell"
	"approvalbot/internal/inspect/tasks"
)

// maxParts is the most tasks, steps and scripts that are read from one context.
const maxParts = 512

// Behind is what a command runs beyond its own text.
type Behind struct {
	Tasks   []Task
	Scripts []Script
	Hosts   []Entry // the ASCII forms of hosts that only the tasks name
}

// A Task is a script in package.json or a rule of a Makefile.
type Task struct {
	Name, File Text
	Steps      []Step
	Withheld   bool // it has steps, which the settings keep off the card
	Gaps       []project.Gap
}

// A Step is one script or recipe of a Task.
type Step struct{ Name, Text Text }

// A Script is a shell script of the project. Its body is among the snapshot's Changes.
type Script struct {
	Name Text
	Size int64
	Read bool
}

// lookBehind adds the context's tasks and scripts, in the room that the target has left.
func (b *Builder) lookBehind() {
	for _, task := range b.place.Context.Tasks {
		if b.takePart() {
			b.s.Behind.Tasks = append(b.s.Behind.Tasks, b.task(task))
		}
	}
	for _, script := range b.place.Context.Scripts {
		if b.takePart() {
			b.script(script)
		}
	}
}

// takePart reports whether there is room for another part. One that has none is
// neither shown nor judged, which withholds Allow.
func (b *Builder) takePart() bool {
	b.parts++
	if b.parts > maxParts {
		b.s.Dropped++
	}
	return b.parts <= maxParts
}

func (b *Builder) task(found project.Task) Task {
	const mostGaps = 32
	task := Task{Name: b.name(found.Name), File: b.name(found.File)}
	for _, gap := range found.Gaps[:min(len(found.Gaps), mostGaps)] {
		task.Gaps = append(task.Gaps, gap[:min(len(gap), MaxField)])
	}
	for _, step := range found.Steps {
		if !b.takePart() {
			continue
		}
		hints, masks, script := b.judgeStep(step, found.Directory)
		b.Hint(hints &^ risk.MegaChain)
		if b.show.NoTasks {
			task.Withheld = true
			b.Note(BodyOmitted)
			if glyph.AnyHidden(step.Text) {
				b.Hint(risk.HiddenCharacters)
			}
			continue
		}
		b.inspect(step.Text)
		b.dialledHosts(step.Text, script)
		if masks.HidesCode {
			b.Hint(risk.MaskedCode)
		}
		text := b.bound(step.Text, masks, max(0, MaxTarget-b.used))
		b.used += len(step.Text)
		task.Steps = append(task.Steps, Step{Name: b.name(step.Name), Text: text})
	}
	return task
}

func (b *Builder) script(found project.Script) {
	script := Script{Name: b.name(found.Name), Size: max(0, found.Size), Read: found.Body != "" || found.Size == 0}
	hints, masks, _ := b.judge(found.Body, found.Directory)
	b.Hint(hints &^ (risk.MegaChain | risk.Unparsed)) // true of most whole scripts
	if slices.ContainsFunc(b.s.Behind.Scripts, script.sameAs) {
		return
	}
	b.s.Behind.Scripts = append(b.s.Behind.Scripts, script)
	if found.Body == "" {
		b.Note(BodyOmitted)
		return
	}
	b.Note(HasDiff)
	b.s.Changes = append(b.s.Changes, Change{Operation: run, Path: script.Name.Raw, Hunks: found.Body, masks: masks.Spans})
}

func (s Script) sameAs(other Script) bool {
	return s.Name.Raw == other.Name.Raw && s.Size == other.Size
}

// judgeStep takes a step's hints from what a shell would be given, and its masks from the text that is shown.
func (b *Builder) judgeStep(step project.Step, directory string) (risk.Hints, mask.Masks, *shell.Script) {
	runs := tasks.ShellText(step)
	hints, masks, script := b.judge(runs, directory)
	if runs == step.Text {
		return hints, masks, script
	}
	_, shown, _ := b.judge(withoutPrefixes(step), directory)
	shown.HidesCode = len(shown.Spans) > 0 && (shown.HidesCode || masks.HidesCode)
	return hints, shown, script
}

// withoutPrefixes blanks the @, - and + that start a recipe's lines, so that
// their programs are recognised. Every other byte keeps its offset.
func withoutPrefixes(step project.Step) string {
	if step.Syntax == "" {
		return step.Text
	}
	var text strings.Builder
	continued := false
	for line := range strings.Lines(step.Text) {
		command := line
		if !continued {
			command = strings.TrimLeft(line, "@-+ \t")
		}
		text.WriteString(strings.Repeat(" ", len(line)-len(command)))
		text.WriteString(command)
		continued = strings.HasSuffix(line, "\\\n")
	}
	return text.String()
}

// judge reads shell text that runs in a directory of its own.
func (b *Builder) judge(text, directory string) (risk.Hints, mask.Masks, *shell.Script) {
	script, err := shell.Read(text)
	if err != nil {
		masks := mask.Foreign(text)
		masks.HidesCode = len(masks.Spans) > 0
		return risk.Unparsed, masks, &shell.Script{}
	}
	place := b.place
	place.Directory = cmp.Or(directory, place.Directory)
	place.Context.Directory = cmp.Or(directory, place.Context.Directory)
	hints, _ := risk.OfScript(script, place)
	return hints, mask.Command(text, script), script
}
