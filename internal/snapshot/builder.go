package snapshot

import (
	"slices"
	"strings"
	"unicode/utf8"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/mask"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/reach"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/secrets"
	"approvalbot/internal/inspect/shell"
)

// Show says what the settings let a card hold.
type Show struct {
	DiffFirst bool // the diff goes on the card itself, if it fits
	NoTasks   bool
	Reason    bool // the model's own
}

// A builder makes one Snapshot.
type builder struct {
	s      Snapshot
	action *action.Action
	place  risk.Place // its context is empty unless surveyed
	show   Show
	err    error

	unsurveyed project.Why // why the context is not known, if it is not

	used   int // bytes of target
	paths  int
	parts  int // tasks, steps and scripts
	depth  int
	parent string   // the name of the object whose members are being added
	hosts  []string // names that are not ASCII

	aboutFile bool // the arguments being added, or those around them, name a file

	commands  []*shell.Script
	publishes bool // something other than a plain push does

	runsElsewhere bool // some command runs where nothing was measured

	files   map[string]project.File // the context's, by name
	touched map[string]bool         // real paths that the request has changed so far
	edits   []reach.Edit
	unknown bool // the request holds something that no wider grant covers
}

// Of returns all that is known of an action, given what its machine found. Every
// client's request takes this way. It fails for a command that nests too deeply.
func Of(a *action.Action, found project.Fact[project.Context], show Show) (Snapshot, error) {
	context, _ := found.Get()
	b := &builder{
		s:          Snapshot{Provider: a.Provider, Tool: a.Tool, Hints: a.Hints, DiffFirst: show.DiffFirst},
		action:     a,
		place:      risk.Place{Directory: a.Directory, Context: context},
		show:       show,
		unsurveyed: found.Why(),
		files:      byName(context.Files),
		touched:    map[string]bool{},
		unknown:    a.AsksAlways,
	}
	b.note(a.Notes)
	b.heading()
	for _, part := range a.Parts {
		b.part(part)
	}
	ownHosts := len(b.hosts)
	b.lookBehind()
	texts := b.s.Texts()
	b.s.Behind.Hosts = b.spellOut(b.hosts[ownHosts:], texts)
	if ownHosts > 0 {
		b.s.Target = append(b.spellOut(b.hosts[:ownHosts], texts), b.s.Target...)
	}
	if show.Reason {
		b.s.Reason = b.s.maskedProse(a.ModelsReason)
	}
	b.s.Purpose = b.s.maskedProse(a.Purpose)
	b.settleNames()
	b.s.Loss = b.loss()
	b.s.Ruled = context.Ruled
	if b.s.Loss.IsNothing() && !b.s.Ruled { // no grant covers a loss, one that is not known, or what a rule holds
		b.s.Repeatable = b.repeatable()
		b.s.Reach = b.withEdits(b.commandReach())
	}
	return b.s, b.err
}

func (b *builder) part(part action.Part) {
	switch part := part.(type) {
	case action.Command:
		b.shellText(part, b.action.RunsHere(part))
	case action.Path:
		b.path(part.Label, part.Name)
	case action.Address:
		b.address(part.Label, part.Text)
	case action.Line:
		b.line(part.Label, part.Text)
	case action.Name:
		b.add(part.Label, part.Text, false, mask.Path)
	case action.Prose:
		b.prose(part.Label, part.Text)
	case action.Variable:
		b.variable(part)
	case action.Arguments:
		b.arguments(part.Members)
	case action.Query:
		b.question(part)
	case action.Change:
		b.change(change{Change: part})
	case action.Replacement:
		b.replace(part)
	}
}

// note records facts about the request.
func (b *builder) note(n action.Notes) {
	b.s.Notes |= n
	if n&action.LeavesSandbox != 0 {
		b.hint(risk.SandboxEscape)
	}
}

// hint records risks that the text alone does not show.
func (b *builder) hint(h risk.Hints) { b.s.Hints |= h }

// take records what a command or a path was found to do and to name.
func (b *builder) take(found risk.Findings) {
	b.hint(found.Hints)
	b.s.Folders = append(b.s.Folders, found.Folders...)
	b.s.Targets = append(b.s.Targets, found.Targets...)
}

