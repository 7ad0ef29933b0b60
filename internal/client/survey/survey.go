// Package survey gathers a request's context on the agent's machine, and is the one
// resolver of paths. It starts a process only to measure a loss, and passes on the text of no file outside
// the project. Whatever it cannot read, it reports as not known, with the reason.
package survey

import (
	"context"
	"os"
	"slices"
	"time"

	"approvalbot/internal/client/loss"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
)

// patience is how long a request waits for a file system that hangs.
const patience = time.Second

// A surveyor gathers one context.
type surveyor struct {
	ctx  context.Context // once it ends, every read fails
	disk disk
	home string
	root string // empty if there is no project

	entries  map[string]*entry
	bodies   map[string][]byte // by real path
	failures []project.Why

	settings map[string]settings // by folder
	losing   loss.Request        // what is to be measured
	isBrief  bool                // it leaves out what only routes and grants need

	bodyBytes int // of files and scripts in the context so far
	lookups   int // in this stage
	listed    int
}

func newSurveyor(ctx context.Context, d disk) *surveyor {
	return &surveyor{ctx: ctx, disk: d, entries: map[string]*entry{}, bodies: map[string][]byte{}, settings: map[string]settings{}}
}

// Gather returns the context of a subject. The same files give the same report.
func Gather(subject project.Subject) project.Report { return Look(subject).Report() }

// A Finding is a subject's context, with the whole of the loss that it sums up.
type Finding struct {
	Context project.Fact[project.Context]
	Loss    loss.Loss
	Trace   Trace
}

// Report returns the context as it travels.
func (f Finding) Report() project.Report { return project.NewReport(f.Context) }

// Look surveys a subject and measures its loss.
func Look(subject project.Subject) Finding {
	return lookAt(realDisk{}, subject)
}

func lookAt(d disk, subject project.Subject) Finding {
	trace := traceWithin(d, subject, false)
	found, known := trace.Context.Get()
	if !known {
		return Finding{Context: trace.Context, Trace: trace}
	}
	measured := trace.Measure()
	found.Loss = measured.Summary()
	return Finding{Context: project.Known(found), Loss: measured, Trace: trace}
}

// A Trace is all that a subject would run, before its loss is measured.
type Trace struct {
	Context project.Fact[project.Context]
	loss.Request

	disk     disk
	deadline time.Time // for the measure
}

// Follow traces a subject. Its context lacks what only routes and grants need.
func Follow(subject project.Subject) Trace { return traceWithin(realDisk{}, subject, true) }

// traceWithin leaves a survey behind that takes too long, since a system call cannot be
// cancelled. That survey makes no further call.
func traceWithin(d disk, subject project.Subject, isBrief bool) Trace {
	trace := Trace{Context: project.NotKnown[project.Context](project.TooSlow), disk: d, deadline: time.Now().Add(lossPatience)}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	s := newSurveyor(ctx, d)
	s.isBrief = isBrief
	done := make(chan project.Fact[project.Context], 1)
	go func() {
		found := project.NotKnown[project.Context](project.Unreadable)
		defer func() {
			_ = recover() // a fault costs the context, not the hook
			done <- found
		}()
		found = s.gather(subject)
	}()
	select {
	case found := <-done:
		if ctx.Err() == nil {
			trace.Context = found
			trace.Request = s.losing
		}
	case <-ctx.Done():
	}
	return trace
}

// PinOf says how the file at an absolute path stands now. It has no Version if that cannot be told.
func PinOf(name string) project.Pin {
	pin, _ := newSurveyor(context.Background(), realDisk{}).pinOf(name)
	return pin
}

func (s *surveyor) gather(subject project.Subject) project.Fact[project.Context] {
	s.home, _ = s.resolve(os.Getenv("HOME"))
	directory, e := s.locate(subject.Directory)
	if e.isFolder() {
		s.root = s.findRoot(directory)
	}
	if len(s.failures) > 0 { // all else depends on the root
		return project.NotKnown[project.Context](s.failures[0])
	}
	found := project.Context{Directory: directory, Root: s.root, Home: s.home, Branch: s.branch()}

	script, err := shell.Read(subject.Command)
	if err != nil {
		return project.NotKnown[project.Context](project.TooLarge)
	}
	paths := newPathList(s)
	s.losing = loss.Request{Root: s.root, Home: s.home}
	found.Files = s.files(subject)
	s.noteWrites(subject, found.Files)
	found.Runs, found.Tools = s.runs(script, subject.Directory, paths)
	if s.isBrief {
		found.Failures = s.failures
		return project.Known(found)
	}

	s.nextStage()
	paths.addSubject(subject, script)
	found.Paths = paths.paths()
	found.Failures = slices.Clone(s.failures)

	// What follows can only let a grant apply. A failure in it means no grant, and makes nothing else unknown.
	s.nextStage()
	s.failures = nil
	for i := range found.Files {
		found.Files[i].Plain = s.plain(found.Files[i].Real) && len(s.failures) == 0
	}
	if parts := s.parts(script, subject.Directory, found); len(s.failures) == 0 {
		found.Parts = parts
	}
	if len(found.Parts)+len(found.Files) > 0 {
		found.Repository = s.repository()
	}
	return project.Known(found)
}

// nextStage renews the limits, so that a large glob cannot keep a script from being read.
func (s *surveyor) nextStage() {
	s.lookups = 0
	s.listed = 0
}

// fail records that the context may lack something, and returns why.
func (s *surveyor) fail(why project.Why) error {
	s.failures = appendNew(s.failures, why)
	return why
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
