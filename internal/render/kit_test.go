package render_test

import (
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/providers/claude"
	codex "approvalbot/internal/providers/codex/payload"
	"approvalbot/internal/render"
	"approvalbot/internal/snapshot"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/requests"
)

const shop = "/home/dev/shop"

// A preview is a card with the snapshot behind it.
type preview struct {
	render.Card
	snapshot.Snapshot
}

func show(s snapshot.Snapshot) preview {
	return preview{render.NewCard(s, render.Heading{Host: "laptop", Session: "s1", Until: time.Now().Add(time.Hour)}), s}
}

func tryCommand(command string) (preview, error) {
	a := action.New(action.Source{Provider: claude.Provider}, action.Bash, shop)
	a.Command("", command)
	s, err := snapshot.Of(a, project.Known(project.Context{}), snapshot.Show{})
	return show(s), err
}

func ofCommand(command string) preview { return Must(tryCommand(command)) }

func ofClaude(payload []byte) preview {
	return show(requests.Bare(claude.Read(payload)).Snapshot)
}

func ofCodex(payload []byte) preview {
	return show(requests.Bare(codex.ReadHook(payload)).Snapshot)
}

func (p preview) String() string { return p.Text.String() }

// body is the card without its heading and its foot.
func (p preview) body() string {
	boxes := p.Text.Entities()
	if len(boxes) < 3 {
		return ""
	}
	return p.box(1)
}

func (p preview) box(i int) string {
	box := p.Text.Entities()[i]
	return string(utf16.Decode(utf16.Encode([]rune(p.String()))[box.Offset:][:box.Length]))
}

// everything is all that can reach Telegram.
func (p preview) everything() string {
	all := p.String()
	for _, page := range append(p.Pages(), p.DiffPages(p.Snapshot)...) {
		all += "\n" + page.String()
	}
	return all
}

func (p preview) hints() string { return strings.Join(p.Hints.Labels(), " ") }

// whole removes the marker that keeps vendor-shaped tokens out of the repository.
func whole(text string) string { return strings.ReplaceAll(text, "{{}}", "") }

func oneLiners(t testing.TB) []string {
	return strings.Split(strings.TrimSuffix(string(Shared(t, "corpus/nl2bash-sample.txt")), "\n"), "\n")
}
