package e2e

import (
	"strings"
	"testing"

	. "approvalbot/test/kit"
)

func TestPreviewShowsTheTargetAndNoBody(t *testing.T) {
	t.Parallel()
	b := New(t)
	b.Env = []string{}
	for _, c := range []struct{ file, show, hide string }{
		{"claude/request-bash-compound", `git add -A && git commit -m "Fix cart" && git push origin main`, "Commit and push"},
		{"claude/request-subagent", " · subagent general-purpose · ", "Create the report"},
		{"claude/request-edit", "Update: /home/dev/shop/main.go\n  +1 -1 lines", "port = "},
		{"claude/request-write", "Create: /home/dev/shop/README.md\n  +1 -0 lines, 7 bytes of new text left out", "# Shop"},
		{"claude/request-write-protected", "Risk: sensitive-path", "{}"},
		{"claude/request-notebook-edit", "Update: /home/dev/shop/sales.ipynb", "x = 2"},
		{"claude/request-read-outside", "Read: /home/dev/notes/todo.txt", "transcript"},
		{"claude/request-webfetch", "URL: http://127.0.0.1:47295/docs", "transcript"},
		{"claude/request-mcp", "Tool: mcp__tracker__create_issue\ntitle: Cart total is wrong", "transcript"},
		{"claude/request-exit-plan-mode", "1. Fix the cart total.\n2. Add a test.", "engelbart"},
		{"claude/request-exit-plan-mode-empty", "There is no plan text", "transcript"},
		{"codex/hook-permission-bash", "This may leave the sandbox; Codex does not say.\n\ntouch ran.txt", "Need to write"},
		{"codex/hook-permission-apply-patch", "Create: notes.txt\n  +1 -0 lines, 6 bytes of new text left out\nUpdate: README.md", "hello"},
		{"codex/hook-permission-mcp", "Tool: mcp__shop__deploy\nenv: staging", "transcript"},
		{"codex/hook-permission-network", "Network access to: http://shop.test:53251\n\ncurl -sS", "transcript"},
		{"codex/hook-permission-write-stdin", "\nhello\n⟦end⟧", "call_13"},
	} {
		agent, _, _ := strings.Cut(c.file, "/")
		r := b.Spawn(Testdata(c.file+".json"), "preview", agent).Wait()
		Contains(t, r.Stdout, c.show)
		Lacks(t, r.Stdout, c.hide)
	}
	Equal(t, "a data directory was made", Exists(b.Dir), false)
	Contains(t, b.Spawn(Testdata("claude/event-stop.json"), "preview", "claude").Wait().Stderr, "no card")
}
