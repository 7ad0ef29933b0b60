package render_test

import (
	"strings"
	"testing"
	"time"

	"approvalbot/internal/providers/claude"
	codex "approvalbot/internal/providers/codex/payload"
	"approvalbot/internal/render"
	"approvalbot/internal/snapshot"
	. "approvalbot/test/kit"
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
	b := snapshot.New(snapshot.Provider{Name: "claude", Title: "Claude"}, snapshot.Bash, shop, snapshot.Scene{})
	b.Command("", command)
	s, err := b.Build()
	return show(s), err
}

func ofCommand(command string) preview { return Must(tryCommand(command)) }

func ofClaude(payload []byte) preview {
	return show(Must(claude.Read(payload, snapshot.Scene{})).Request.Snapshot)
}

func ofCodex(payload []byte) preview {
	return show(Must(codex.ReadHook(payload, snapshot.Scene{})).Request.Snapshot)
}

func (p preview) String() string { return p.Text.String() }

// body is the card without our own lines.
func (p preview) body() string {
	_, body, _ := strings.Cut(p.String(), "\n\n")
	return body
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
