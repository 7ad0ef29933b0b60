package loss

import (
	"context"
	"os"
	"slices"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/shell"
)

// A Request is what is to be measured.
type Request struct {
	Root, Home string
	Resolve    func(name string) (string, error) // where an absolute path leads

	Parts   []Part   // in the order in which they run
	Deleted []string // absolute paths of files that a write or a patch deletes
	Emptied []string // and of those whose content it replaces with none that can be shown
	Changed []string // and of all that it changes

	// SparesLeases leaves out a push with --force-with-lease to a branch other than the default.
	SparesLeases bool
}

// MayLeaveOut reports whether Measure may pass over a part that deletes.
func (r Request) MayLeaveOut() bool {
	return slices.ContainsFunc(r.Parts, func(part Part) bool {
		isPush := part.Command != nil && part.Command.Call.Deletion() == programs.GitPush
		return part.Excused || r.SparesLeases && isPush
	})
}

// A Part is one command or one redirect, or with neither the script as a whole.
type Part struct {
	Script    *shell.Script
	Command   *shell.Command
	Redirect  *shell.File
	Runner    *shell.Command // whose task or script it belongs to; nil in the request's own text
	Directory string         // where it runs; empty if that is not known
	Excused   bool           // what it loses is left out
	Erases    bool           // a file of statements that it runs deletes data
	Maybe     bool           // it may run in another directory instead, for which there is a Part too
}

// A measurer plays a request's parts through, and remembers what each would destroy.
type measurer struct {
	ctx context.Context
	Request
	loss Loss

	part         Part
	index        int // of that part
	lastDeleting int // the index of the last part that has something to measure
	earlier      []*shell.Command

	doomed  map[string]doomedFile // by real path
	visited int                   // files and folders

	moved          []string // paths at which an earlier part puts, or from which it takes, what exists now
	copied         []string // paths that an earlier part copies
	placeholders   []string // that an earlier part replaces with its input
	removedAgain   []string // paths that a loop, a function or a trap may remove after later parts
	ignoresChanged bool     // an earlier part may change what git ignores

	repositories map[string]*repository // by any folder in them; nil for a folder that is in none
	histories    map[string]*history    // by the folder that holds their refs
}

func newMeasurer(ctx context.Context, r Request) *measurer {
	m := &measurer{ctx: ctx, Request: r, doomed: map[string]doomedFile{}, repositories: map[string]*repository{}, histories: map[string]*history{}}
	m.loss.Root = r.Root
	return m
}

// Measure returns what a request would destroy. A request that deletes nothing costs no system call.
func Measure(ctx context.Context, r Request) Loss {
	m := newMeasurer(ctx, r)
	for _, name := range r.Deleted {
		m.remove(argument{text: name, named: true}, false)
	}
	for _, name := range r.Emptied {
		m.overwrite(argument{text: name, named: true})
	}
	for i, part := range r.Parts {
		if mayDelete(part) && !part.Excused {
			m.lastDeleting = i
		}
	}
	for i, part := range r.Parts {
		m.index = i
		m.play(part)
	}
	m.part = Part{}
	for _, name := range m.removedAgain {
		m.wasMoved(name)
	}
	m.settle()
	if ctx.Err() != nil {
		m.doubt(project.TooSlow)
	}
	if !m.loss.Counts() {
		m.loss.AtMost = false
	}
	m.loss.Deletes = m.loss.Deletes || m.loss.Counts()
	return m.loss
}

// doubt records that more may be lost than is listed.
func (m *measurer) doubt(why project.Why) {
	m.loss.Deletes = true
	m.loss.Blind = m.loss.Blind || why.IsFailure() || why == project.Unmeasured || !m.part.onlyWrites()
	if !slices.Contains(m.loss.Unknown, why) {
		m.loss.Unknown = append(m.loss.Unknown, why)
	}
}

// onlyWrites is true of a part that is meant to make or move a file, and loses one only if that is in the way.
// Of a patch, only the deletions are measured.
func (p Part) onlyWrites() bool {
	if p.Command != nil {
		return p.Command.Call.Effects()&programs.Destructive == 0 && p.Command.Call.Deletion() != programs.Patched
	}
	return p.Redirect != nil && !p.Redirect.Emptied
}

func (m *measurer) fail(err error) { m.doubt(project.WhyOf(err, project.Unreadable)) }

func (m *measurer) play(part Part) {
	m.part = part
	before := len(m.doomed)
	switch {
	case part.Excused:
		m.excuse(part.Command)
	case part.Command != nil:
		m.command(part.Command)
		m.earlier = append(m.earlier, part.Command)
	case part.Redirect != nil:
		m.redirect(part.Redirect)
	case risk.HidesDeletion(part.Script):
		m.doubt(project.Unmeasured)
	}
	if part.Maybe && len(m.doomed) > before {
		m.loss.AtMost = true
	}
}

// excuse plays a command only for what it leaves to later parts.
func (m *measurer) excuse(c *shell.Command) {
	switch {
	case c == nil:
		return
	case c.Name == "git":
		m.noteGit(c)
	case m.deletesLater():
		doomed, loss := m.doomed, m.loss
		m.doomed = map[string]doomedFile{}
		m.command(c)
		m.doomed, m.loss = doomed, loss
	}
	m.earlier = append(m.earlier, c)
}

// dir returns where the current part runs, as its text has it.
func (m *measurer) dir() shell.Dir {
	switch {
	case m.part.Command != nil:
		return m.part.Command.Dir
	case m.part.Redirect != nil:
		return m.part.Redirect.Dir
	}
	return shell.Dir{}
}

func (m *measurer) redirect(f *shell.File) {
	m.noteIgnores(f.Path.S)
	if !f.Truncated {
		return
	}
	m.overwriteAll(m.expand(f.Path))
	if risk.IsListed(m.part.Script, f.Path) {
		m.loss.Blind = true
	}
}

func (m *measurer) noteIgnores(word string) {
	if programs.AnyMatches([]string{word}, "*.gitignore", "*info/exclude", "core.excludes*") {
		m.ignoresChanged = true
	}
}

func (m *measurer) command(c *shell.Command) {
	deletion := c.Call.Deletion()
	for _, part := range c.Call.Parts {
		if part.Role == programs.OptionValue && part.Kind.Is(programs.Replaces) {
			m.placeholders = append(m.placeholders, part.Text)
		}
	}
	switch {
	case m.part.Erases, risk.DeletesUnmeasured(c):
		m.doubt(project.Unmeasured)
	case c.Call.OnlyReads():
		return
	case deletion.IsGit():
		m.git(m.callOf(c), deletion)
	case c.Name == "git":
		m.noteGit(c)
	case deletion > programs.NoData:
		m.files(m.callOf(c), deletion)
	}
	for _, word := range c.Args[1:] {
		m.noteIgnores(word.S)
	}
}

// lstat returns nil where there is nothing. What it cannot look at is not known.
func (m *measurer) lstat(name string) os.FileInfo {
	if name == freshFolder {
		return nil
	}
	info, err := os.Lstat(name)
	if err != nil && !isAbsent(err) {
		m.fail(err)
	}
	return info
}
