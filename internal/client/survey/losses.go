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
	t.losing.Parts = append(t.losing.Parts, loss.Part{Script: script})
	redirects := script.Files
	var lastMove *shell.Command
	add := func(part loss.Part, dir shell.Dir) {
		part.Script = script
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

// noteWrites adds the files that a write or a patch deletes or empties, and the binary ones that it replaces.
func (s *surveyor) noteWrites(subject project.Subject, files []project.File) {
	for _, name := range subject.Deleted {
		s.losing.Deleted = append(s.losing.Deleted, project.Absolute(name, subject.Directory, s.home))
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

// measure gives up on a loss that takes too long, as gatherWithin does on a context.
func measure(d disk, request loss.Request, deadline time.Time) loss.Loss {
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()
	request.Resolve = newSurveyor(ctx, d).resolve
	unknown := func(why project.Why) loss.Loss {
		return loss.Loss{Root: request.Root, Deletes: true, Unknown: []project.Why{why}}
	}
	done := make(chan loss.Loss, 1)
	go func() {
		measured := unknown(project.Unreadable)
		defer func() {
			_ = recover() // a fault costs the measure, not the hook
			done <- measured
		}()
		measured = loss.Measure(ctx, request)
	}()
	select {
	case measured := <-done:
		return measured
	case <-ctx.Done():
		return unknown(project.TooSlow)
	}
}
