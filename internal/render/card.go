package render

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"path"
	"strings"
	"time"
	"unicode/utf8"

	"approvalbot/internal/inspect/glyph"
	"approvalbot/internal/inspect/mask"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/snapshot"
)

// Room in a card's heading, in UTF-16 units.
const (
	maxName      = 64
	maxDirectory = 2 * snapshot.MaxField
)

// What only a card's foot may hold.
const (
	untilLead = " · until "
	codeLead  = " · request "
)

// A Heading says who asks, and until when.
type Heading struct {
	Host, Session string
	Until         time.Time
	Code          string // if empty, a new one
}

// A Card is a request as the operator sees it.
type Card struct {
	Text      Text
	Code      string // 64 random bits that keep the text's hash from being guessed
	Allowable bool   // once the whole view has been delivered

	view      string // the whole target and its tasks, if Text holds only their start
	showsDiff bool
	extras    hiding // what its diff and its reasons hide
}

// Cut reports whether the card shows only the start of its target.
func (c Card) Cut() bool { return c.view != "" }

// NewCode returns 64 random bits, in letters and digits that are hard to confuse.
func NewCode() string {
	var random [8]byte
	_, _ = rand.Read(random[:]) // never fails
	encoding := base32.NewEncoding("0123456789abcdefghjkmnpqrstvwxyz").WithPadding(base32.NoPadding)
	return encoding.EncodeToString(random[:])
}

// NewCard renders a snapshot. Its own lines stand in boxes of their own, above and below the target, and are never cut.
func NewCard(s snapshot.Snapshot, h Heading) Card {
	c := Card{Code: h.Code, Allowable: s.Allowable()}
	if c.Code == "" {
		c.Code = NewCode()
	}

	var head strings.Builder
	head.Grow(256)
	line := func(parts ...string) {
		head.WriteByte('\n')
		for _, part := range parts {
			head.WriteString(part)
		}
	}
	directory, restOfDirectory := split(escape(directoryOf(s), ""), maxDirectory)
	head.WriteString(s.Provider.Title + " " + wants(s.Tool) + " · " + site(h.Host, s))
	if s.IsAppeal() {
		line("Appeal: ", "auto mode refused this call. A yes lets its retry run once", quotedReason("auto mode's reason, unverified", s.Appeal.Reason))
		c.extras = c.extras.with(s.Appeal.Reason)
	}
	if s.IsHeld() {
		line("Held: ", s.Hold.Grounds, ruleReason(s))
		c.extras = c.extras.with(s.Hold.Reason)
	}
	if hints := s.Hints.Shown(); hints != 0 {
		line("Risk: ", strings.Join(hints.Labels(), ", "))
	}
	if s.Loss.Deletes {
		line("Loses: ", loses(s.Loss))
	}
	if !s.Site.AtRoot && directory != "" {
		line("In ", endVisibly(directory))
		directory = shorten(directory, 2*maxName)
	}
	foot := "In " + endVisibly(directory) + session(h.Session) + subagent(s) + untilLead + until(h.Until) + codeLead + c.Code
	tail := paragraphs(lostAndKept(s.Loss), foot)

	view := viewOf(s)
	for _, note := range append(notes(s), unreadLines(s)...) {
		line(note)
	}
	if glyph.RightToLeft(view) {
		line("Holds right-to-left text: the order on screen may not be the order that runs.")
	}
	if s.Hints.Has(risk.MaskedCode) {
		line("Masked text could run or choose a target, so this cannot be allowed from here.")
	}
	if dropped := s.Dropped + len(restOfDirectory); dropped > 0 {
		c.Allowable = false
		line(fmt.Sprintf("Too large to allow from here: %d more bytes cannot be shown.", dropped))
	}
	room := maxBody - units(head.String()) - units(tail) - 2*len("\n\n")
	if len(view) > room && units(view) > room { // bytes are quicker to count, and never fewer than units
		const announcement = 128 // room for the line that tells of the cut
		shown, rest := split(view, room-announcement)
		line(fmt.Sprintf("Cut: %d more characters are not shown · full view %s", utf8.RuneCountInString(rest), digest(view)))
		c.view = view
		view = shown + mark("cut")
	} else {
		view = c.withExtras(s, view, room)
	}
	c.Text = boxes(head.String(), view, tail)
	return c
}

