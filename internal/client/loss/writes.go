package loss

import (
	"context"
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
	"approvalbot/internal/providers/patchtext"
)

// NoPart is the Part of a Write that a write or a patch makes.
const NoPart = -1

// A Write is a path on this machine that a request would write or delete, whether or not anything is lost by it.
type Write struct {
	Part int // its index among the request's
	// Names holds the clean path as it is written, and where that leads. One that is not
	// absolute, or that holds a shell.Hole, is only the end of a path that is not known.
	Names []string

	Tree      bool // all that lies under it goes too
	Unsure    bool // the program may only read it
	Temporary bool // it lies in a temporary folder, outside the project
}

// Writes returns what a request's parts would write or delete by name.
func Writes(ctx context.Context, r Request) (writes []Write) {
	m := newMeasurer(ctx, r)
	for _, name := range r.Changed {
		writes = append(writes, m.write(name, Write{Part: NoPart}))
	}
	for i, part := range r.Parts {
		m.part = part
		targets, kind := m.targets()
		kind.Part = i
		for _, target := range targets {
			if target != "" && !isStream(target) && m.absolute(target) != freshFolder {
				writes = append(writes, m.write(target, kind))
			}
		}
	}
	return writes
}

func (m *measurer) write(target string, w Write) Write {
	name := m.absolute(target)
	if name == "" || programs.HasHole(name) {
		w.Names = []string{path.Clean(target)}
		return w
	}
	w.Names = []string{path.Clean(name)}
	if real, err := m.Resolve(name); err == nil && real != w.Names[0] {
		w.Names = append(w.Names, real)
	}
	w.Temporary = m.isTemporary(w.Names[len(w.Names)-1])
	return w
}

// targets returns the names that the current part writes or deletes, and how.
func (m *measurer) targets() ([]string, Write) {
	c := m.part.Command
	switch {
	case m.dir().Elsewhere:
	case m.part.Redirect != nil && !m.part.Redirect.Truncated && strings.Trim(m.part.Redirect.Path.S, "0123456789-") == "": // as in 2>&1
	case m.part.Redirect != nil:
		return texts(m.expand(m.part.Redirect.Path)), Write{}
	case c != nil && !c.Call.OnlyReads() && !c.Call.Has(programs.TakesText|programs.ChangesDir):
		return m.targetsOf(c)
	}
	return nil, Write{}
}

func (m *measurer) targetsOf(command *shell.Command) ([]string, Write) {
	deletion := command.Call.Deletion()
	editsInPlace := (call{Call: command.Call}).has("-i", "-w", "--in-place", "--inplace", "--write", "--fix")
	isUnknown := command.Call.Program.Names == nil
	if deletion == programs.Unlisted && !editsInPlace && !isUnknown && !command.Call.Has(programs.TakesPaths) {
		return nil, Write{}
	}
	c := m.callOf(command)
	operands := texts(c.operands())
	switch deletion {
	case programs.NamedFiles, programs.Trees, programs.Traces, programs.Tails, programs.Outputs:
		return operands, Write{Tree: true}
	case programs.MoveTargets:
		sources, landings := m.landings(c)
		return append(sources, landings...), Write{Tree: true}
	case programs.CopyTargets, programs.LinkTargets, programs.SyncTargets:
		_, landings := m.landings(c)
		return landings, Write{Tree: true}
	case programs.Unpacked:
		if folder, unpacks := unpacksInto(c); unpacks {
			return []string{folder}, Write{Tree: true, Unsure: true}
		}
		return operands, Write{Unsure: true}
	case programs.Patched:
		return m.patched(c, patchtext.AddFile, patchtext.UpdateFile, patchtext.DeleteFile, patchtext.MoveTo), Write{}
	case programs.OutputOption, programs.SavedFile:
		return outputsOf(c), Write{}
	case programs.GitRemove, programs.GitMove, programs.GitRestore, programs.GitCheckout, programs.GitClean:
		return pathspecsOf(c), Write{Tree: deletion == programs.GitRemove || deletion == programs.GitMove}
	case programs.Matches:
		return operands[:min(len(operands), 1)], Write{Tree: slices.Contains(c.Args, "-delete"), Unsure: true}
	case programs.NoData, programs.Unlisted, programs.Rewritten:
		makes := command.Name == "touch" || command.Name == "mkdir"
		changes := deletion == programs.NoData && c.Has(programs.TakesPaths)
		if command.Name == "git" {
			return nil, Write{}
		}
		return operands, Write{Tree: changes, Unsure: !makes && !changes && !editsInPlace}
	default:
		return nil, Write{}
	}
}

// landings returns what a copy or a move takes, and the paths at which it puts that.
func (m *measurer) landings(c call) (sources, landings []string) {
	sources = texts(c.operands())
	folder := c.value("-t", "--target-directory")
	if folder == "" && len(sources) > 1 {
		folder = sources[len(sources)-1]
		sources = sources[:len(sources)-1]
		if info := m.lstat(m.absolute(folder + "/.")); info == nil && !strings.HasSuffix(folder, "/") {
			return sources, []string{folder}
		}
	}
	for _, source := range sources {
		landings = append(landings, path.Join(folder, path.Base(source)))
	}
	return sources, landings
}

func outputsOf(c call) []string {
	outputs := c.values("-o", "-O", "--output", "--output-document")
	for _, operand := range c.operands() {
		if name, ok := strings.CutPrefix(operand.text, "of="); ok {
			outputs = append(outputs, name)
		}
	}
	return outputs
}

// pathspecsOf returns the operands of a call of git that changes the work tree, as paths from where git starts.
func pathspecsOf(c call) (names []string) {
	if c.has("--cached", "--dry-run") || c.has("--staged", "-S") && !c.has("--worktree", "-W") {
		return nil
	}
	folder := "."
	for _, step := range c.values("-C") {
		folder = project.Absolute(step, folder, "")
	}
	for _, operand := range c.operands() {
		names = append(names, project.Absolute(operand.text, folder, ""))
	}
	return names
}
