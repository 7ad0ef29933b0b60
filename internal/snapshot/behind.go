package snapshot

import (
	"cmp"
	"slices"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/glyph"
	"approvalbot/internal/inspect/mask"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/shell"
)

// maxParts is the most tasks, steps and scripts that are read from one context.
const maxParts = 512

// Behind is what a command runs beyond its own text.
type Behind struct {
	Tasks   []Task
	Scripts []Script
	Hosts   []Entry       // the ASCII forms of hosts that only the tasks name
	Unread  []project.Why // of whatever is no task or script
}

// A Task is a script in package.json, a rule of a Makefile, or whatever another runner is asked for.
type Task struct {
	Name, File Text
	Steps      []Step
	Withheld   bool // it has steps, which the settings keep off the card
	Unread     []project.Why
}

// A Step is one script or recipe of a Task.
type Step struct{ Name, Text Text }

// A Script is a shell script. If it was read, its body is among the snapshot's Changes.
type Script struct {
	Name   Text
	Size   int64
	Read   bool
	Unread []project.Why
}

// lookBehind adds the context's tasks and scripts, in the room that the target has left.
func (b *builder) lookBehind() {
	found := b.place.Context
	if b.unsurveyed != "" {
		b.unread(b.unsurveyed)
	}
	b.unread(found.Failures...)
	if len(found.Runs) > 0 {
		b.mayReachAnyHost(found.Failures...)
	}
	for _, run := range found.Runs {
		for _, task := range run.Tasks {
			if b.takePart() {
				b.task(task)
			}
		}
		for _, script := range run.Scripts {
			if b.takePart() {
				b.script(script)
			}
		}
	}
}

// takePart reports whether there is room for another part. One that has none is
// neither shown nor judged, which withholds Allow.
func (b *builder) takePart() bool {
	b.parts++
	if b.parts > maxParts {
		b.s.Dropped++
		b.unreadCode(project.TooMany)
	}
	return b.parts <= maxParts
}

func (b *builder) task(found project.Task) {
	task := Task{Name: b.name(found.Name), File: b.name(found.File), Unread: boundedReasons(found.Unread)}
	b.mayReachAnyHost(found.Unread...)
	for _, step := range found.Steps {
		if !b.takePart() {
			continue
		}
		script := b.judge(step.Runs, step.Directory)
		b.hint(when(len(script.Unparsed) > 0, risk.Unparsed) | when(glyph.AnyHidden(step.Text), risk.HiddenCharacters))
		switch {
		case found.Guessed:
		case b.show.NoTasks:
			task.Withheld = true
			b.note(action.BodyOmitted)
		default:
			task.Steps = append(task.Steps, b.step(step, script))
		}
	}
	b.s.Behind.Tasks = append(b.s.Behind.Tasks, task)
}

func (b *builder) step(step project.Step, script *shell.Script) Step {
	b.inspect(step.Text)
	b.dialledHosts(step.Text, script)
	masks := mask.Step(step.Text, step.Runs)
	b.hint(when(masks.HidesCode, risk.MaskedCode))
	text := b.bound(step.Text, masks, max(0, MaxTarget-b.used))
	b.used += len(step.Text)
	return Step{Name: b.name(step.Name), Text: text}
}

func (b *builder) script(found project.Script) {
	body, wasRead := found.Body.Get()
	script := Script{Name: b.name(found.Name), Size: max(0, found.Size), Read: wasRead}
	parsed := b.judge(body, found.Directory)
	switch {
	case !wasRead:
		script.Unread = boundedReasons([]project.Why{found.Body.Why()})
	case len(parsed.Unparsed) > 0:
		script.Unread = []project.Why{project.Unreadable}
	}
	if found.Changeable {
		script.Unread = append(script.Unread, project.Changeable)
	}
	b.mayReachAnyHost(script.Unread...)
	if slices.ContainsFunc(b.s.Behind.Scripts, script.sameAs) {
		return
	}
	b.s.Behind.Scripts = append(b.s.Behind.Scripts, script)
	if body == "" {
		b.note(action.BodyOmitted)
		return
	}
	b.note(action.HasDiff)
	shown := action.Change{Operation: run, Path: script.Name.Raw, Hunks: body}
	b.s.Changes = append(b.s.Changes, change{Change: shown, masks: mask.Command(body, parsed).Spans})
}

func (s Script) sameAs(other Script) bool {
	return s.Name.Raw == other.Name.Raw && s.Size == other.Size && slices.Equal(s.Unread, other.Unread)
}

// judge reads shell text that runs in a directory of its own. Most such texts are
// long chains, and many do not parse, so those two hints are left to the caller.
func (b *builder) judge(text, directory string) *shell.Script {
	script, err := shell.Read(text)
	if err != nil {
		script = &shell.Script{Unparsed: []shell.Text{{S: text}}}
	}
	place := b.place
	place.Directory = cmp.Or(directory, place.Directory)
	place.Context.Directory = cmp.Or(directory, place.Context.Directory)
	found := risk.OfScript(script, place)
	found.Hints &^= risk.MegaChain | risk.Unparsed
	b.take(found)
	b.publishes = b.publishes || found.Hints.Has(risk.Publishes)
	b.unread(script.Unread...)
	return script
}

func when(condition bool, hint risk.Hints) risk.Hints {
	if condition {
		return hint
	}
	return 0
}
