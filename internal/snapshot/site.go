package snapshot

import (
	"path"
	"strings"
	"unicode/utf8"

	"approvalbot/internal/inspect/glyph"
	"approvalbot/internal/inspect/mask"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/risk"
)

// A Site is what a card's heading says of where a request comes from. Each part is empty if it is not known.
type Site struct {
	Project  Text // the name of its root
	Branch   Text
	InHome   Text // the directory, from ~
	Subagent Text // its type
	AtRoot   bool // the directory is the project's root
}

// heading records where the request comes from.
func (b *builder) heading() {
	directory := b.action.Directory
	b.s.Directory = b.field(directory)
	b.s.Site.Subagent = b.name(strings.TrimSpace(b.action.SubagentType))
	for _, id := range append([]string{b.action.Session}, b.action.IDs...) {
		b.s.Dropped += max(0, utf8.RuneCountInString(id)-MaxField)
	}
	if b.action.SSH != "" {
		b.hint(risk.Network)
	}
	found := b.place.Context
	if found.Root != "" {
		b.s.Site.Project = b.name(path.Base(found.Root))
		b.s.Site.AtRoot = found.Directory == found.Root
	}
	b.s.Site.Branch = b.name(found.Branch)

	home := strings.TrimRight(found.Home, "/")
	if path.IsAbs(home) && project.Within(directory, home) && project.Within(path.Clean(directory), home) {
		b.s.Site.InHome = b.name("~" + directory[len(home):])
	}
}

// name bounds text that only labels something, so a long one does not withhold Allow.
func (b *builder) name(text string) Text {
	name := NameOf(text)
	if glyph.AnyHidden(name.Raw) {
		b.hint(risk.HiddenCharacters)
	}
	return name
}

// NameOf masks and bounds a name.
func NameOf(text string) Text { return cut(text, mask.Path(text).Spans, fieldRoom(text)) }