// viewOf returns all that must be seen before s is allowed.
func viewOf(s snapshot.Snapshot) string {
	entries := s.Target
	if s.Purpose.Raw != "" {
		reason := snapshot.Entry{Label: snapshot.Text{Raw: "Reason"}, Value: s.Purpose, Block: true}
		entries = append([]snapshot.Entry{reason}, entries...)
	}
	return paragraphs(target(entries), strings.Join(behind(s.Behind), "\n\n"))
}

func digest(view string) string { return fmt.Sprintf("sha256:%.8x", sha256.Sum256([]byte(view))) }

func target(entries []snapshot.Entry) string {
	var b strings.Builder
	for i, e := range entries {
		if i > 0 {
			b.WriteByte('\n')
		}
		isBody := e.Block && e.Label.Raw == ""
		if i > 0 && isBody {
			b.WriteByte('\n')
		}
		writeEntry(&b, e)
	}
	return b.String()
}

func writeEntry(b *strings.Builder, e snapshot.Entry) {
	indent := strings.Repeat("  ", min(e.Depth, maxBlanks/2-1))
	label := escape(e.Label, "")
	b.WriteString(indent)
	b.WriteString(label)
	if label != "" && label != "-" {
		b.WriteByte(':')
	}
	switch {
	case label != "" && e.Value.Raw != "":
		b.WriteByte(' ')
	case label == "" && e.Value.Raw == "":
		b.WriteString(mark("empty"))
	}

	newline := ""
	if e.Block {
		newline = "\n"
		if label != "" {
			newline += indent + gutter
		}
	}
	b.WriteString(endVisibly(escape(e.Value, newline)))
	if e.Sizes {
		b.WriteString(" left out")
	}
}

// name makes one short line of a name that came from outside.
func name(raw string) string {
	return short(snapshot.Text{Raw: raw, Masks: mask.Path(raw).Spans})
}

func short(name snapshot.Text) string { return endVisibly(shorten(escape(name, ""), maxName)) }

// site names the host, the project and its branch. Without a project, the directory stands for it.
func site(host string, s snapshot.Snapshot) string {
	words := place(host, s.Directory.Raw)
	if s.Site.Project.Raw != "" {
		words = name(host) + " · " + short(s.Site.Project)
	}
	if s.Site.Branch.Raw != "" {
		words += " · " + short(s.Site.Branch)
	}
	return words
}

func directoryOf(s snapshot.Snapshot) snapshot.Text {
	if s.Site.InHome.Raw != "" {
		return s.Site.InHome
	}
	return s.Directory
}

func subagent(s snapshot.Snapshot) string {
	if s.Site.Subagent.Raw == "" {
		return ""
	}
	return " · subagent " + short(s.Site.Subagent)
}

func place(host, directory string) string {
	if directory == "" {
		return name(host)
	}
	return name(host) + " · " + name(path.Base(directory))
}

// session shows the end of an id, since some agents' ids start with the time.
func session(id string) string {
	const shown = 4
	if id == "" {
		return ""
	}
	tail := []rune(id[max(0, len(id)-utf8.UTFMax*shown):])
	return " · session " + name(string(tail[max(0, len(tail)-shown):]))
}

// Clock tells a time of day as cards do.
func Clock(t time.Time) string { return t.Local().Format("15:04 MST") }

func until(t time.Time) string {
	if time.Until(t) > 12*time.Hour {
		return Clock(t) + t.Local().Format(", Jan 2")
	}
	return Clock(t)
}
