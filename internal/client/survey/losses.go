package survey

import (
	"context"
	"slices"
	"time"

	"approvalbot/internal/client/loss"
	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
)

// lossPatience is how long a request waits for its context and its loss together.
const lossPatience = 1800 * time.Millisecond

// noteScript starts the parts of a script whose loss is to be measured. It returns what adds
// those that follow: a command with the redirects before it, or with none the redirects that are left.
func (t *trail) noteScript(script *shell.Script, start string) (note func(*shell.Command)) {
	runner := t.runner
	t.losing.Parts = append(t.losing.Parts, loss.Part{Script: script, Runner: runner})
	redirects := script.Files
	var lastMove *shell.Command
	add := func(part loss.Part, dir shell.Dir) {
		part.Script = script
		part.Runner = runner
		part.Directory = t.workingDirectory(dir, start)
		if part.Directory == "" && dir.Assumed && lastMove != nil { // either an earlier part makes the folder, or the cd fails
			part.Maybe = true
			part.Directory = t.workingDirectory(lastMove.Dir, start)
			t.losing.Parts = append(t.losing.Parts, part)
			part.Directory = project.Absolute(dir.Path, start, t.home)
		}
		t.losing.Parts = append(t.losing.Parts, part)
	}
	return func(c *shell.Command) {
		for ; len(redirects) > 0 && (c == nil || redirects[0].Pipeline <= c.Pipeline); redirects = redirects[1:] {
			if redirects[0].Written {
				add(loss.Part{Redirect: &redirects[0]}, redirects[0].Dir)
			}
		}
		if c == nil {
			return
		}
		add(loss.Part{Command: c}, c.Dir)
		if c.Call.Has(programs.ChangesDir) {
			lastMove = c
		}
	}
}

// noteStatements marks a command whose file of statements deletes data. None of that text leaves this machine.
func (t *trail) noteStatements(c *shell.Command, name string) {
	resolved, _ := t.locate(name)
	statements, _ := t.readStart(resolved, maxHashed) // what cannot be read cannot be run
	if !programs.Erases(string(statements)) {
		return
	}
	for i := range t.losing.Parts {
		part := &t.losing.Parts[i]
		part.Erases = part.Erases || part.Command == c
	}
}

// noteWrites adds the files that a write or a patch deletes or empties, and the binary ones that it replaces.
func (s *surveyor) noteWrites(subject project.Subject, files []project.File) {
	for _, name := range subject.Deleted {
		s.losing.Deleted = append(s.losing.Deleted, project.Absolute(name, subject.Directory, s.home))
	}
	for _, name := range subject.Files {
		if name != "" {
			s.losing.Changed = append(s.losing.Changed, project.Absolute(name, subject.Directory, s.home))
		}
	}
	for _, file := range files {
		body, isText := file.Body.Get()
		empties := slices.ContainsFunc(subject.Cuts, func(cut project.Cut) bool { return cut.Name == file.Name && cut.Empties(body, isText) })
		replacesUnseen := slices.Contains(subject.Replaced, file.Name) && !isText && s.isBinary(file.Real)
		if file.Exists && (empties || replacesUnseen) {
			s.losing.Emptied = append(s.losing.Emptied, file.Real)
		}
	}
}

// isBinary judges a file by its start, as git does. One that cannot be read may be.
func (s *surveyor) isBinary(real string) bool {
	start, err := s.readStart(real, 8000)
	return err != nil || slices.Contains(start, 0)
}

// Measure returns what the trace's parts would destroy.
func (t Trace) Measure() loss.Loss {
	measured, why := inTime(t, loss.Measure)
	if why != "" {
		return loss.Loss{Root: t.Root, Deletes: true, Unknown: []project.Why{why}, Blind: true}
	}
	return measured
}

// LossOf is t.Measure for another trace of f's subject. Where t adds nothing and leaves nothing out, f's own loss stands.
func (f Finding) LossOf(t Trace) loss.Loss {
	_, wasMeasured := f.Context.Get()
	own := f.Trace
	isAlike := len(t.Parts) == len(own.Parts) && slices.Equal(t.Deleted, own.Deleted) && slices.Equal(t.Emptied, own.Emptied)
	if wasMeasured && isAlike && !t.MayLeaveOut() {
		return f.Loss
	}
	return t.Measure()
}

// Writes returns the paths that the trace's parts would write or delete, or else why that is not known.
func (t Trace) Writes() ([]loss.Write, project.Why) { return inTime(t, loss.Writes) }

// inTime gives up on work that takes too long, as traceWithin does on a context.
func inTime[T any](t Trace, work func(context.Context, loss.Request) T) (none T, why project.Why) {
	ctx, cancel := context.WithDeadline(context.Background(), t.deadline)
	defer cancel()
	t.Resolve = newSurveyor(ctx, t.disk).resolve
	done := make(chan T, 1)
	go func() {
		defer close(done)
		defer func() { _ = recover() }() // a fault costs the result, not the hook
		done <- work(ctx, t.Request)
	}()
	select {
	case result, finished := <-done:
		if !finished {
			return none, project.Unreadable
		}
		return result, ""
	case <-ctx.Done():
		return none, project.TooSlow
	}
}
