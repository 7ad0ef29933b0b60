package demo_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"approvalbot/internal/admin/demo"
	. "approvalbot/test/kit"
)

func TestRun(t *testing.T) {
	for _, c := range []struct {
		name     string
		keyboard io.Reader
		want     []string
		wantErr  string
	}{
		{
			name: "played",
			want: []string{
				"Claude Code stops", " · shop · fix/login\n", "⟦test, in package.json⟧\n  │ vitest run\n", "A new card", "vitest run && git push",
				`"behavior":"allow"`, "Codex wants", "that path has a hidden character", "4 asked, 4 answered",
				"calls: git commit -am Draft\nThat can be taken back, so it passes", "The guard holds it", "│ Held: it loses work that exists nowhere else\n",
				"Loses: 2 files that exist nowhere else", "⟦a copy is kept for 7 days", "notes/plan.md again reads: A day's work",
			},
			wantErr: "<nil>",
		},
		{
			name:     "typed",
			keyboard: strings.NewReader("\nno, not today\n1\n2\n"),
			want:     []string{"Denied from Telegram: no, not today", `"behavior":"allow"`},
			wantErr:  "<nil>",
		},
		{
			name:     "an unclear reply leaves the card open",
			keyboard: strings.NewReader("perhaps\n2\n2\n2\n"),
			want:     []string{"The bot replies: ", `"behavior":"deny"`, "3 asked, 3 answered"},
			wantErr:  "<nil>",
		},
		{
			name:     "input ends",
			keyboard: strings.NewReader(""),
			want:     []string{"Claude wants"},
			wantErr:  "the demo was ended before the card was answered",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			var out strings.Builder
			err := demo.Run(t.Context(), c.keyboard, &out, false)
			Equal(t, "error", fmt.Sprint(err), c.wantErr)
			Contains(t, out.String(), c.want...)
			Lacks(t, out.String(), "Made0Up1")
		})
	}
}
