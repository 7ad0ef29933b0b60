package e2e

import (
	"strings"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
	"approvalbot/test/kit/openssh"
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

func TestAnAppealThroughAHubNeedsItsQuorum(t *testing.T) {
	t.Parallel()
	hub := newTeam(t)
	hub.Routes(withTestIDs("[[route]]\nhosts = [\"laptop\"]\napprovals = 2\nchat = -1001234567890\n"))
	hub.Serve()
	laptop := join(machine(t, hub, openssh.Serve(t), "laptop"))
	send := func(event string) *Process {
		payload := Bash("touch a", `"hook_event_name":`+JSON(event)+`,"prompt_id":"p1","tool_use_id":"c1","cwd":`+JSON(laptop.Home))
		return laptop.Spawn(payload, "hook", "claude", "--guard")
	}
	retry := func() string { return decisionOf(t, send("PreToolUse").Wait()) }

	appeal := send("PermissionDenied")
	card := hub.Card("auto mode refused")
	allow := Token(t, card, "Allow once")
	Contains(t, hub.TapAs(Operator, card, allow), "1 of 2")
	Equal(t, "a retry after one yes", retry(), "silence")
	hub.TapAs(Second, card, allow)
	Contains(t, appeal.Wait().Stdout, `"retry":true`)
	Equal(t, "the retry", retry(), "allow")
	Equal(t, "a second retry", retry(), "silence")

	appeal = send("PermissionDenied")
	hub.Card("auto mode refused")
	hub.Say("/stop")
	Equal(t, "an appeal that is stopped", appeal.Wait().Stdout, "")
}
