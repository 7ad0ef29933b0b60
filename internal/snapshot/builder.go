package snapshot

import (
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"

	"approvalbot/internal/inspect/glyph"
	"approvalbot/internal/inspect/mask"
	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/reach"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/secrets"
	"approvalbot/internal/inspect/shell"
)

// A Builder makes a Snapshot. Add whatever widens the request first: a card
// that has to be cut loses its end.
type Builder struct {
	s         Snapshot
	place     risk.Place
	show      Show
	used      int // bytes of target
	paths     int
	parts     int // tasks, steps and scripts
	depth     int
	parent    string   // the name of the object whose members are being added
	aboutFile bool     // the arguments being added, or those around them, name a file
	hosts     []string // names that are not ASCII
	reason    string   // the model's
	purpose   string   // that of exec's caller
	err       error

	commands []*shell.Script

	files   map[string]project.File // the context's, by name
	touched map[string]bool         // real paths that the request has changed so far
	edits   []reach.Edit
	unknown bool // the request holds something that no wider grant covers
}

// New starts the snapshot of a request made in directory.
func New(provider Provider, tool Tool, directory string, scene Scene) *Builder {
	b := &Builder{
		s:       Snapshot{Provider: provider, Tool: tool, DiffFirst: scene.Show.DiffFirst},
		place:   risk.Place{Directory: directory, Context: scene.Context},
		show:    scene.Show,
		files:   byName(scene.Context.Files),
		touched: map[string]bool{},
	}
	b.s.Directory = b.field(directory)
	b.locate(directory)
	return b
}

// Build returns the snapshot. It fails for a command that nests too deeply.
func (b *Builder) Build() (Snapshot, error) {
	ownHosts := len(b.hosts)
	b.lookBehind()
	texts := b.s.Texts()
	b.s.Behind.Hosts = b.spellOut(b.hosts[ownHosts:], texts)
	if ownHosts > 0 {
		b.s.Target = append(b.spellOut(b.hosts[:ownHosts], texts), b.s.Target...)
	}
	b.s.Reason = b.maskedProse(b.reason)
	b.s.Purpose = b.maskedProse(b.purpose)
	b.s.Reach = b.withEdits(b.commandReach())
	return b.s, b.err
}

// spellOut returns the ASCII forms of those hosts that the texts show. They have room of their own.
func (b *Builder) spellOut(hosts []string, texts []Text) []Entry {
	var spelt Builder
	for _, host := range hosts {
		if onlyMasked(texts, host) {
			continue
		}
		ascii, err := idna.Lookup.ToASCII(host)
		if err != nil {
			ascii, _ = idna.Punycode.ToASCII(host) // an invalid name still shows what it is made of
		}
		spelt.add("Host in ASCII", ascii, false, mask.Path)
	}
	b.Hint(spelt.s.Hints)
	return spelt.s.Target
}

// onlyMasked reports whether what looked like a host is part of a credential,
// which its ASCII form would give away.
func onlyMasked(texts []Text, host string) (masked bool) {
	for _, text := range texts {
		at := 0
		for _, m := range text.Masks {
			if strings.Contains(text.Raw[at:m.Start], host) {
				return false
			}
			masked = masked || strings.Contains(text.Raw[m.Start:m.End], host)
			at = m.End
		}
		if strings.Contains(text.Raw[at:], host) {
			return false
		}
	}
	return masked
}

// Bound holds fields that no card shows whole, such as ids, to MaxField.
func (b *Builder) Bound(fields ...string) {
	for _, f := range fields {
		b.s.Dropped += max(0, utf8.RuneCountInString(f)-MaxField)
	}
}

// Note records facts about the request.
func (b *Builder) Note(n Notes) {
	b.s.Notes |= n
	if n&LeavesSandbox != 0 {
		b.Hint(risk.SandboxEscape)
	}
}

// Hint records risks that the text alone does not show.
func (b *Builder) Hint(h risk.Hints) { b.s.Hints |= h }

// Command adds shell text. An empty label makes it the body of the card.
func (b *Builder) Command(label, text string) {
	script, err := shell.Read(text)
	if err != nil {
		b.err = err
		return
	}
	hints, segments := risk.OfScript(script, b.place)
	b.Hint(hints)
	b.s.Segments += segments
	b.commands = append(b.commands, script)
	b.dialledHosts(text, script)
	b.add(label, text, true, func(text string) mask.Masks { return mask.Command(text, script) })
}

