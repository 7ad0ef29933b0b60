package snapshot

import (
	"path"
	"strings"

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
}

func (b *Builder) locate(directory string) {
	found := b.place.Context
	if found.Root != "" {
		b.s.Site.Project = b.name(path.Base(found.Root))
	}
	b.s.Site.Branch = b.name(found.Branch)

	home := strings.TrimRight(found.Home, "/")
	if path.IsAbs(home) && project.Within(directory, home) && project.Within(path.Clean(directory), home) {
		b.s.Site.InHome = b.name("~" + directory[len(home):])
	}
}

// Subagent records that a subagent asks. kind is its type, if that is known.
func (b *Builder) Subagent(kind string) {
	b.Note(Subagent)
	b.s.Site.Subagent = b.name(strings.TrimSpace(kind))
}

// name bounds text that only labels something, so a long one does not withhold Allow.
func (b *Builder) name(text string) Text {
	var scratch Builder
	name := scratch.bound(text, mask.Path(text), fieldRoom(text))
	if glyph.AnyHidden(name.Raw) {
		b.Hint(risk.HiddenCharacters)
	}
	return name
}
