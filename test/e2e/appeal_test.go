package e2e

import (
	"strings"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
)

func TestAppealLetsARefusedCallRunOnce(t *testing.T) {
	t.Parallel()
	b, m := withGuardedAgent(t, "claude")
	wanted := agents.ClaudeBash(`python3 -c "open('wanted','a').write('x')"`).Flagged()
	// At a third refusal Claude Code asks by itself, so the script stops at two.
	run := m.ClaudePrint(m.Script(wanted, wanted, wanted), claudeAuto)
	first := b.Card("auto mode refused")
	Equal(t, "it ran before the yes", Exists(m.Project, "wanted"), false)
	b.Tap(first, "Allow once")
	appears(t, m, "wanted")
	b.Tap(b.Card("auto mode refused"), "Deny")
	run.Wait()
	Equal(t, "runs", Read(m.Project, "wanted"), "x")
	Equal(t, "cards", strings.Count(b.Transcript(), "Appeal: "), 2)
	rows := b.Rows()
	Equal(t, "rows of a yes, its use and a deny", len(rows), 6)
	Equal(t, "the use names its yes", rows[3].YesRef, rows[0].ApprovalRef)
	for _, row := range rows {
		Equal(t, "a row's origin", row.Origin, "appeal")
	}
}
