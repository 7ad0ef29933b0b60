package approval_test

import (
	"strings"
	"testing"
	"time"

	"approvalbot/internal/approval"
	. "approvalbot/test/kit"
)

const (
	background = `"background_tasks":[{"id":"b1"}]`
	prompt     = `"notification_type":"permission_prompt"`
)

func TestNoticeAtTheEndOfATurn(t *testing.T) {
	const said = `"last_assistant_message":"All green."`
	for _, c := range []struct {
		name           string
		lasts          time.Duration
		event, members string
		here, off      bool
		quote          bool
		want           string
	}{
		{name: "finished", lasts: time.Minute, event: "Stop", members: said, want: "Claude has finished"},
		{name: "opted in", lasts: time.Minute, event: "Stop", members: said, quote: true, want: "Claude has finished"},
		{name: "failed", lasts: time.Minute, event: "StopFailure", want: "Claude stopped on an error"},
		{name: "under a minute", lasts: time.Minute - time.Nanosecond, event: "Stop"},
		{name: "here", lasts: time.Hour, event: "Stop", here: true},
		{name: "off", lasts: time.Hour, event: "Stop", off: true},
		{name: "background work", lasts: time.Hour, event: "Stop", members: background},
		{name: "subagent", lasts: time.Hour, event: "SubagentStop", members: `"agent_id":"a1"`},
		{name: "interrupted", lasts: time.Hour, event: "Interrupt"},
	} {
		t.Run(c.name, func(t *testing.T) {
			run(t, func(o *approval.Options) { o.Notices, o.QuoteLast = !c.off, c.quote }, func(t *testing.T, r *rig) {
				r.setHere(c.here)
				r.event("UserPromptSubmit", "")
				pass(c.lasts)
				r.event(c.event, c.members)
				if c.want == "" {
					Equal(t, "messages", len(r.find("")), 0)
					return
				}
				Equal(t, "messages", len(r.find("")), 1)
				Contains(t, r.card("").text(), c.want, "shop · session ", "The turn took 1 min 0 s.")
				Equal(t, "silent", r.card("").Silent, c.event == "Stop")
				Equal(t, "last message shown", strings.Contains(r.card("").text(), "All green."), c.quote)
			})
		})
	}
}

func TestNoticeComesOnceBackgroundWorkIsDone(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		r.event("UserPromptSubmit", "")
		r.event("Stop", background)
		pass(time.Minute)
		r.event("Stop", "")
		r.event("Stop", "")
		Equal(t, "notices", len(r.find("has finished")), 1)
	})
}

func TestNoticeOfWaitingAtTheTerminal(t *testing.T) {
	notices := func(r *rig) int { return len(r.find("waiting at the terminal")) }
	run(t, nil, func(t *testing.T, r *rig) {
		r.event("UserPromptSubmit", "")
		r.event("Notification", prompt)
		pass(time.Minute - time.Nanosecond)
		Equal(t, "under a minute", notices(r), 0)
		pass(time.Nanosecond)
		Equal(t, "at a minute", notices(r), 1)
		Equal(t, "silent", r.card("waiting at the terminal").Silent, false)
		r.event("Notification", prompt)
		Equal(t, "for the same prompt again", notices(r), 1)
	})
	run(t, nil, func(t *testing.T, r *rig) {
		r.event("Notification", prompt)
		r.event("PostToolUse", `"tool_name":"Bash"`)
		pass(time.Minute)
		Equal(t, "once work has resumed", notices(r), 0)

		r.bash("make")
		r.event("Notification", prompt)
		Equal(t, "for a prompt with a card", notices(r), 0)
		r.tap(r.card("make"), "Use terminal")
		r.event("Notification", prompt)
		Equal(t, "for a prompt that was handed back", notices(r), 0)
	})
}

func TestClosingNoticesCountGrants(t *testing.T) {
	run(t, nil, func(t *testing.T, r *rig) {
		r.event("SessionEnd", "")
		Equal(t, "messages for a session with no grant", len(r.find("")), 0)

		r.bash("date")
		r.tap(r.card("date"), "Allow for session")
		r.bash("date")
		r.bash("date")
		pass(90 * time.Minute)
		r.event("Stop", "")
		Contains(t, r.card("has finished").text(), "The turn took 1 h 30 min.", "1 grant allowed 2 requests.")
		r.event("SessionEnd", "")
		Contains(t, r.card("has ended its session").text(), "1 grant allowed 2 requests.")
		Equal(t, "silent", r.card("has ended its session").Silent, true)
	})
}