// command adds shell text that runs in a place of which nothing was read.
func (b *builder) command(label, text string) {
	b.shellText(action.Command{Label: label, Text: text}, false)
}

func (b *builder) shellText(c action.Command, runsHere bool) {
	script, err := shell.Read(c.Text)
	if err != nil {
		b.err = err
		return
	}
	found := risk.OfScript(script, b.place)
	if b.action.SSH != "" {
		found.Folders = nil // they are another machine's
	}
	b.take(found)
	b.s.Segments += found.Segments
	b.commands = append(b.commands, script)
	b.runsElsewhere = b.runsElsewhere || !runsHere
	b.publishes = b.publishes || found.Hints.Has(risk.Publishes) && !reach.OnlyPushes(script)
	b.unread(script.Unread...)
	switch {
	case runsHere && b.unsurveyed == "", !slices.ContainsFunc(script.Commands, runsFile):
	case runsHere:
		b.unreadCode(b.unsurveyed)
	default:
		b.unreadCode(project.Elsewhere)
	}
	b.dialledHosts(c.Text, script)
	b.add(c.Label, c.Text, true, func(text string) mask.Masks { return mask.Command(text, script) })
}

func (b *builder) variable(v action.Variable) {
	switch {
	case !v.Set:
		b.add("Not set", "$"+v.Name, false, mask.Path)
	case len(v.Value) == 0:
		b.add("Set but empty", "$"+v.Name, false, mask.Path)
	default:
		value := strings.ToValidUTF8(string(v.Value), "\uFFFD")
		b.add("$"+v.Name, value, true, func(value string) mask.Masks { return mask.Data(v.Name, value) })
	}
}

// path adds a file that the request reads or writes.
func (b *builder) path(label, path string) {
	b.judgePath(path)
	b.paths++
	if b.paths > MaxPaths {
		b.s.Dropped += len(label) + len(path)
		return
	}
	b.add(label, path, false, mask.Path)
	b.realPath(path)
}

func (b *builder) judgePath(path string) {
	if b.s.Tool == action.Read {
		b.take(risk.OfRead(path, b.place))
	} else {
		b.take(risk.OfPath(path, b.place))
	}
}

// address adds a URL or a host that the request connects to.
func (b *builder) address(label, address string) {
	b.hint(risk.Network)
	if !strings.Contains(address, "://") {
		b.host(address)
	}
	b.line(label, address)
}

// line adds a value that is kept to one line.
func (b *builder) line(label, text string) { b.add(label, text, false, data) }

// prose adds text that may span lines.
func (b *builder) prose(label, text string) { b.add(label, text, true, data) }

func data(text string) mask.Masks { return mask.Data("", text) }

// add appends an entry, as far as it fits.
func (b *builder) add(label, text string, block bool, find func(string) mask.Masks) {
	b.inspect(text)
	size := len(label) + len(text) + 1
	if b.used > MaxTarget {
		b.inspect(label)
		b.s.Dropped += size
		return
	}
	masks := find(text)
	if masks.HidesCode {
		b.hint(risk.MaskedCode)
	}
	value := b.bound(text, masks, max(0, MaxTarget-b.used-len(label)))
	b.s.Target = append(b.s.Target, Entry{Depth: b.depth, Label: b.field(label), Value: value, Block: block})
	b.used += size
}

// field bounds text that is not part of the target.
func (b *builder) field(text string) Text {
	b.inspect(text)
	return b.bound(text, mask.Path(text), fieldRoom(text))
}

// fieldRoom returns the size in bytes of a text's first MaxField characters.
func fieldRoom(text string) int {
	characters := 0
	for i := range text {
		characters++
		if characters > MaxField {
			return i
		}
	}
	return len(text)
}

// bound cuts text to room, and counts what is dropped.
func (b *builder) bound(text string, masks mask.Masks, room int) Text {
	kept := cut(text, masks.Spans, room)
	b.s.Dropped += len(text) - len(kept.Raw)
	return kept
}

func cut(text string, masks []secrets.Span, room int) Text {
	if len(text) <= room {
		return Text{Raw: text, Masks: masks}
	}
	for room > 0 && !utf8.RuneStart(text[room]) {
		room--
	}
	return Text{Raw: strings.Clone(text[:room]), Masks: secrets.Within(masks, room)}
}