// dialledHosts remembers the hosts that a script names outside any URL.
func (b *Builder) dialledHosts(text string, script *shell.Script) {
	if isASCII(text) {
		return
	}
	for _, c := range script.Commands {
		for _, w := range c.Args[1:] {
			host := withoutUser(w.S)
			gitRemote := c.Call.Has(programs.NamesRemotes) && host != w.S
			if c.Call.Has(programs.Dials) || gitRemote {
				b.host(host)
			}
		}
	}
}

// Path adds a file that the request reads or writes.
func (b *Builder) Path(label, path string) {
	b.judgePath(path)
	b.paths++
	if b.paths > MaxPaths {
		b.s.Dropped += len(label) + len(path)
		return
	}
	b.add(label, path, false, mask.Path)
	b.realPath(path)
}

func (b *Builder) judgePath(path string) {
	if b.s.Tool == Read {
		b.Hint(risk.OfRead(path, b.place))
	} else {
		b.Hint(risk.OfPath(path, b.place))
	}
}

// Address adds a URL or a host that the request connects to.
func (b *Builder) Address(label, address string) {
	b.Hint(risk.Network)
	if !strings.Contains(address, "://") {
		b.host(address)
	}
	b.Line(label, address)
}

// Line adds a value that is kept to one line.
func (b *Builder) Line(label, text string) { b.add(label, text, false, data) }

// Prose adds text that may span lines.
func (b *Builder) Prose(label, text string) { b.add(label, text, true, data) }

func data(text string) mask.Masks { return mask.Data("", text) }

// add appends an entry, as far as it fits.
func (b *Builder) add(label, text string, block bool, find func(string) mask.Masks) {
	b.inspect(text)
	size := len(label) + len(text) + 1
	if b.used > MaxTarget {
		b.inspect(label)
		b.s.Dropped += size
		return
	}
	masks := find(text)
	if masks.HidesCode {
		b.Hint(risk.MaskedCode)
	}
	value := b.bound(text, masks, max(0, MaxTarget-b.used-len(label)))
	b.s.Target = append(b.s.Target, Entry{Depth: b.depth, Label: b.field(label), Value: value, Block: block})
	b.used += size
}

// field bounds text that is not part of the target.
func (b *Builder) field(text string) Text {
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

func (b *Builder) bound(text string, masks mask.Masks, room int) Text {
	if len(text) <= room {
		return Text{Raw: text, Masks: masks.Spans}
	}
	for room > 0 && !utf8.RuneStart(text[room]) {
		room--
	}
	b.s.Dropped += len(text) - room
	kept := slices.DeleteFunc(masks.Spans, func(s secrets.Span) bool { return s.Start >= room })
	if n := len(kept); n > 0 {
		kept[n-1].End = min(kept[n-1].End, room)
	}
	return Text{Raw: strings.Clone(text[:room]), Masks: kept}
}

// inspect looks at the whole of a text, whether or not it fits.
func (b *Builder) inspect(text string) {
	if glyph.AnyHidden(text) {
		b.Hint(risk.HiddenCharacters)
	}
	rest := text[:min(len(text), MaxTarget)]
	for {
		_, afterScheme, found := strings.Cut(rest, "://")
		if !found {
			return
		}
		rest = afterScheme
		authority := upToAny(rest[:min(len(rest), MaxField)], "/?#\\ \n\t\"'")
		if host, err := url.PathUnescape(withoutUser(authority)); err == nil {
			b.host(host)
		}
	}
}

// host remembers a host whose name is not ASCII, for Build to spell out.
func (b *Builder) host(address string) {
	const most = 16
	host := upToAny(address, ":/")
	if isASCII(host) || !couldBeHost(host) || slices.Contains(b.hosts, host) {
		return
	}
	if len(b.hosts) == most {
		b.s.Dropped += len(host)
		return
	}
	b.hosts = append(b.hosts, host)
}

func couldBeHost(name string) bool {
	if len(name) > MaxField || !utf8.ValidString(name) {
		return false
	}
	return strings.ContainsAny(name, ".。．") && !strings.ContainsAny(name, " =")
}

// upToAny returns what comes before the first of the stops, or all of s.
func upToAny(s, stops string) string {
	if end := strings.IndexAny(s, stops); end >= 0 {
		return s[:end]
	}
	return s
}

func withoutUser(address string) string { return address[strings.LastIndexByte(address, '@')+1:] }

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}
